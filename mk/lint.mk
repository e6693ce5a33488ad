# Formatting and static analysis. The demos and the test programs are teaching material in C and
# assembly, some of it wrong on purpose, so only their layout is their own.

CXX_FOLDERS := lib kernel tools host_tests
CXX_FILES := $(filter-out host_tests/programs/%, \
               $(call sources,$(CXX_FOLDERS),*.cpp) $(call sources,$(CXX_FOLDERS),*.h))
SCRIPTS := .ci/run packaging/completion.bash $(call sources,tools host_tests iso packaging,*.sh)
LINT_SETUP := build/setup/lint build/setup/build build/setup/unit-tests build/setup/bench

# clang-tidy spends nearly all its time in the system's headers, so it is given a folder at a time,
# as one file. Drivers name their registers alike, so each of those is given alone.
TIDY_ALONE := $(wildcard kernel/devices/*.cpp)
TIDY_FOLDERS := $(sort $(dir $(filter-out $(TIDY_ALONE),$(filter %.cpp,$(CXX_FILES)))))
TIDY_INPUTS := .clang-tidy $(filter %.h,$(CXX_FILES))

TIDY_FLAGS := $(STANDARD)
build/lint/kernel/%: TIDY_FLAGS += -m32 -ffreestanding
tidy = clang-tidy --quiet $(1) -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }; touch $@

build/lint/%.cpp.ok: %.cpp $(TIDY_INPUTS) | $(LINT_SETUP)
	$(call say,TIDY)
	$(call tidy,$<)

build/lint/%/folder.ok: $(CXX_FILES) $(TIDY_INPUTS) | $(LINT_SETUP)
	$(call say,TIDY)
	printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' $(wildcard $*/*.cpp) >$(@D)/all.cpp
	$(call tidy,$(@D)/all.cpp)

.PHONY: lint lint-format lint-scripts lint-tidy format
lint: lint-format lint-scripts lint-tidy ## Check format and run the linters

lint-tidy: $(TIDY_FOLDERS:%=build/lint/%folder.ok) $(TIDY_ALONE:%=build/lint/%.ok)

lint-format: | build/setup/lint
	clang-format --dry-run --Werror $(CXX_FILES)

lint-scripts: | build/setup/lint
	shellcheck $(SCRIPTS)

format: | build/setup/lint ## Format the C++ files in place
	clang-format -i $(CXX_FILES)
