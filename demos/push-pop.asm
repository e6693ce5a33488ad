; title: push and pop: last in, first out
global _start
section .text
_start: mov eax, 1
        mov ebx, 2
        push eax
        push ebx
        push 3
        pop ecx
        pop eax
        pop ebx

        mov eax, 1      ; exit(0)
        mov ebx, 0
        int 0x80
