#include "host_tests/support/bochs.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <termios.h>

#include "tools/support/failure.h"
#include "tools/support/files.h"

namespace framewalk {
namespace {

constexpr std::string_view bios_rom = "file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot";
constexpr std::string_view uefi_rom = "file=/usr/share/ovmf/OVMF.fd, address=0xffe00000";

constexpr std::string_view configuration = R"(
display_library: term
megs: 128
cpu: model={}, ips=4000000, reset_on_triple_fault=0
romimage: {}
vgaromimage: file=/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=image.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=term, dev={}
plugin_ctrl: speaker=0
sound: driver=dummy
log: log
panic: action=fatal
error: action=ignore
info: action=ignore
)";

Descriptor open_raw_terminal(const std::string& path) {
  Descriptor terminal(open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  termios modes{};
  cfmakeraw(&modes);
  tcsetattr(terminal.number(), TCSANOW, &modes);
  return terminal;
}

}  // namespace

Bochs::Bochs(const std::filesystem::path& image, const BochsOptions& options)
    : EmulatedPc(vga_grid_size) {
  from_serial_ = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (unlockpt(from_serial_.number()) != 0) throw Failure("There is no pseudo-terminal for Bochs.");
  to_serial_ = Descriptor(fcntl(from_serial_.number(), F_DUPFD_CLOEXEC, 0));
  const std::string line = ptsname(from_serial_.number());
  serial_line_ = open_raw_terminal(line);

  create_symlink(absolute(image), folder_ / "image.iso");
  write_file(folder_ / "bochsrc",
             fmt::format(configuration, options.cpu, options.has_uefi ? uefi_rom : bios_rom, line));
  process_.emplace(Command{.arguments = {"bochs", "-q", "-f", "bochsrc"},
                           .input = Stream::pipe,
                           .errors = Stream::output,
                           .directory = folder_.path(),
                           .environment = {"TERM=vt100"},
                           .package = "bochs"});
  open_display();
  process_->write("continue\n", boot_test_patience);  // Debian's Bochs starts in its debugger.
}

// Bochs draws VGA text on a pseudo-terminal of its own, and stops when nobody reads that.
void Bochs::open_display() {
  const std::string announcement = "connected to screen \"";
  std::string said;
  size_t start = std::string::npos;
  wait_until("Bochs to name its screen", [&] {
    said += process_->read(Timeout(10)).value_or("");
    start = said.find(announcement);
    return start != std::string::npos && said.find('\n', start) != std::string::npos;
  });
  start += announcement.size();
  const std::string path = said.substr(start, said.find('"', start) - start);
  display_ = open_raw_terminal(path);
}

void Bochs::keep_running() {
  std::array<char, 4 * kib> discarded;
  while (read(display_.number(), discarded.data(), discarded.size()) > 0) {
  }
}

// Bochs cannot be asked whether the CPU is halted, so this waits for the line to fall silent.
void Bochs::let_settle() {
  for (int attempt = 0; attempt < 100; attempt++) {
    const size_t before = serial_output().size();
    process_->wait(Timeout(20));
    if (serial_output().size() == before) return;
  }
}

}  // namespace framewalk
