// framewalk build: writes the program file.
#include "tools/commands/commands.h"
#include "tools/support/files.h"

namespace framewalk {

int build_command(const ProgramOptions& program, const std::string& output) {
  write_file(output, obtain_program(program, output).file, FileMode::executable);
  return 0;
}

}  // namespace framewalk
