// From starting QEMU on an image to the first screen, against GRUB with a tiny kernel.
#include "host_tests/bench/bench.h"
#include "host_tests/support/qemu.h"

namespace framewalk {
namespace {

Measurement time_to_show(std::string_view text, const std::filesystem::path& image,
                         const std::string& board) {
  return [=] {
    std::optional<Qemu> pc;
    return seconds_taken_by([&] {
      pc.emplace(
          PcOptions{.medium = Medium::cd, .image = image, .machine = board, .memory_mib = 64});
      // The serial port is drawn last, and watching it does not disturb QEMU as reading memory
      // does.
      const auto is_shown = [&] { return pc->serial_output().find(text) != std::string::npos; };
      pc->wait_until(text, is_shown, Timeout(2));
    });
  };
}

const Benchmark boot("boot", [](Results& results) {
  const std::filesystem::path course = "build/framewalk.iso";
  const TemporaryDirectory folder;
  const TemporaryDirectory other_folder;
  const auto tiny = make_image(folder, {.kernel = "build/bench/tiny_kernel.elf"});
  const auto plain = make_image(other_folder, {});
  for (const std::string board : {"q35", "pc"}) {
    const auto [tiny_time, plain_time, course_time] = interleaved_medians(
        time_to_show("a tiny kernel", tiny, board), time_to_show("quit", plain, board),
        time_to_show("quit", course, board));
    results.compare("First screen on " + board + ", no modules : tiny kernel", plain_time,
                    tiny_time, "s", at_most(1.5));
    results.compare("First screen on " + board + ", all lessons : tiny kernel", course_time,
                    tiny_time, "s", at_most(4));
  }
  results.check("Size of the image", static_cast<double>(file_size(course)) / 1e6, "MB",
                at_most(16));
});

}  // namespace
}  // namespace framewalk
