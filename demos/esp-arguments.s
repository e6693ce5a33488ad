# title: esp-arguments: offsets that move
# chapter: First steps
# order: 30
.globl main
.text

by_esp:
  # say: On entry ESP points at the return address. 4(%esp) means the memory 4
  #   bytes above that, not 4 slots.
  # ask: What will EAX get?
  #   = {eax:d}, the first argument, from {esp+4}.
  movl 4(%esp), %eax
  # ask: After this push, what will 4(%esp) hold?
  #   = {[esp+4]}, the return address. The argument has not moved, but ESP has.
  pushl %ebx
  # say: The same argument, {[esp+8]:d}, is now 8(%esp).
  movl 8(%esp), %ebx
  # say: And the second, {[esp+12]:d}, is 12(%esp). Each push or pop changes every offset,
  #   and you must keep count.
  addl 12(%esp), %ebx
  movl %ebx, %eax
  popl %ebx
  ret

by_ebp:
  # say: The same job with a frame pointer: save EBP, and copy ESP into it.
  pushl %ebp
  movl %esp, %ebp
  # say: The first argument, {[ebp+8]:d}, is at 8(%ebp).
  movl 8(%ebp), %eax
  # ask: After this push, what will 8(%ebp) hold?
  #   = Still {[ebp+8]:d}. ESP moved, but EBP did not, so its offsets hold for the whole
  #   function.
  pushl %ebx
  movl 8(%ebp), %ebx
  addl 12(%ebp), %ebx
  movl %ebx, %eax
  popl %ebx
  popl %ebp
  ret

main:
  # say: Watch the offset of one argument change as ESP moves. This file is in
  #   AT&T syntax: the source comes first, registers have a % and constants a $.
  #   The key t switches the disassembly.
  pushl $3
  pushl $2
  call by_esp
  # say: by_esp returned {eax:d}. It left the arguments as they were, so main passes
  #   them again.
  call by_ebp
  # say: The same result, {eax:d}, with no counting.
  addl $8, %esp
  ret

# remember: Offsets are in bytes. Those from ESP change with every push and pop;
#   those from EBP never do. That is what a frame pointer is for.
