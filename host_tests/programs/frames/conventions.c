// Callees that pop their arguments, structs passed and returned whole, varargs and recursion.
#include <stdarg.h>
#ifdef __i386__
#define CONVENTION(name) __attribute__((noinline, name))
#else
#define CONVENTION(name) __attribute__((noinline))
#endif
struct Row { int cells[6]; };
CONVENTION(stdcall) int popping(int a, int b, int c) { return a + b * c; }
CONVENTION(fastcall) int fast(int a, int b, int c) { return popping(c, b, a) + 1; }
CONVENTION(regparm(3)) int in_registers(int a, int b, int c, int d) { return fast(a, b, c) - d; }
__attribute__((noinline)) struct Row shifted(struct Row row, int times) {
  row.cells[times] += in_registers(times, 2, 3, 4);
  return times == 0 ? row : shifted(row, times - 1);
}
__attribute__((noinline)) double sum(int count, ...) {
  va_list values;
  va_start(values, count);
  double total = 0;
  while (count-- > 0) total += va_arg(values, double);
  va_end(values);
  return total;
}
int main(int argc, char **argv) {
  struct Row row = {{argc}};
  return shifted(row, argc + 1).cells[1] + (int)sum(argc + 1, 1.5, 2.5);
}
