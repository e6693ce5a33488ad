#include "tools/machine/kernel_link.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstring>

#include "tools/support/failure.h"
#include "tools/support/files.h"

namespace framewalk {
namespace {

Failure link_failure() {
  return Failure(fmt::format("cannot talk to QEMU: {}", std::strerror(errno)));
}

}  // namespace

KernelLink::KernelLink(const Launch& launch, QemuOptions& options, const TemporaryDirectory& folder)
    : memory_(memfd_create("framewalk", MFD_CLOEXEC)),
      requests_(
          open((folder / "requests").c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (!memory_.is_open() || !requests_.is_open()) throw link_failure();
  module_ = as_text(bytes_of(launch.header()));
  for (const std::string_view text : launch.texts()) module_ += text;
  options.modules.push_back({std::string(launch_module_name), as_bytes(module_)});
  options.extra_arguments.insert(
      options.extra_arguments.end(),
      {"-debugcon", "file:requests", "-machine", "memory-backend=ram", "-object",
       fmt::format("memory-backend-file,id=ram,share=on,size={}M,mem-path=/proc/{}/fd/{}",
                   options.memory_mib, getpid(), memory_.number())});
}

bool KernelLink::wants_rebuild() {
  for (char byte = 0;
       request_.size() < sizeof mailbox_ && read(requests_.number(), &byte, 1) == 1;) {
    request_ += byte;
  }
  if (request_.size() < sizeof mailbox_) return false;
  mailbox_ = load<uint32_t>(as_bytes(request_).data());
  request_.clear();
  return true;
}

void KernelLink::answer(const Refresh& refresh) {
  using enum RebuildMailbox::Answer;
  const bool is_rebuilt = refresh.kind == Refresh::Kind::rebuilt;
  const Bytes contents =
      is_rebuilt ? refresh.file : as_bytes(refresh.errors.substr(0, sizeof RebuildMailbox::errors));
  write_to_mailbox(is_rebuilt ? offsetof(RebuildMailbox, file) : offsetof(RebuildMailbox, errors),
                   contents);
  write_to_mailbox(offsetof(RebuildMailbox, size),
                   bytes_of(static_cast<uint32_t>(contents.size())));
  const auto verdict = is_rebuilt                              ? rebuilt
                       : refresh.kind == Refresh::Kind::failed ? failed
                                                               : unchanged;
  write_to_mailbox(offsetof(RebuildMailbox, answer), bytes_of(verdict));
}

void KernelLink::write_to_mailbox(size_t offset, Bytes bytes) {
  const auto address = static_cast<off_t>(mailbox_ + offset);
  if (pwrite(memory_.number(), bytes.data(), bytes.size(), address) != std::ssize(bytes))
    throw link_failure();
}

}  // namespace framewalk
