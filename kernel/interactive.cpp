#include "kernel/interactive.h"

#include "kernel/catalogue.h"
#include "kernel/console.h"
#include "kernel/host_link.h"
#include "kernel/machine.h"
#include "kernel/memory/allocator.h"
#include "kernel/process/process.h"
#include "lib/session/session.h"

namespace framewalk {
namespace {

// The name of a user's program may hold spaces, so it cannot come as a boot option.
BootOptions options_to_open() {
  BootOptions options = boot_options();
  if (launch()) options.lesson = Text<64>("{}", launch()->program);
  return options;
}

class KernelEnvironment final : public Environment {
 public:
  const Catalogue& catalogue() const override { return framewalk::catalogue(); }
  uint64_t milliseconds() override { return now(); }
  MachineReport report_machine() override { return framewalk::report_machine(); }
  void quit() override { framewalk::quit(); }

  std::string_view arguments(const CatalogueEntry& program) override {
    return launch_of(program).arguments;
  }

  std::optional<Bytes> prepared_input(const CatalogueEntry& program) override {
    const std::optional<std::string_view> text = launch_of(program).input;
    if (!text) return std::nullopt;
    return Bytes(reinterpret_cast<const uint8_t*>(text->data()), text->size());
  }

  RunBounds bounds(const CatalogueEntry& program) override {
    const Launch asked = launch_of(program);
    return {asked.where, asked.hit, asked.step_limit};
  }

  Refresh refresh(const CatalogueEntry& program) override {
    return is_launched(program) ? ask_host_to_rebuild() : Refresh{};
  }

 private:
  bool is_launched(const CatalogueEntry& program) const {
    const std::optional<size_t> index =
        launch() ? catalogue().find(options_to_open().lesson) : std::nullopt;
    return index && &catalogue().entries()[*index] == &program;
  }

  Launch launch_of(const CatalogueEntry& program) const {
    return is_launched(program) ? *launch() : Launch{};
  }
};

}  // namespace

void run_interactive() {
  KernelEnvironment environment;
  const MutableBytes room = allocate_block(sizeof(Session));  // The process takes what is left.
  Session& session = *new (room.data()) Session(environment, init_process(ProcessMode::interactive),
                                                options_to_open());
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
