// Never ends, and does a little of everything: recursion, the heap, floats, longjmp and output.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf way_out;

static double descend(int depth, double sum) {
  if (depth == 0 && rand() % 3 == 0) longjmp(way_out, 1);
  return depth == 0 ? sum : descend(depth - 1, sum + 0.5) * 1.01;
}

static int compare(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

int main(void) {
  for (;;) {
    setjmp(way_out);
    const double sum = descend(rand() % 60, 0);
    int *numbers = malloc(30 * sizeof *numbers);
    for (int i = 0; i < 30; i++) numbers[i] = rand() % 100;
    qsort(numbers, 30, sizeof *numbers, compare);
    printf("%.2f %d\n", sum, numbers[0]);
    free(numbers);
  }
}
