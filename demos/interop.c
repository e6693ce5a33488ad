int negate(int n);

int twice(int n) {
  // say: C finds n, {n}, at [ebp+8], and cannot tell who pushed it. To call NASM
  //   it needs only a prototype here, and global negate there.
  return n - negate(n);
}
