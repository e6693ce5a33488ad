        .globl last
last:   movslq %esi, %rsi
        leaq -1(%rdi,%rsi), %rsi
        std                     # expect: direction-flag
        lodsb
        ret
