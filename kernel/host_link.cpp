#include "kernel/host_link.h"

#include <atomic>

#include "kernel/clock.h"
#include "kernel/memory/allocator.h"
#include "kernel/memory/paging.h"

namespace framewalk {
namespace {

using Answer = RebuildMailbox::Answer;

// The command stops a compiler long before this.
constexpr Milliseconds time_for_answer = 15 * 60 * 1000;

constinit std::optional<Launch> launched;
constinit RebuildMailbox* mailbox = nullptr;

Answer ask_and_wait() {
  const std::atomic_ref answer(mailbox->answer);
  answer.store(Answer::none_yet);
  const uint32_t address = physical_address_of(mailbox);
  for (const uint8_t byte : bytes_of(address)) write_port<uint8_t>(rebuild_request_port, byte);
  wait_until(time_for_answer, [&] {
    nap();
    return answer.load() != Answer::none_yet;
  });
  return answer.load();
}

}  // namespace

void init_host_link(const BootInfo& boot) {
  for (const Module& module : boot.modules) {
    if (module.name.view() == launch_module_name)
      launched = Launch::read(physical_memory().view(module.range));
  }
  if (launched) mailbox = reinterpret_cast<RebuildMailbox*>(allocate_block(sizeof *mailbox).data());
}

const Launch* launch() { return launched ? &*launched : nullptr; }

Refresh ask_host_to_rebuild() {
  if (mailbox == nullptr) return {};
  switch (ask_and_wait()) {
    case Answer::unchanged: return {};
    case Answer::rebuilt:
      return {Refresh::Kind::rebuilt, {mailbox->file.data(), mailbox->size}, {}};
    case Answer::failed:
      return {Refresh::Kind::failed, {}, {mailbox->errors.data(), mailbox->size}};
    case Answer::none_yet: break;
  }
  return {
      Refresh::Kind::failed, {}, "The framewalk command did not answer. Quit, and run it again."};
}

}  // namespace framewalk
