global main
section .text
helper: xor eax, eax
        mov rsp, rbp
        pop rbp
        ret                     ; expect: stack-unbalanced
main:   push rbp
        mov rbp, rsp
        call helper
        mov eax, 1
        leave
        ret
