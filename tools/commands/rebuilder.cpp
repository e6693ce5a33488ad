#include "tools/commands/rebuilder.h"

#include "tools/support/files.h"

namespace framewalk {
namespace {

std::optional<std::string> contents_of(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  try {
    return read_text_file(path);
  } catch (const Failure&) {
    return std::nullopt;  // The build will name the cause.
  }
}

}  // namespace

Rebuilder::Rebuilder(BuildOptions options, BuiltProgram built)
    : options_(std::move(options)), built_(std::move(built)), built_from_(look_at_inputs()) {}

Refresh Rebuilder::refresh() {
  Snapshot before = look_at_inputs();
  if (before == built_from_) return {};
  try {
    built_ = build_program(options_);
  } catch (const BuildFailure& failure) {
    return {Refresh::Kind::failed, {}, errors_ = failure.output() + failure.what()};
  } catch (const Failure& failure) {
    return {Refresh::Kind::failed, {}, errors_ = failure.what()};
  }
  // A file that was saved during the build must still count as changed.
  built_from_ = look_at_inputs();
  for (auto& [path, contents] : built_from_) {
    if (before.contains(path)) contents = before[path];
  }
  return {Refresh::Kind::rebuilt, built_.file, {}};
}

Rebuilder::Snapshot Rebuilder::look_at_inputs() const {
  Snapshot snapshot;
  for (const std::string& path : built_.inputs) snapshot[path] = contents_of(path);
  return snapshot;
}

}  // namespace framewalk
