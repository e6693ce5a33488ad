// title: varargs: any number of arguments
// chapter: The rules of cdecl
// order: 150
#include <stdarg.h>

int sum(int count, ...) {
  // say: However many were pushed, the leftmost went last. So count, {count}, is at
  //   [ebp+8] as always, and it tells how many follow.
  int total = 0;
  va_list next;
  // say: A va_list is only a pointer. va_start aims it at the slot above count.
  va_start(next, count);
  while (count-- > 0)
    // say: va_arg reads the {[next]:d} at {next:x}, and moves next up one slot.
    //   Nothing checks that an argument is really there.
    total += va_arg(next, int);
  va_end(next);
  return total;
  // say (ret): sum cannot remove the arguments itself. A ret N has its N fixed in
  //   the code, and calls differ.
}

// say: Like printf, sum takes any number of arguments. Watch how it finds the
//   first one without knowing how many there are.
int main(void) {
  // mark: before
  // say (add esp): Only the caller knows that it pushed {before.esp - esp:d} bytes, so it
  //   removes them.
  int a = sum(1, 5);
  // mark: again
  // ask (call): This call has more arguments. At which offset from its EBP will
  //   sum find count?
  //   = At +8 again: count, {[esp+4]:d}, is just above the return address. Had it
  //   been pushed first, it would lie at an unknown distance.
  // say (add esp): This time it is {again.esp - esp:d} bytes.
  int b = sum(3, 1, 2, 3);
  return a + b;
}

// remember: Pushing from right to left keeps the first argument at a known place.
//   Only the caller knows how many it pushed, so it cleans up. That is how cdecl
//   allows printf.
