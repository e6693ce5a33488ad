// The framewalk command: reads the arguments, and hands over to one of tools/commands.

#include <CLI/CLI.hpp>
#include <cstdio>

#include "tools/commands/build.h"
#include "tools/support/source_text.h"

namespace framewalk {
namespace {

void add_program_options(CLI::App& command, BuildOptions& options) {
  command.add_option("PROGRAM", options.files, "Source or object files, or one static executable")
      ->required();
  command
      .add_option_function<std::string>(
          "-m",
          [&](const std::string& bits) {
            options.word_size = bits == "64" ? WordSize::bits64 : WordSize::bits32;
          },
          "Word size: -m32 (default) or -m64")
      ->check(CLI::IsMember({"32", "64"}));
  command.add_option("-O", options.optimisation, "Optimisation: -O0 (default) to -O3, or -Os")
      ->check(CLI::IsMember({"0", "1", "2", "3", "s", "g"}));
  command.add_option("-I", options.include_directories, "A folder to search for included files")
      ->allow_extra_args(false);
  command.add_option("-D", options.definitions, "Define a macro")->allow_extra_args(false);
  command.add_option("--cc", options.compiler, "The compiler (default: gcc)");
  command.add_option_function<std::string>(
      "--cflags",
      [&](const std::string& flags) {
        for (const std::string_view flag : split_words(flags)) options.cflags.emplace_back(flag);
      },
      "More flags for the compiler");
}

int run(int argc, char** argv) {
  CLI::App app("Shows the call stack at work.", "framewalk");
  app.require_subcommand(1);
  BuildOptions options;
  std::string output;

  CLI::App& build =
      *app.add_subcommand("build", "Write the program file, which also runs on Linux");
  add_program_options(build, options);
  build.add_option("-o", output, "The file to write")->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : Failure::exit_status;
  }
  return build_command(options, output);
}

}  // namespace
}  // namespace framewalk

int main(int argc, char** argv) {
  try {
    return framewalk::run(argc, argv);
  } catch (const framewalk::BuildFailure& failure) {
    std::fprintf(stderr, "%sframewalk: %s\n", failure.output().c_str(), failure.what());
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "framewalk: %s\n", failure.what());
  }
  return framewalk::Failure::exit_status;
}
