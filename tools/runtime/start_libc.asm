; The entry of a program that has its own `_start` and also calls libc. Linked dynamically, such a
; program works because the loader initialises libc. Here libc's own start-up does, and the
; function that it takes for `main` enters `_start` with the stack as Linux left it.

%include "word.inc"

extern _start, __libc_start_main
global __framewalk_start:function (enter_own_start - __framewalk_start)
global _dl_relocate_static_pie:function 1
static enter_own_start:function (_dl_relocate_static_pie - enter_own_start)

; __libc_start_main(main, argc, argv, init, fini, rtld_fini, stack_end)
%if WORD_SIZE == 4
__framewalk_start:
        xor ebp, ebp
        mov [first_stack], esp
        mov eax, esp
        lea ecx, [esp+4]
        and esp, -16
        sub esp, 4
        push eax
        times 3 push 0
        push ecx
        push dword [eax]
        push enter_own_start
        call __libc_start_main

enter_own_start:
        mov esp, [first_stack]
  %define REGISTERS eax, ecx, edx, ebx, ebp, esi, edi
%else
__framewalk_start:
        xor ebp, ebp
        mov [first_stack], rsp
        mov rax, rsp
        lea rdi, [enter_own_start]
        mov rsi, [rsp]
        lea rdx, [rsp+8]
        xor ecx, ecx
        xor r8d, r8d
        xor r9d, r9d
        and rsp, -16
        sub rsp, 8
        push rax
        call __libc_start_main

enter_own_start:
        mov rsp, [first_stack]
  %define REGISTERS eax, ecx, edx, ebx, ebp, esi, edi, r8d, r9d, r10d, r11d, r12d, r13d, r14d, r15d
%endif

%macro clear 1-*
  %rep %0
        xor %1, %1
    %rotate 1
  %endrep
%endmacro
        clear REGISTERS                 ; Linux starts a program with zeros in them.
        jmp _start

; libc calls this, and expects it from the crt1.o that this file replaces.
_dl_relocate_static_pie:
        ret

section .bss
        alignb WORD_SIZE
first_stack: resb WORD_SIZE
