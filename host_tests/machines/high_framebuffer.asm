; A Multiboot loader of sorts. It tells the kernel, which is in memory already, of a framebuffer
; that no emulated adapter offers: above 4 GiB, with blue first and with an odd pitch.
; The test defines ENTRY, WIDTH, HEIGHT and PITCH.

HEADER_MAGIC    equ 0x1BADB002
HAS_ADDRESSES   equ 1 << 16
HAS_FRAMEBUFFER equ 1 << 12
DIRECT_COLOUR   equ 1

bits 32
org 16 << 20

header: dd HEADER_MAGIC, HAS_ADDRESSES, -(HEADER_MAGIC + HAS_ADDRESSES)
        dd header, header, 0, 0, start

start:  or dword [ebx], HAS_FRAMEBUFFER
        mov esi, mode
        lea edi, [ebx + 88]
        mov ecx, mode.end - mode
        rep movsb
        jmp ENTRY

mode:   dq 1 << 32
        dd PITCH, WIDTH, HEIGHT
        db 24, DIRECT_COLOUR
        db 0, 8, 8, 8, 16, 8        ; The position and the size of red, green and blue.
.end:
