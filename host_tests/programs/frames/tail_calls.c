// From -O2 these calls are jumps: between two functions, through a pointer, and into the library.
#include <stdio.h>
__attribute__((noinline)) int is_odd(unsigned number);
__attribute__((noinline)) int is_even(unsigned number) { return number == 0 ? 1 : is_odd(number - 1); }
__attribute__((noinline)) int is_odd(unsigned number) { return number == 0 ? 0 : is_even(number - 1); }
int (*volatile chosen)(unsigned) = is_even;
__attribute__((noinline)) int by_pointer(unsigned number) { return chosen(number + 1); }
__attribute__((noinline)) int say(const char *text) { return puts(text); }
int main(int argc, char **argv) {
  say(by_pointer(argc + 3) ? "even" : "odd");
  return is_odd(argc + 2);
}
