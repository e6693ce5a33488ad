// The frame of `make bench`. A benchmark measures things in turn, and adds their ratio to one
// table.
//
//   const Benchmark boot("boot", [](Results& results) {
//     const auto [ours, theirs] = interleaved_medians(boot_framewalk, boot_tiny_kernel);
//     results.compare("First screen, against a tiny kernel", ours, theirs, "s", at_most(1.5));
//   });
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace framewalk {

// Does the thing once, and returns its figure: seconds, steps a second, bytes.
using Measurement = std::function<double()>;

double seconds_taken_by(const std::function<void()>& work);

// Takes each measurement in turn, for ROUNDS rounds (5 by default), so that a busy moment on the
// machine hits all of them alike.
std::vector<double> medians_in_turn(std::span<const Measurement> measurements,
                                    uint64_t samples_a_round = 1);

template <typename... Functions>
std::array<double, sizeof...(Functions)> interleaved_medians(const Functions&... functions) {
  std::array<double, sizeof...(Functions)> medians{};
  std::ranges::copy(medians_in_turn(std::array{Measurement(functions)...}), medians.begin());
  return medians;
}

struct Target {
  enum class Kind { at_most, at_least };
  Kind kind;
  double limit;
};
constexpr Target at_most(double limit) { return {Target::Kind::at_most, limit}; }
constexpr Target at_least(double limit) { return {Target::Kind::at_least, limit}; }

class Results {
 public:
  // The target is for measured / baseline.
  void compare(const std::string& what, double measured, double baseline, const std::string& unit,
               Target target);

  // For a figure that does not depend on the machine, such as a size.
  void check(const std::string& what, double measured, const std::string& unit, Target target);

  void add_failure(const std::string& what);

  bool all_met() const;
  std::string table() const;

 private:
  using Row = std::array<std::string, 6>;
  std::vector<Row> rows_;
};

// Define one at namespace scope. `make bench ONLY=WORD` runs those whose name contains WORD.
struct Benchmark {
  using Function = void (*)(Results&);
  Benchmark(const char* name, Function run);
};

}  // namespace framewalk
