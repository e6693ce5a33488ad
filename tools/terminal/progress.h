// One line on a terminal that counts the steps of a run, once the run has proved to be long.
#pragma once

#include <chrono>

#include "lib/base/types.h"

namespace framewalk {

class Progress {
 public:
  explicit Progress(StepNumber limit) : limit_(limit) {}
  Progress(const Progress&) = delete;
  ~Progress() { hide(); }

  void show(StepNumber steps);
  void hide();  // Before anything else is printed.

 private:
  StepNumber limit_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

}  // namespace framewalk
