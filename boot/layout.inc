; The numbers that the assembly files share with linker.ld and kernel/cpu/gdt.h.

DIRECT_MAP      equ 0xC0000000      ; Physical address 0 appears here once paging is on.
PAGE_SIZE       equ 4096

KERNEL_CODE     equ 0x08
KERNEL_CODE_64  equ 0x10
KERNEL_DATA     equ 0x18
USER_CODE       equ 0x23
USER_DATA       equ 0x2B
USER_CODE_64    equ 0x33

%define physical(label) ((label) - DIRECT_MAP)
