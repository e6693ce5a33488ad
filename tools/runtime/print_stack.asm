; print_stack: prints its caller's frame, and changes no register and no flag.
; This part saves and restores everything; print_frame.cpp does the printing.

%include "word.inc"

extern framewalk_print_frame
global print_stack:function weak (framewalk_write - print_stack)
global _Z11print_stackv:function weak (framewalk_write - print_stack)
global framewalk_write:function (framewalk_write.end - framewalk_write)

FXSAVE_SIZE equ 512
RED_ZONE equ 128

_Z11print_stackv:                       ; Its name in C++, if declared without extern "C".
print_stack:
%if WORD_SIZE == 4
        pushfd
        pushad
        mov ebx, esp
        lea eax, [esp+10*4]             ; The caller's ESP: above 8 registers, EFLAGS and EIP.
        sub esp, FXSAVE_SIZE
        and esp, -16
        fxsave [esp]
        cld
        sub esp, 8
        push ebp
        push eax
        call framewalk_print_frame
        fxrstor [esp+16]
        mov esp, ebx
        popad
        popfd
        ret

; int framewalk_write(const char* text, unsigned length)
framewalk_write:
        push ebx
        mov eax, 4                      ; write
        mov ebx, 1
        mov ecx, [esp+8]
        mov edx, [esp+12]
        int 0x80
        pop ebx
        ret
%else
  %macro push_each 1-*
    %rep %0
        push %1
      %rotate 1
    %endrep
  %endmacro
  %macro pop_each 1-*
    %rep %0
      %rotate -1
        pop %1
    %endrep
  %endmacro
  %define SAVED rax, rcx, rdx, rbx, rsi, rdi, r8, r9, r10, r11

        lea rsp, [rsp-RED_ZONE]         ; Unlike sub, lea leaves the flags alone.
        pushfq
        push_each SAVED
        mov rbx, rsp
        lea rdi, [rsp+RED_ZONE+12*8]    ; The caller's RSP: above 10 registers, RFLAGS and RIP.
        mov rsi, rbp
        sub rsp, FXSAVE_SIZE
        and rsp, -16
        fxsave64 [rsp]
        cld
        call framewalk_print_frame
        fxrstor64 [rsp]
        mov rsp, rbx
        pop_each SAVED
        popfq
        lea rsp, [rsp+RED_ZONE]
        ret

framewalk_write:
        mov edx, esi
        mov rsi, rdi
        mov eax, 1                      ; write
        mov edi, 1
        syscall
        ret
%endif
.end:
