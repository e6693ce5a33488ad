; Files inside the kernel, as embedded.h declares them. The build defines FONT, SYMBOLS and
; PROGRAMS as their quoted paths.

global embedded_font, embedded_symbols, embedded_programs, embedded_program_count

; An EmbeddedFile for each path, with the contents in a section of their own.
%macro embed 0-*
  %rep %0
    %push
        section .rodata.contents align=8
        align 8, db 0
%$start: incbin %1
%$end:  db %1, 0
        section .rodata
        dd %$start, %$end - %$start, %$end
    %pop
    %rotate 1
  %endrep
%endmacro

section .rodata
embedded_font:
        embed FONT
embedded_symbols:
        embed SYMBOLS
embedded_programs:
        embed PROGRAMS
embedded_program_count:
        dd (embedded_program_count - embedded_programs) / 12
