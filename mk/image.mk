# The bootable image, and the ways to start it.

# The framewalk command makes images too, so it finds a copy of iso/ beside itself.
IMAGE_MAKER := build/iso/make_image.sh build/iso/grub.cfg
$(IMAGE_MAKER): build/%: %
	mkdir -p $(@D) && cp $< $@
all: $(IMAGE_MAKER)

MODULE_FILES := $(filter-out $(BUILT_IN_DEMO_FILES),$(DEMO_FILES))

build/framewalk.iso: build/kernel.elf $(MODULE_FILES) $(IMAGE_MAKER) | build/setup/image
	$(call say,IMAGE)
	build/iso/make_image.sh $@ build/kernel.elf $(MODULE_FILES)

.PHONY: iso run usb
iso: build/framewalk.iso ## Make build/framewalk.iso, for a CD or a USB stick

HAS_DESKTOP := $(DISPLAY)$(WAYLAND_DISPLAY)
run: build/framewalk.iso | build/setup/qemu $(if $(HAS_DESKTOP),build/setup/window) ## Boot the image in QEMU
	tools/run_image.sh $(if $(HAS_DESKTOP),window,terminal) $<

usb: build/framewalk.iso ## Write the image to DEVICE=/dev/NAME, or list the USB sticks
	tools/write_usb.sh $< "$$DEVICE"
