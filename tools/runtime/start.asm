; The entry of a program that has a `main` and needs no libc: call main(argc, argv, envp), and
; exit with its result. Linux leaves argc on top of the stack, then argv, a null, and envp.

%include "word.inc"

extern main
global _start:function (_start.end - _start)

_start:
%if WORD_SIZE == 4
        xor ebp, ebp                    ; A null saved EBP ends the frame chain.
        mov eax, [esp]
        lea ecx, [esp+4]
        lea edx, [ecx+eax*4+4]
        and esp, -16
        sub esp, 4                      ; With three arguments, ESP is a multiple of 16 again.
        push edx
        push ecx
        push eax
        call main
        mov ebx, eax
        mov eax, 1                      ; exit
        int 0x80
%else
        xor ebp, ebp
        mov rdi, [rsp]
        lea rsi, [rsp+8]
        lea rdx, [rsi+rdi*8+8]
        and rsp, -16
        call main
        mov edi, eax
        mov eax, 60                     ; exit
        syscall
%endif
.end:
