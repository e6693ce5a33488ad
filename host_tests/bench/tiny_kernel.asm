; A Multiboot kernel that only prints a line: all of its boot time is the firmware's and GRUB's.

global start

HEADER_MAGIC    equ 0x1BADB002
VGA_TEXT        equ 0xB8000
COM1            equ 0x3F8

section .text
        dd HEADER_MAGIC, 0, -HEADER_MAGIC

start:  mov esi, line
        mov edi, VGA_TEXT
        mov dx, COM1
        mov ecx, line.end - line
        mov ah, 0x07
.next:  lodsb
        stosw
        out dx, al
        loop .next
.halt:  hlt
        jmp .halt

line:   db "a tiny kernel"
.end:
