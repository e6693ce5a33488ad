# GoogleTest programs. host_tests/lib mirrors lib/ and runs under the sanitizers, without QEMU;
# host_tests/system uses the built product as a user does. Both share host_tests/support.
# ONLY=PATTERN picks tests, as --gtest_filter does.

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
TEST_FLAGS := $(STANDARD) -Wall -Wextra -Wno-missing-field-initializers
TEST_LIBRARIES := -lgmock -lgtest -lgtest_main -lrapidcheck $(TOOL_LIBRARIES) -pthread
TEST_SETUP := build/setup/build build/setup/unit-tests

# lib/ is what the sanitizers watch. The tests are built plainly, which takes a third of the time.
SANITIZED_COMPILE = $(CXX) $(STANDARD) $(WARNINGS) $(SANITIZERS) -Og -g1 -MMD -MP -c $< -o $@
build/sanitized/%/folder.o: build/folders/%/all.cpp | build/setup/build
	$(call say,C++)
	$(SANITIZED_COMPILE)

# The walker is all header, so its test is built with the sanitizers itself.
build/sanitized/walker_test.o: $(WALKER_TEST) | $(TEST_SETUP)
	$(call say,C++)
	$(SANITIZED_COMPILE)

build/tests/precompiled.h.gch: host_tests/support/precompiled.h | $(TEST_SETUP)
	$(call say,C++)
	cp $< $(@D)
	$(CXX) $(TEST_FLAGS) -x c++-header -c $< -o $@

build/tests/%/folder.o: build/folders/%/all.cpp build/tests/precompiled.h.gch
	$(call say,C++)
	$(CXX) $(TEST_FLAGS) -fpch-preprocess -include build/tests/precompiled.h -MMD -MP -c $< -o $@

test_objects = $(call folder_objects,tests,$(call sources,host_tests/$(1),*.cpp))
build/tests/libsupport.a: $(call test_objects,support)

# The sanitized library comes first, so that its copy of each inline function is the one linked.
build/unit_tests: $(call folder_objects,sanitized,$(LIB_SOURCES)) build/sanitized/walker_test.o \
    $(call test_objects,lib) build/tests/libsupport.a build/host/libtools.a | $(RUNTIME_OBJECTS)
	$(call say,LINK)
	$(CXX) $(SANITIZERS) $^ $(TEST_LIBRARIES) -o $@

PRODUCT_TEST_LIBRARIES := build/tests/libsupport.a build/host/libtools.a build/host/libframewalk.a
build/system_tests: $(call test_objects,system) $(PRODUCT_TEST_LIBRARIES)
build/machine_tests: $(call test_objects,machines) $(PRODUCT_TEST_LIBRARIES)
build/system_tests build/machine_tests:
	$(call say,LINK)
	$(CXX) $^ $(TEST_LIBRARIES) -o $@

.PHONY: test host-test system-test test-machines
SYSTEM_TEST_NEEDS := all build/framewalk.iso build/system_tests build/setup/qemu build/setup/system-tests

test: build/unit_tests $(SYSTEM_TEST_NEEDS) ## Run the tests, on one emulated PC of each kind
	host_tests/run.sh '$(or $(ONLY),*)' build/unit_tests build/system_tests

host-test: build/unit_tests ## Run the unit tests alone, without QEMU
	host_tests/run.sh '$(or $(ONLY),*)' build/unit_tests

system-test: $(SYSTEM_TEST_NEEDS) ## Run only the tests that use the built product
	host_tests/run.sh '$(or $(ONLY),*)' build/system_tests

test-machines: build/framewalk.iso build/machine_tests | build/setup/qemu build/setup/system-tests ## Boot the image on all the other emulated PCs
	host_tests/run.sh '$(or $(ONLY),*)' build/machine_tests
