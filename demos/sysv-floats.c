// title: sysv-floats: XMM0 to XMM7
// chapter: The 64-bit convention
// order: 720
// options: -m64
double mix(int a, double x,
           int b, double y) {
  return a * x + b * y;
  // say (ret): The result, {xmm0}, goes back in XMM0. Under cdecl it would be in ST0.
}

// say (test al): A variadic function saves the argument registers for va_arg.
//   AL is {al:d}. Were it zero, the XMM registers would be skipped. Press f to finish.
void note(int count, ...) {
}

// say: Floating-point arguments have registers of their own, XMM0 to XMM7. Watch
//   the two kinds being counted separately. The key v shows the XMM registers.
int main(void) {
  // ask (mov esi): b is the third argument. Why does it go in the second register, RSI?
  //   = b, {esi:d}, is only the second integer. x does not count: it is a double.
  // say (call): The integers are in RDI and RSI: {edi:d} and {esi:d}. The doubles are in
  //   XMM0 and XMM1: {xmm0} and {xmm1}. Nothing was pushed.
  double r = mix(2, 1.5, 3, 0.25);
  // ask (mov eax): note takes any number of arguments, as printf does. Why set EAX?
  //   = AL, here {al:d}, tells it how many XMM registers hold arguments. In assembly
  //   you must set it yourself.
  note(1, r);
  return 0;
}

// remember: float and double go in XMM0 to XMM7, counted apart from the integers,
//   and come back in XMM0. Before a variadic call, set AL to the number of XMM
//   registers used.
