// title: recursion: a frame for each call
// chapter: Chains of frames
// order: 230
// options: -mpreferred-stack-boundary=2

int factorial(int n) {
  // say: This call has its own n, {n}, at {&n}. The stack has grown by
  //   {start.esp - esp:d} bytes since main.
  if (n <= 1)
    // mark: deepest
    // say: The base case makes no call. From here the stack unwinds, and the
    //   newest frame goes first.
    return 1;
  // say (call): This call must wait, with its n of {n} safe in its frame, until
  //   factorial({[esp]:d}) comes back.
  // ask (imul): The inner call returned {eax:d}. Which n is at [ebp+8] now, and
  //   what is the product?
  //   = This frame's own n, {n}, which gives {eax:d}.
  return n * factorial(n - 1);
}

// say: factorial calls itself. There is one copy of its code, but watch each
//   call get a frame of its own. The key e runs a whole line at a time.
int main(void) {
  // mark: start
  // say (add esp): The result is {eax:d}. All those frames are dead now, and their
  //   values linger below ESP.
  return factorial(4);
}

// remember: Each call has its own frame, and so its own arguments and locals.
//   Depth costs stack: {start.esp - deepest.esp:d} bytes here, at the deepest point.
