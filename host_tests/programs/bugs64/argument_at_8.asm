global main
section .text
is_odd: push rbp
        mov rbp, rsp
        mov rax, [rbp+8]        ; expect: return-slot-read
        and eax, 1
        pop rbp
        ret
main:   mov edi, 6
        call is_odd
        ret
