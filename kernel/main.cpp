// The kernel's start, in the order in which things happen. boot/entry.asm calls it.
#include "kernel/catalogue.h"
#include "kernel/console.h"
#include "kernel/cpu/features.h"
#include "kernel/cpu/gdt.h"
#include "kernel/cpu/traps.h"
#include "kernel/devices/power.h"
#include "kernel/headless.h"
#include "kernel/machine.h"
#include "kernel/memory/allocator.h"
#include "kernel/memory/paging.h"
#include "kernel/panic.h"
#include "lib/screen/glyphs.h"

namespace framewalk {
namespace {

[[noreturn]] void run_interactive() {
  for (Key key = Key::space;; key = *wait_for_key()) {
    if (key == key_of('q')) quit();
    const MachineReport report = report_machine();
    const MachineReport::Fact last_key("key {}", static_cast<int>(key));
    screen().clear();
    int y = 0;
    for (const auto& fact : {report.firmware, report.processor, report.memory, report.display,
                             report.keyboards, report.clock, report.options, last_key}) {
      put_text(screen(), {0, y++, screen().columns(), 1}, fact, Colour::white);
    }
    present();
  }
}

}  // namespace

extern "C" [[noreturn]] void kernel_main(uint32_t multiboot_information) {
  init_tasks();
  init_traps();
  init_cpu();
  init_paging();
  init_boot_info(multiboot_information);
  const BootInfo& boot = boot_info();
  const BootOptions& options = boot_options();

  init_console(boot, options);  // From here on, a panic can be seen.
  init_allocator(boot);
  const Acpi acpi = options.acpi == Switch::off ? Acpi{} : read_acpi(physical_memory(), boot);
  init_power(acpi);
  init_clock(options, acpi);
  init_keyboards(options);
  init_catalogue(boot);
  crash_on_request(options.crash);
  if (options.headless == Switch::on) run_headless();
  run_interactive();
}

}  // namespace framewalk
