// framewalk iso: a bootable image with the demos and the user's programs.
#include <fmt/format.h>

#include "tools/commands/commands.h"
#include "tools/commands/demos.h"
#include "tools/support/files.h"
#include "tools/support/installation.h"
#include "tools/support/subprocess.h"
#include "tools/support/temporary_directory.h"

namespace framewalk {
namespace {

constexpr std::chrono::minutes time_for_image(5);

}  // namespace

int iso_command(const BuildOptions& programs, const std::vector<std::string>& boot_options,
                const std::string& output) {
  refuse_to_overwrite(output, programs.files);
  const TemporaryDirectory folder;
  const std::string image = folder / "image";
  std::vector<std::string> words{installed_file("iso/make_image.sh"), "--options",
                                 fmt::format("{}", fmt::join(boot_options, " ")), image,
                                 installed_file("kernel.elf")};
  for (const Demo& demo : installed_demos()) {
    if (!demo.built_in) words.push_back(demo.path);
  }
  for (const std::string& file : programs.files) {
    ProgramOptions program;
    program.build = programs;
    program.build.files = {file};
    words.push_back(folder / fmt::format("program-{}.elf", words.size()));
    write_file(words.back(), obtain_program(program, output).file);
  }

  // The script's own temporary files go where an interruption removes them.
  const Outcome made = run_command({.arguments = words,
                                    .errors = Stream::output,
                                    .environment = {"TMPDIR=" + folder.path().string()}},
                                   time_for_image);
  if (made.status != 0) throw BuildFailure(made.output, "the image could not be made.");
  write_file(output, read_file(image));
  return 0;
}

}  // namespace framewalk
