// title: dangling: a pointer outlives its frame
// chapter: When it goes wrong
// order: 610
int *p, first, second;

int *seven(void) {
  int n = 7;
  int *address = &n;
  // say: n is at {&n}, in this frame. Returning its address is the bug.
  return address;
  // say (leave): After this, n lies below ESP. Nothing erases it, and nothing
  //   protects it.
}

void other(void) {
  // say: other's frame takes the same memory: b is at {&b}.
  int a = 8, b = 9;
}

// say: seven returns the address of its own local. Watch that slot after seven
//   has returned, and again after the next call.
int main(void) {
  p = seven();
  // ask (mov eax, [eax]): p points at {p:x}, below ESP. What will reading it give?
  //   = {eax:d}. It seems to work, which is what makes this bug hard to find.
  first = *p;
  // say: Next comes a call that has nothing to do with p.
  other();
  // ask (mov eax, [eax]): Nothing has assigned to *p. What will the same read give now?
  //   = {eax:d}, a leftover of other's.
  second = *p;
  return second - first;
}

// remember: A local dies when its function returns, and the next call reuses its
//   slot. Return the value itself, or use memory from the caller or the heap.
