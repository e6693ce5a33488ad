        .globl sum
sum:    movl %edi, %eax
        movl %esi, %r13d        # expect: callee-saved-clobbered
        addl %r13d, %eax
        ret
