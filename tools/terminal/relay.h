// Joins the user's terminal to the kernel's serial port: the picture one way, and keys and changes
// of size the other.
#pragma once

#include <chrono>

#include "tools/support/subprocess.h"
#include "tools/terminal/full_screen.h"

namespace framewalk {

class TerminalRelay {
 public:
  // `size` is the one that the kernel was booted with.
  TerminalRelay(Subprocess& qemu, GridSize size) : qemu_(qemu), size_(size) {}

  // Passes on what arrives within `timeout`. Throws a Failure when there will be no more keys and
  // the picture has stopped changing, since nobody could quit.
  void pass_on(Timeout timeout);

 private:
  using Clock = std::chrono::steady_clock;

  void pass_picture();
  void pass_keys();
  void pass_size();

  Subprocess& qemu_;
  GridSize size_;
  bool has_keys_ = true;
  std::optional<Clock::time_point> last_drawn_;
  FullScreen screen_;
};

}  // namespace framewalk
