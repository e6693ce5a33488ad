global seventh
section .text
seventh:
        mov rax, [rsp+8]
        ret 16                  ; expect: cleanup-mismatch
