// title: The frame chain: each saved EBP points at the last
int third(int c) {
  return c + 1;
}

int second(int b) {
  return third(b + 1);
}

int first(int a) {
  return second(a + 1);
}

int main(void) {
  return first(1);
}
