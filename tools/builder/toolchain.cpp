#include "tools/builder/toolchain.h"

#include "tools/builder/settings.h"
#include "tools/support/subprocess.h"

namespace framewalk {
namespace {

constexpr std::chrono::minutes patience(2);

std::string package_of(const std::string& program) {
  if (program == "gcc" || program == "g++") return "g++-multilib";
  if (program == "clang" || program == "clang++") return "clang";
  return program == "nasm" ? "nasm" : "";
}

}  // namespace

std::string Toolchain::bits() const {
  return bits_of(options_.word_size.value_or(WordSize::bits32));
}

bool Toolchain::run(const Arguments& arguments) {
  // The compiler's own temporary files go where ours do, and so go away with them.
  // The cures look for its messages in English, and a cache would answer with the line
  // information of an equal file elsewhere.
  const Outcome outcome = run_command(
      {.arguments = arguments,
       .errors = Stream::output,
       .environment = {"TMPDIR=" + folder_.path().string(), "LANGUAGE=en", "CCACHE_DISABLE=1"},
       .package = package_of(arguments.front())},
      patience);
  output_ += outcome.output;
  return outcome.status == 0;
}

}  // namespace framewalk
