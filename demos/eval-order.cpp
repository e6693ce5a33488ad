// title: eval-order: which argument comes first
// chapter: What compilers do
// order: 420
#include <cstdio>

int func(bool go, int &n) {
  // say: func changes main's n through the reference.
  if (go) n = 12;
  return 1;
}

// say: func sets n to 12 and returns 1, so the first printf looks as if it prints
//   1, 12. Watch the moment at which n is read.
// say (and esp): This longer prologue only aligns ESP, as the lesson alignment
//   explains. Press e to run to the next line.
int main() {
  int n = 0;
  // ask (mov ebx): Which argument of printf does GCC work out first?
  //   = The rightmost. It has copied n, still {ebx:d}, into EBX, and func has not run.
  // say (push ebx): n is {n} by now, but what gets pushed is the old copy, {ebx:d}.
  // ask (call printf): Read the arguments off the stack. What will it print?
  //   = {[esp+4]:d}, {[esp+8]:d}. C and C++ leave the order unspecified: Clang goes from left to
  //   right, and prints {[esp+4]:d}, {n}. Both are correct.
  printf("%d, %d\n", func(true, n), n);

  n = 0;
  // say: The cure is a statement of its own, which must finish before the next.
  int r = func(true, n);
  // ask (call): What will it print now?
  //   = {[esp+4]:d}, {[esp+8]:d}, with every compiler. The key o shows both lines.
  printf("%d, %d\n", r, n);
}

// remember: cdecl fixes where arguments lie, not when they are evaluated. If one
//   argument changes what another reads, give it a statement of its own.
