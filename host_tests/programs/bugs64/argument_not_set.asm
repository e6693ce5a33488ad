global main
extern printf
section .data
format: db "%d", 10, 0
section .text
main:   push 42
        mov edi, format
        xor eax, eax
        call printf             ; expect: missing-argument
        pop rax
        ret
