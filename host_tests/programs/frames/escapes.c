// Own code before and after main, and a longjmp out of a callback, through the library's frames.
#include <setjmp.h>
#include <stdlib.h>
static jmp_buf outside;
static volatile int calls;
__attribute__((constructor)) static void before(void) { calls++; }
static void after(void) { calls++; }
static int compare(const void *a, const void *b) {
  if (++calls == 4) longjmp(outside, 1);
  return *(const int *)a - *(const int *)b;
}
__attribute__((noinline)) static int sort(void) {
  int values[] = {4, 1, 3, 2, 5};
  qsort(values, 5, sizeof *values, compare);
  return values[0];
}
int main(void) {
  atexit(after);
  if (setjmp(outside) == 0) sort();
  return sort();
}
