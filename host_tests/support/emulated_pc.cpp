#include "host_tests/support/emulated_pc.h"

#include <fmt/format.h>

#include <thread>

#include "tools/support/failure.h"

namespace framewalk {

std::filesystem::path make_image(const TemporaryDirectory& folder, const ImageRecipe& recipe) {
  std::filesystem::path image = folder / "test.iso";
  Command command{{"iso/make_image.sh", "--options", recipe.boot_options, "--video", recipe.video,
                   image, recipe.kernel}};
  command.arguments.insert(command.arguments.end(), recipe.programs.begin(), recipe.programs.end());
  const Outcome outcome = run_command(command, boot_test_patience);
  if (outcome.status != 0) throw Failure(outcome.errors);
  return image;
}

void EmulatedPc::type(std::string_view bytes) {
  wait_until("the serial port to take the keys", [&] {
    const ssize_t count = write(to_serial_.number(), bytes.data(), bytes.size());
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
    return bytes.empty();
  });
}

const std::string& EmulatedPc::serial_output() {
  std::array<char, 64 * kib> chunk;
  for (ssize_t count = 0; (count = read(from_serial_.number(), chunk.data(), chunk.size())) > 0;) {
    const std::string_view bytes(chunk.data(), static_cast<size_t>(count));
    serial_output_ += bytes;
    terminal_.feed(bytes);
  }
  return serial_output_;
}

const ScreenText& EmulatedPc::terminal() {
  serial_output();
  return terminal_.screen();
}

void EmulatedPc::wait_for_serial(std::string_view bytes) {
  wait_until(fmt::format("\"{}\" on the serial port", bytes),
             [&] { return serial_output().find(bytes) != std::string::npos; });
}

ScreenText EmulatedPc::wait_for(std::string_view text) {
  return wait_for(fmt::format("\"{}\"", text),
                  [&](const ScreenText& shown) { return shown.contains(text); });
}

ScreenText EmulatedPc::wait_for(std::string_view what,
                                const std::function<bool(const ScreenText&)>& wanted) {
  ScreenText shown;
  wait_until(what, [&] {
    if (!wanted(screen())) return false;
    let_settle();
    shown = screen();
    return wanted(shown);
  });
  return shown;
}

ScreenText EmulatedPc::wait_for_change(const ScreenText& before) {
  return wait_for("the screen to change",
                  [&](const ScreenText& shown) { return !shown.cells.empty() && shown != before; });
}

void EmulatedPc::wait_until(std::string_view what, const std::function<bool()>& has_happened,
                            Timeout longest_nap) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (!has_happened()) {
    serial_output();
    keep_running();
    expect_running();
    const Clock::duration waited = Clock::now() - start;
    if (waited > boot_test_patience) {
      throw Failure(fmt::format("Waited in vain for {}. The screen:\n{}", what, screen().text()));
    }
    // The longer it has taken, the less often it is worth taking the CPU from the emulator.
    std::this_thread::sleep_for(std::clamp<Clock::duration>(waited / 16, Timeout(1), longest_nap));
  }
}

void EmulatedPc::expect_running() {
  const std::optional<int> status = process_->wait(Timeout(0));
  if (!status) return;
  throw Failure(fmt::format("The emulator exited by itself with status {}: {}\n{}", *status,
                            process_->finish(boot_test_patience).errors, terminal().text()));
}

}  // namespace framewalk
