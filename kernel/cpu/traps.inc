; What the entries for traps have in common.

%include "boot/layout.inc"

STUB_SIZE       equ 16

; The CPU does not say which vector it took, and pushes an error code for only some of them.
%macro trap_stubs_to 1
  %assign %%vector 0
  %rep 256
    %if !(%%vector == 8 || (%%vector >= 10 && %%vector <= 14) || %%vector == 17 || %%vector == 21)
        push 0
    %endif
        push %%vector
        jmp %1
        align STUB_SIZE
    %assign %%vector %%vector + 1
  %endrep
%endmacro

; Loads a segment register only if it differs. That is rare, and a load is slow under QEMU.
%macro ensure_segment 2
        mov eax, %1
        movzx eax, ax
        cmp eax, %2
        je %%same
        mov eax, %2
        mov %1, eax
%%same:
%endmacro
