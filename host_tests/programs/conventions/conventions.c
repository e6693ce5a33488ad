// Correct C that calls, returns and lays out frames in every way that a compiler offers.
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define APART __attribute__((noinline))
#ifdef __i386__
#define CONVENTION(name) __attribute__((noinline, name))
#else
#define CONVENTION(name) APART
#endif

struct Padded { char tag; double weight; short size; };
struct Bits { unsigned low : 3, : 7, high : 9; };
union Either { char letter; long long whole; };

CONVENTION(stdcall) int by_stdcall(int a, int b) { return a - b; }
CONVENTION(stdcall) int by_stdcall4(int a, int b, int c, int d) { return a * b + c * d; }
CONVENTION(fastcall) int by_fastcall(int a, int b, int c) { return a + b * c; }
CONVENTION(regparm(3)) int by_registers(int a, int b, int c, int d) { return a + b - c + d; }
CONVENTION(stdcall) int tail(int a, int b) { return by_stdcall(b, a); }

APART struct Padded make(int size) {
  struct Padded item;
  item.tag = 'x';
  item.weight = size / 2.0;
  item.size = (short)size;
  return item;
}

APART int weigh(struct Padded item, struct Bits bits, union Either either) {
  struct Padded copy = item;
  return (int)copy.weight + copy.size + (int)bits.high + either.letter;
}

APART double total(int count, ...) {
  va_list rest, again;
  va_start(rest, count);
  va_copy(again, rest);
  double sum = 0;
  while (count-- > 0) {
    sum += va_arg(again, int);
    sum += va_arg(again, double);
  }
  va_end(again);
  va_end(rest);
  return sum;
}

APART int on_the_stack(int size) {
  int sum = 0;
  for (int round = 1; round <= 2; round++) {
    char *bytes = alloca(size);
    int cells[size * round];
    _Alignas(64) int aligned = round;
    memset(bytes, round, size);
    cells[size - 1] = bytes[size - 1];
    sum += by_stdcall(cells[size - 1], aligned);
  }
  return sum;
}

// An optimiser loads `value` before it knows whether it has been set.
APART int find(int key, int *out) { return key > 100 && (*out = key); }
APART int find_or(int key, int other) {
  int value;
  return find(key, &value) ? value : other;
}

static jmp_buf top;
APART void dive(int depth) {
  volatile char room[24] = {0};
  if (depth == room[3]) longjmp(top, 7);
  if (depth > 0) dive(depth - 1);
  room[1] = 1;
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void farewell(void) { puts("done"); }
APART void relay(const char *format, int a, int b) { printf(format, a, b); }

int main(int argc, char **argv) {
  atexit(farewell);
  int (*volatile indirect)(const void *, const void *) = compare;
  struct Bits bits;
  bits.high = 300;
  union Either either;
  either.letter = 2;
  int cells[] = {3, argc, 2}, read;
  char text[80];

  qsort(cells, 3, sizeof *cells, indirect);
  relay("%d %d\n", by_stdcall(by_stdcall4(argc, 2, 3, 4), tail(argc, 5)),
        by_fastcall(argc, by_registers(argc, 2, 3, 4), 3));
  snprintf(text, sizeof text, "%d %*d %lld %.1f %.1Lf %c %d %d", weigh(make(argc + 3), bits, either),
           3, on_the_stack(argc + 4), 5000000000LL / argc, total(1, 2, 3.0), (long double)argc, 'z',
           find_or(argc, 9), cells[0]);
  sscanf(text, "%d", &read);
  if (setjmp(top) == 0) dive(2);
  const time_t start = 0;
  printf("%s %d %d\n", text, read, gmtime(&start)->tm_year);
  return argv[0] == NULL;
}
