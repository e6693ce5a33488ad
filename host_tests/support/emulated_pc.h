// What the tests do alike on QEMU and on Bochs: talk over the serial port, and wait for a screen.
//
// Every wait is bounded. One that runs out throws, with the screen in its message, and so does an
// emulator that exits by itself.
#pragma once

#include <functional>

#include "host_tests/support/screen_text.h"
#include "tools/support/subprocess.h"
#include "tools/support/temporary_directory.h"

namespace framewalk {

constexpr Timeout boot_test_patience = std::chrono::seconds(120);

// Makes an image of build/kernel.elf, or of another kernel, as `make iso` does.
struct ImageRecipe {
  std::string boot_options = "tour=off";
  std::vector<std::string> programs{};
  std::string video{};  // "1024x768x16" asks a BIOS for a framebuffer too.
  std::filesystem::path kernel = "build/kernel.elf";
};
std::filesystem::path make_image(const TemporaryDirectory& folder, const ImageRecipe& recipe);

class EmulatedPc {
 public:
  virtual ~EmulatedPc() = default;

  // Sends bytes to the serial port, as a terminal does.
  void type(std::string_view bytes);

  // All that the serial port has sent, and what a terminal makes of that.
  const std::string& serial_output();
  const ScreenText& terminal();
  void wait_for_serial(std::string_view bytes);

  virtual ScreenText screen() { return terminal(); }

  // Returns the screen once it is as wanted and has been drawn to the end.
  ScreenText wait_for(std::string_view text);
  ScreenText wait_for(std::string_view what, const std::function<bool(const ScreenText&)>& wanted);
  ScreenText wait_for_change(const ScreenText& before);

  // A benchmark gives a short `longest_nap`, to notice the moment.
  void wait_until(std::string_view what, const std::function<bool()>& has_happened,
                  Timeout longest_nap = Timeout(400));

 protected:
  explicit EmulatedPc(GridSize terminal_size) : terminal_(terminal_size) {}

  void expect_running();

  // Gives the kernel time to finish the picture that it is drawing.
  virtual void let_settle() = 0;

  // Called during every wait.
  virtual void keep_running() {}

  TemporaryDirectory folder_;
  Descriptor to_serial_;
  Descriptor from_serial_;  // Does not block.
  std::optional<Subprocess> process_;

 private:
  std::string serial_output_;
  TerminalEmulator terminal_;
};

}  // namespace framewalk
