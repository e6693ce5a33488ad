; What is particular to long mode. The output is the bytes of `results`.
global _start
default rel
section .bss
results:        resq 10
.end:
section .text
_start: xor eax, eax
        pushfq
        pop qword [results]
        mov r15, 0x1122334455667788
        movq xmm15, r15

        mov eax, 158                    ; arch_prctl sets the base of GS.
        mov edi, 0x1001
        lea rsi, [results + 24]
        stc
        syscall
.back:  mov [results + 8], r11
        lea rax, [.back]
        sub rcx, rax
        mov [results + 16], rcx
        mov [gs:0], r15

        mov ecx, 150000                 ; Long enough to leave long mode and come back.
.spin:  dec ecx
        jnz .spin
        movq [gs:8], xmm15
        mov [gs:16], r15

        mov eax, ss
        mov ss, eax
        mov [rsp - 4100], r15           ; The first touch of a page.
        mov eax, 4                      ; The 32-bit write cuts a pointer to the stack in half.
        mov ebx, 1
        mov rcx, 0x7FFF00000008
        mov edx, 1
        int 0x80
        mov [results + 48], rax

        mov eax, 1
        mov edi, 1
        lea rsi, [results]
        mov edx, results.end - results
        syscall
        mov edi, eax
        mov eax, 60
        syscall
