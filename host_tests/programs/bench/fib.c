// Recursion, at the depth of calls that the argument gives.
#include <stdlib.h>

void end_of_round(void) {}

static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

static int descend(int depth) {
  if (depth > 0) return descend(depth - 1) + 1;
  for (;; end_of_round()) fib(15);
}

int main(int argc, char **argv) { return descend(argc > 1 ? atoi(argv[1]) : 0); }
