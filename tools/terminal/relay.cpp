#include "tools/terminal/relay.h"

#include <fmt/format.h>
#include <poll.h>

#include "tools/support/failure.h"

namespace framewalk {
namespace {

constexpr Timeout time_to_take_keys(1000);
constexpr std::chrono::seconds time_to_settle(5);

}  // namespace

void TerminalRelay::pass_on(Timeout timeout) {
  std::array<pollfd, 2> sources{
      {{qemu_.output().number(), POLLIN, 0}, {has_keys_ ? STDIN_FILENO : -1, POLLIN, 0}}};
  poll(sources.data(), sources.size(), static_cast<int>(timeout.count()));
  const auto& [picture, keys] = sources;
  if (picture.revents != 0) pass_picture();
  if (keys.revents != 0) pass_keys();
  if (!last_drawn_) return;
  pass_size();
  if (!has_keys_ && Clock::now() - *last_drawn_ > time_to_settle) {
    throw Failure(
        "run takes its keys from standard input, and that has ended. Run it in a terminal, and give"
        " the program its input with --stdin.");
  }
}

void TerminalRelay::pass_picture() {
  screen_.show(qemu_.read(Timeout(0)).value_or(""));
  last_drawn_ = Clock::now();
}

void TerminalRelay::pass_keys() {
  std::array<char, 4096> keys;
  const ssize_t count = read(STDIN_FILENO, keys.data(), keys.size());
  has_keys_ = count > 0;
  if (has_keys_) qemu_.write({keys.data(), static_cast<size_t>(count)}, time_to_take_keys);
}

// In the form in which xterm reports its size.
void TerminalRelay::pass_size() {
  const GridSize size = terminal_size();
  if (size == size_) return;
  size_ = size;
  qemu_.write(fmt::format("\x1B[8;{};{}t", size.rows, size.columns), time_to_take_keys);
}

}  // namespace framewalk
