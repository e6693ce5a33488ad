; Names that let one source serve 32-bit and 64-bit programs.

%ifidn __OUTPUT_FORMAT__, elf64
  %define WORD_SIZE 8
  default rel
%else
  %define WORD_SIZE 4
%endif

section .note.GNU-stack noalloc noexec nowrite progbits
section .text
