// Frames that realign the stack: main's own, one with an over-aligned local, and one with alloca.
#include <alloca.h>
#include <string.h>
__attribute__((noinline)) int peek(volatile int *cell) { return *cell; }
__attribute__((noinline)) int aligned(int seed) {
  volatile int cell __attribute__((aligned(64))) = seed;
  return peek(&cell) + 1;
}
__attribute__((noinline)) int both(int size) {
  volatile int cell __attribute__((aligned(32))) = size;
  int *room = alloca(size * sizeof *room);
  memset(room, 0, size * sizeof *room);
  return peek(&cell) + peek(room + size - 1) + aligned(size);
}
int main(int argc, char **argv) {
  int total = 0;
  for (int round = 1; round <= 2; round++) {
    int cells[argc + round];
    cells[argc] = round;
    total += both(peek(&cells[argc]) + 2);
  }
  return total;
}
