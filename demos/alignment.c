// title: alignment: the 16-byte rule
// chapter: What compilers do
// order: 430
void trial(int n);

// say: On Linux, ESP must be a multiple of 16 at each call: not 4, and not 8.
//   Watch the last hex digit of ESP. At a call it should be 0.
// say (and esp): main takes no chances. The and instruction rounds ESP down to a multiple
//   of 16, and ECX remembers where it was.
int main(void) {
  // mark: before
  // ask (sub esp): ESP is {esp}, and one argument is to be pushed. Why subtract
  //   12 first?
  //   = It is padding, which nothing will read.
  // say (call): Padding and argument make {before.esp - esp:d} bytes, so ESP is {esp}.
  trial(1);
  return 0;
}

// remember: Keep ESP a multiple of 16 at every call. Breaking the rule does no
//   harm until some instruction, perhaps deep in a library, relies on it.
