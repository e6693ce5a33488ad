// A QEMU with no screen, whose kernel serves the requests in its mailbox.
#pragma once

#include "lib/headless/mailbox.h"
#include "tools/machine/guest_memory.h"
#include "tools/machine/qemu.h"

namespace framewalk {

// Every member throws a Failure if QEMU is missing, ends or hangs, or if the kernel panics.
class HeadlessMachine {
 public:
  // Returns when the kernel waits for its first request.
  explicit HeadlessMachine(const QemuOptions& options);

  Mailbox& mailbox() { return *mailbox_; }
  const GuestMemory& memory() const { return memory_; }
  pid_t qemu_id() const { return qemu_.id(); }

  // Posts the request, with what else the mailbox holds, and waits until it has been served.
  void ask(Mailbox::Request request);

  // Loads the last module, with these arguments after argv[0].
  void load(const std::vector<std::string>& arguments);

 private:
  // Returns what the kernel said before it.
  std::string wait_for_bell();

  GuestMemory memory_;
  TemporaryDirectory folder_;
  Subprocess qemu_;
  Mailbox* mailbox_ = nullptr;
};

}  // namespace framewalk
