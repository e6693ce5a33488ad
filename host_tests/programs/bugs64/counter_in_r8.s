        .data
text:   .asciz "once"
        .text
        .globl main
main:   subq $8, %rsp
        movl $3, %r8d
        leaq text(%rip), %rdi
        call puts
        leal -3(%r8), %eax      # expect: scratch-register-used
        addq $8, %rsp
        ret
