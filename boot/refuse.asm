; Says why the kernel cannot start, on a machine where its C++ cannot run.

global refuse_to_boot

VGA_TEXT        equ 0xB8000
VGA_CELLS       equ 80 * 25
WHITE_ON_BLACK  equ 0x0F
COM1            equ 0x3F8
LINE_STATUS     equ COM1 + 5
READY_TO_SEND   equ 1 << 5

section .boot exec

; Shows the zero-terminated line at ESI in VGA text and on the serial port, and halts.
refuse_to_boot:
        mov edi, VGA_TEXT
        mov ecx, VGA_CELLS
        mov ax, WHITE_ON_BLACK << 8 | ' '
        rep stosw
        mov edi, VGA_TEXT
.next:  lodsb
        test al, al
        jz .done
        stosw
        call send
        jmp .next
.done:  mov al, `\r`
        call send
        mov al, `\n`
        call send
.halt:  hlt
        jmp .halt

; Sends AL, after a bounded wait for the port.
send:   push eax
        mov dx, LINE_STATUS
        mov ecx, 100000
.wait:  in al, dx
        test al, READY_TO_SEND
        loopz .wait
        pop eax
        mov dx, COM1
        out dx, al
        ret
