; Instructions that a single-stepper can get wrong. The output is the bytes of `results`.
global _start
section .bss
results:        resd 24
.end:
section .data
table:          db "abcdefgh"
segment_request: dd -1, results + 40, 0xFFFFF, 0x51
section .text
_start: xor eax, eax
        pushfd                          ; Shows no trap flag,
        pop dword [results]
        push 0x2C3
        popfd                           ; and clearing it hides nothing.
        pushfw
        pop word [results + 4]

        mov esi, table
        mov edi, results + 8
        mov ecx, 5
        rep movsb
        rep stosd                       ; With ECX at 0.
        std
        mov edi, results + 19
        mov al, 'z'
        mov cl, 3
        rep stosb
        cld

        mov eax, ss
        mov ss, eax                     ; Holds back the next trap.
        mov dword [results + 20], 1
        push ss
        pop ss
        push 77
        push 5
        pop dword [esp]
        pop dword [results + 24]

        mov ebx, table
        mov al, 2
        xlat
        mov [results + 28], al
        mov eax, 70
        bts [results + 24], eax
        mov ebp, esp
        enter 8, 2
        leave

        mov eax, 243                    ; set_thread_area
        mov ebx, segment_request
        int 0x80
        mov eax, [segment_request]
        lea eax, [8 * eax + 3]
        mov fs, eax
        mov [fs:0], eax
        add dword [segment_request + 4], 4
        mov eax, 243                    ; The same selector, with a new base.
        int 0x80
        mov dword [fs:0], 0x600D
        mov eax, fs
        lar eax, ax
        and eax, 0xF0FF00
        mov [fs:4], eax

        fldpi
        fstp tword [results + 52]
        pcmpeqd xmm7, xmm7
        movups [results + 64], xmm7
        stmxcsr [results + 80]
        fnstcw [results + 84]

        mov eax, 4
        mov ebx, 1
        mov ecx, results
        mov edx, results.end - results
        int 0x80
        mov ebx, eax
        mov eax, 1
        int 0x80
