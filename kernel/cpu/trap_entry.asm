; The one way into the kernel. A trap in a program goes back to the code that resumed it. One in
; the kernel builds a TrapFrame (traps.h) and calls handle_trap.

%include "kernel/cpu/traps.inc"

extern handle_trap, handle_double_fault, leave_program_32
global trap_stubs, trap_entry, double_fault_entry

section .text

        align STUB_SIZE
trap_stubs:
        trap_stubs_to trap_entry

trap_entry:
        test byte [esp + 12], 3     ; The ring, in the saved CS.
        jnz leave_program_32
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
