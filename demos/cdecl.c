// title: cdecl: one call, start to finish
int add(int a, int b) {
  int sum = a + b;
  return sum;
}

int main(void) {
  return add(2, 3);
}
