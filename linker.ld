/* The kernel is loaded at 1 MiB and runs 3 GiB higher, above all of a program's addresses. */
ENTRY(start)

direct_map = 0xC0000000;

PHDRS {
  boot PT_LOAD FLAGS(5);
  code PT_LOAD FLAGS(5);
  constants PT_LOAD FLAGS(4);
  variables PT_LOAD FLAGS(6);
}

SECTIONS {
  /* What runs before paging is on, and so at its physical address. */
  . = 1M;
  .boot : { KEEP(*(.multiboot)) *(.boot) } :boot

  . = ALIGN(4K) + direct_map;
  .text : AT(ADDR(.text) - direct_map) {
    kernel_code_start = .;
    *(.text .text.*)
    kernel_code_end = .;
  } :code

  /* The names of the functions are in here. They follow the code, so adding them moves none. */
  . = ALIGN(4K);
  .rodata : AT(ADDR(.rodata) - direct_map) { *(.rodata .rodata.*) } :constants

  /* Variables share no page with code: under QEMU, a store to such a page is very slow. */
  . = ALIGN(4K);
  .data : AT(ADDR(.data) - direct_map) {
    kernel_variables_start = .;
    *(.data .data.* .got .got.plt)
  } :variables
  .bss : AT(ADDR(.bss) - direct_map) { *(.bss .bss.* COMMON) } :variables
  kernel_end = ALIGN(4K);

  .init_array : { KEEP(*(.init_array* .ctors*)) }
  /DISCARD/ : { *(.eh_frame .note.* .comment) }
}

ASSERT(SIZEOF(.init_array) == 0, "Nothing runs constructors: make each global constinit.")
ASSERT(kernel_end <= direct_map + 8M, "UEFI firmware keeps memory at 8 MiB: use allocate_block.")
