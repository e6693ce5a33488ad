; title: Locals: room below EBP
global main
section .text
perimeter:
        push ebp
        mov ebp, esp
        sub esp, 8
        mov eax, [ebp+8]
        add eax, eax
        mov [ebp-4], eax
        mov eax, [ebp+12]
        add eax, eax
        mov [ebp-8], eax
        mov eax, [ebp-4]
        add eax, [ebp-8]
        mov esp, ebp
        pop ebp
        ret

main:   push ebp
        mov ebp, esp
        push 4
        push 3
        call perimeter
        add esp, 8
        pop ebp
        ret
