// Correct C++ with exceptions, virtual calls, lambdas and objects that are passed and returned.
#include <algorithm>
#include <cstdio>

struct Left {
  virtual ~Left() = default;
  virtual int side() const { return 1; }
};
struct Right {
  virtual ~Right() = default;
  virtual int area(int scale) const = 0;
};
struct Shape : Left, Right {
  int area(int scale) const override { return side() * scale; }
  ~Shape() override { std::puts("gone"); }
};
struct Empty {};
struct Maybe {
  Maybe() : known(false) {}
  Maybe(int number) : known(true), value(number) {}
  int value_or(int other) const { return known ? value : other; }
  bool known;
  int value;
};

[[gnu::noinline]] static Maybe half(int number, Empty) {
  if (number % 2 != 0) return {};
  return number / 2;
}

[[gnu::noinline]] static int dive(int depth) {
  Shape shape;
  try {
    if (depth == 0) throw 7;
    return dive(depth - 1) + 1;
  } catch (int) {
    if (depth == 0) throw;
  }
  return static_cast<const Right&>(shape).area(depth);
}

int main(int argc, char**) {
  int cells[] = {5, argc, 3};
  int compared = 0;
  std::sort(cells, cells + 3, [&](int a, int b) { return ++compared, a < b; });
  const auto copy = half(argc, {});
  std::printf("%d %d %d %d\n", cells[0], compared, copy.value_or(4), dive(2));
}
