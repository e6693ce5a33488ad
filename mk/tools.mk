# The framewalk command: tools/ and lib/, built for the host.

TOOL_SOURCES := $(filter-out tools/main.cpp tools/runtime/%,$(call sources,tools,*.cpp))
TOOL_OBJECTS := $(call objects,host,$(TOOL_SOURCES))
HOST_LIB_OBJECTS := $(call objects,host,$(LIB_SOURCES))
TOOL_LIBRARIES := -ldw -lelf -lZydis -lfmt

# lib/ replays millions of steps. The rest of the command mostly waits for other programs.
build/host/lib/%: OPTIMISE := -O2
build/host/tools/%: OPTIMISE := -Og
build/host/%.cpp.o: %.cpp | build/setup/build
	$(call say,C++)
	$(CXX) $(STANDARD) $(WARNINGS) $(OPTIMISE) -MMD -MP -c $< -o $@

build/host/libtools.a: $(TOOL_OBJECTS)
build/host/libframewalk.a: $(HOST_LIB_OBJECTS)
build/%.a:
	$(call say,AR)
	rm -f $@ && ar rcsT $@ $^
