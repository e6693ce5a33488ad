#include "host_tests/support/bochs.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "tools/support/failure.h"
#include "tools/support/files.h"

namespace framewalk {
namespace {

constexpr std::string_view configuration = R"(
display_library: term
megs: 128
cpu: model={}, ips=4000000, reset_on_triple_fault=0
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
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

}  // namespace

Bochs::Bochs(const std::filesystem::path& image, const std::string& cpu)
    : EmulatedPc(vga_grid_size) {
  from_serial_ = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (unlockpt(from_serial_.number()) != 0) throw Failure("There is no pseudo-terminal for Bochs.");
  to_serial_ = Descriptor(fcntl(from_serial_.number(), F_DUPFD_CLOEXEC, 0));
  const std::string line = ptsname(from_serial_.number());
  serial_line_ = Descriptor(open(line.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));

  create_symlink(absolute(image), folder_ / "image.iso");
  write_file(folder_ / "bochsrc", fmt::format(configuration, cpu, line));
  write_file(folder_ / "commands", "continue\n");  // Debian's Bochs starts in its debugger.
  process_.emplace(Command{.arguments = {"bochs", "-q", "-f", "bochsrc", "-rc", "commands"},
                           .output = Stream::null,
                           .directory = folder_.path(),
                           .environment = {"TERM=vt100"},
                           .package = "bochs"});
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
