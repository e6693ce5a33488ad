#include "kernel/interactive.h"

#include "kernel/catalogue.h"
#include "kernel/console.h"
#include "kernel/machine.h"
#include "kernel/memory/allocator.h"
#include "kernel/process/process.h"
#include "lib/session/session.h"

namespace framewalk {
namespace {

class KernelEnvironment final : public Environment {
 public:
  const Catalogue& catalogue() const override { return framewalk::catalogue(); }
  uint64_t milliseconds() override { return now(); }
  MachineReport report_machine() override { return framewalk::report_machine(); }
  void quit() override { framewalk::quit(); }
};

}  // namespace

void run_interactive() {
  KernelEnvironment environment;
  const MutableBytes room = allocate_block(sizeof(Session));  // The process takes what is left.
  Session& session = *new (room.data()) Session(environment, init_process(ProcessMode::interactive),
                                                boot_options());
  while (true) {
    session.work();
    if (session.draw(screen())) present();
    if (!session.wants_keys()) continue;
    if (const std::optional<Key> key = wait_for_key(session.next_work().value_or(never))) {
      session.press(*key);
    }
  }
}

}  // namespace framewalk
