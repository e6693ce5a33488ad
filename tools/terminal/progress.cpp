#include "tools/terminal/progress.h"

#include <fmt/format.h>

#include <utility>

#include "tools/terminal/streams.h"

namespace framewalk {
namespace {

// A line that the program has begun on the terminal must not be written over.
bool line_is_free() {
  return standard_error().is_terminal() && standard_error().at_line_start() &&
         (!standard_output().is_terminal() || standard_output().at_line_start());
}

}  // namespace

void Progress::show(StepNumber steps) {
  constexpr std::chrono::seconds patience(1);
  if (std::chrono::steady_clock::now() - began_ < patience || !line_is_free()) return;
  standard_error().write_with_controls(
      fmt::format("\rframewalk: {} steps of at most {}; Ctrl-C stops it", fmt::group_digits(steps),
                  fmt::group_digits(limit_)));
  is_shown_ = true;
}

void Progress::hide() {
  if (std::exchange(is_shown_, false)) std::fputs("\r\x1B[K", stderr);
}

}  // namespace framewalk
