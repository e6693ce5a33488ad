#include "tools/support/installation.h"

#include "tools/support/failure.h"

namespace framewalk {

std::filesystem::path installation_directory() {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return folder.filename() == "bin" ? folder.parent_path() / "lib/framewalk" : folder;
}

std::filesystem::path installed_file(const std::filesystem::path& name) {
  auto path = installation_directory() / name;
  if (!std::filesystem::exists(path)) {
    throw Failure(path.string() + " is missing. Run make, or install framewalk again.");
  }
  return path;
}

}  // namespace framewalk
