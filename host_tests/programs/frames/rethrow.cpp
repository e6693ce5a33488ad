// A virtual call, a lambda called by a template of the library's, and an exception thrown twice.
#include <algorithm>
struct Shape {
  virtual int sides() const = 0;
  virtual ~Shape() { destroyed = destroyed + 1; }
  static inline volatile int destroyed = 0;
};
struct Circle : Shape {
  int sides() const override { throw 1; }
};
__attribute__((noinline)) static int count(const Shape& shape) {
  int tries[] = {0, 1};
  try {
    return std::count_if(tries, tries + 2, [&](int real) { return real != 0 && shape.sides() > 2; });
  } catch (int) {
    throw;
  }
}
int main() {
  try {
    return count(Circle());
  } catch (...) {
    return 4 + Shape::destroyed;
  }
}
