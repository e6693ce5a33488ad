# The demos are built as a user's programs are. Files in demos/ that share a stem are one program,
# and an `options:` comment in one of them gives its options.

DEMO_SOURCES := $(sort $(wildcard $(addprefix demos/*.,c cpp asm s S)))
DEMO_NAMES := $(sort $(basename $(notdir $(DEMO_SOURCES))))
DEMO_FILES := $(DEMO_NAMES:%=build/demos/%.elf)

# These need no libc, so they are small enough to be part of the kernel.
BUILT_IN_DEMO_FILES := $(patsubst %,build/demos/%.elf,push-pop cdecl frame-chain locals recursion)

# From inside demos/, so that the screen says "cdecl.c".
$(DEMO_FILES): build/demos/%.elf: $(DEMO_SOURCES) $(wildcard demos/*.h demos/*.inc) build/framewalk \
    $(RUNTIME_OBJECTS)
	$(call say,DEMO)
	cd demos && ../build/framewalk build $(notdir $(filter demos/$*.%,$(DEMO_SOURCES))) -o ../$@

all: $(DEMO_FILES)

# For the command: a line for each demo, which says whether the kernel holds it.
build/demos/list: $(DEMO_FILES) mk/demos.mk demos
	printf '%s\n' $(foreach file,$(DEMO_FILES), \
	  '$(basename $(notdir $(file)))$(if $(filter $(file),$(BUILT_IN_DEMO_FILES)), built-in)') >$@
all: build/demos/list
