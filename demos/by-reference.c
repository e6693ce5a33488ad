// title: by-reference: a copy, or the original
// chapter: The rules of cdecl
// order: 130
void set_copy(int copy) {
  // say: copy is the slot that main pushed, at {&copy}. main's own n is at {start.&n}.
  // ask: What will n be after this?
  //   = Still {[start.&n]:d}. Only the pushed slot became {copy}.
  copy = 7;
}

void set_through(int *p) {
  // say: This slot holds an address, {p:x}. It takes two steps: load the
  //   pointer, then store through it.
  // ask: Which slot will change?
  //   = n itself, in main's frame at {p:x}. It is {[p]:d} now, and p is as it was.
  *p = 7;
}

// say: main hands its variable n to two functions, and each assigns to what it
//   gets. Watch which slot changes.
int main(void) {
  int n = 1;
  // mark: start
  // say: Passing by value pushes a copy of n, which is {n}.
  // say (add esp): main removes the argument, and the change goes with it.
  set_copy(n);
  // say: lea computes the address of n, {&n}, without reading n. That
  //   address is what gets pushed.
  set_through(&n);
  // say: n is {n}. A reference in C++, int &p, compiles to just this code.
  return n;
}

// remember: An argument is always a copy. To let a function change your variable,
//   pass a copy of its address.
