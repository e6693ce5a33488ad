        .globl main
seven:  enter $16, $0
        movl $7, (%rbp)         # expect: frame-pointer-overwritten
        leave
        ret
main:   pushq %rbp
        movq %rsp, %rbp
        call seven
        leave
        ret
