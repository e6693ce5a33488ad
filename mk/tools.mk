# The framewalk command: tools/ and lib/, built for the host.

TOOL_SOURCES := $(filter-out tools/runtime/%,$(call sources,tools,*.cpp))
TOOL_OBJECTS := $(call folder_objects,host,$(TOOL_SOURCES))
HOST_LIB_OBJECTS := $(call folder_objects,host,$(LIB_SOURCES))
TOOL_LIBRARIES := -ldw -lelf -lZydis -lfmt -lz -lresolv
RUNTIME_NAMES := $(basename $(notdir $(wildcard tools/runtime/*.asm tools/runtime/*.cpp)))
RUNTIME_OBJECTS := $(foreach bits,32 64,$(RUNTIME_NAMES:%=build/runtime/$(bits)/%.o))

# lib/ replays millions of steps, and tools/tables decodes all of libc. The rest of the command
# mostly waits for other programs.
build/host/lib/%: OPTIMISE := -O2
build/host/tools/%: OPTIMISE := -Og
build/host/tools/tables/%: OPTIMISE := -O1
HOST_COMPILE = $(CXX) $(STANDARD) $(WARNINGS) $(OPTIMISE) -MMD -MP -c $< -o $@

build/host/%/folder.o: build/folders/%/all.cpp | build/setup/build
	$(call say,C++)
	$(HOST_COMPILE)

build/host/%.cpp.o: %.cpp | build/setup/build
	$(call say,C++)
	$(HOST_COMPILE)

build/host/libtools.a: $(TOOL_OBJECTS)
build/host/libframewalk.a: $(HOST_LIB_OBJECTS)
build/%.a:
	$(call say,AR)
	rm -f $@ && ar rcsT $@ $^

# CLI11 is slow to optimise, and runs once.
build/host/tools/main.cpp.o: OPTIMISE := -O0
build/framewalk: build/host/tools/main.cpp.o build/host/libtools.a build/host/libframewalk.a \
    | $(RUNTIME_OBJECTS)
	$(call say,LINK)
	$(CXX) $^ $(TOOL_LIBRARIES) -pthread -o $@

all: build/framewalk

# The routines that are linked into programs have no line information, so they are never own code.
define runtime_rules
build/runtime/$(1)/%.o: tools/runtime/%.asm tools/runtime/word.inc | build/setup/build
	$$(call say,NASM)
	nasm -f elf$(1) -Werror -Itools/runtime/ $$< -o $$@
build/runtime/$(1)/%.o: tools/runtime/%.cpp | build/setup/build
	$$(call say,C++)
	$(CXX) $(STANDARD) $(WARNINGS) -m$(1) -Os -ffreestanding -fno-exceptions -fno-pie \
	  -fno-stack-protector -fcf-protection=none -c $$< -o $$@
endef
$(foreach bits,32 64,$(eval $(call runtime_rules,$(bits))))
