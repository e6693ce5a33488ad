#include "tools/terminal/full_screen.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "tools/terminal/streams.h"

namespace framewalk {
namespace {

// A terminal's alternate screen keeps what was on the usual one.
constexpr std::string_view enter_sequence = "\x1B[?1049h";

// Cancels a sequence that was cut short, and undoes the colours, no wrapping and no cursor.
constexpr std::string_view leave_sequence = "\x18\x1B[0m\x1B[?7h\x1B[?25h\x1B[?1049l";

// Each key goes straight to the kernel, except that Ctrl-C still ends the command.
termios for_keys(termios settings) {
  cfmakeraw(&settings);
  settings.c_lflag |= ISIG;
  settings.c_cc[VSUSP] = settings.c_cc[VQUIT] = _POSIX_VDISABLE;
  return settings;
}

}  // namespace

GridSize terminal_size() {
  winsize size{};
  const bool is_known =
      ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0;
  return is_known ? GridSize{size.ws_col, size.ws_row} : vga_grid_size;
}

FullScreen::FullScreen() {
  show(enter_sequence);
  const std::lock_guard lock(mutex_);
  if (termios found{}; is_ours_ && tcgetattr(STDIN_FILENO, &found) == 0) {
    found_settings_ = found;
    const termios raw = for_keys(found);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
}

void FullScreen::show(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  if (!is_ours_) return;
  standard_output().write_with_controls(bytes);
  standard_output().flush();
}

// It must not throw: the terminal may be gone.
void FullScreen::give_back() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(is_ours_, false)) return;
  std::fwrite(leave_sequence.data(), 1, leave_sequence.size(), stdout);
  std::fflush(stdout);
  if (found_settings_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*found_settings_);
}

}  // namespace framewalk
