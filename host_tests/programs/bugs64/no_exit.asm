global main
extern puts
section .data
text:   db "hi", 0
section .text
main:   push rbp
        mov edi, text
        call puts               ; expect: fell-off-end
