; The one way into the kernel. Every vector builds a TrapFrame (traps.h) and calls handle_trap.

%include "boot/layout.inc"

extern handle_trap, handle_double_fault
global trap_stubs, trap_entry, trap_return, double_fault_entry

STUB_SIZE equ 16

; Loads a segment register only if it differs. That is rare, and a load is slow under QEMU.
%macro ensure_segment 2
        xor eax, eax
        mov ax, %1
        cmp eax, %2
        je %%same
        mov eax, %2
        mov %1, eax
%%same:
%endmacro

section .text align=STUB_SIZE

; The CPU does not say which vector it took, and pushes an error code for only some of them.
trap_stubs:
%assign vector 0
%rep 256
  %if !(vector == 8 || (vector >= 10 && vector <= 14) || vector == 17 || vector == 21)
        push 0
  %endif
        push vector
        jmp trap_entry
        align STUB_SIZE
  %assign vector vector + 1
%endrep

trap_entry:
        pushad
        xor eax, eax
        mov ax, ds
        push eax
        mov ax, es
        push eax
        ensure_segment ds, USER_DATA
        ensure_segment es, USER_DATA
        cld                         ; C++ expects it, and a program may have set the flag.
        push esp                    ; The argument: the frame that now lies on the stack.
        call handle_trap
        add esp, 4

; Resumes the code that the TrapFrame at ESP describes.
trap_return:
        pop ebx
        ensure_segment es, ebx
        pop ebx
        ensure_segment ds, ebx
        popad
        add esp, 8                  ; The vector and the error code.
        iretd

; The CPU gets here by a task switch, on a fresh stack.
double_fault_entry:
        clts                        ; The switch marked the x87 as another task's.
        call handle_double_fault
        ud2
