#include "tools/commands/build.h"

#include <cstdio>

#include "tools/support/files.h"

namespace framewalk {

int build_command(const BuildOptions& options, const std::filesystem::path& output) {
  refuse_to_overwrite(output, options.files);
  const BuiltProgram built = build_program(options);
  std::fputs(built.warnings.c_str(), stderr);
  write_file(output, built.file, FileMode::executable);
  return 0;
}

}  // namespace framewalk
