global main
extern printf
section .data
format: db "%f", 10, 0
half:   dq 0.5
section .text
main:   mov edi, format
        movsd xmm0, [half]
        mov eax, 1
        call printf             ; expect: misaligned-access
        ret
