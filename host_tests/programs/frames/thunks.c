// Position-independent code on i386 finds its data by a call that only fetches EIP.
// options: -fpic
#include <stdio.h>
int counter = 3;
__attribute__((noinline)) int bump(int by) { return counter += by; }
__attribute__((noinline)) int twice(int by) { return bump(by) + bump(counter); }
int main(void) {
  printf("%d\n", twice(2));
  return 0;
}
