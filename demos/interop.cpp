#include <cstdlib>

int compare(const void *a,
            const void *b) {
  // say: libc has called us back, with pointers to {[a]:d} and {[b]:d}. Its frames lie
  //   between ours. It keeps no frame pointer, so the EBP chain is broken.
  return *(int *)a - *(int *)b;
}

// say: C++ would name this function _Z8smallesti, to record its parameter types.
//   extern "C" keeps the plain name that NASM asks for.
extern "C"
int smallest(int n) {
  int pair[] = {n, 4};
  // say: The first push is the address of compare, {&compare}.
  // say (call): The library runs as a single step, until it reaches our code again.
  qsort(pair, 2, sizeof n,
        compare);
  // say: qsort has returned, and pair is {pair}.
  return pair[0];
}
