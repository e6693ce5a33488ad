// A folder with a user's files, in which the framewalk command is run as that user would run it.
//
//   const Workspace work({{"three.c", "int main(void) { return 3; }"}});
//   EXPECT_EQ(work.json({"check", "--json", "three.c"})["exit_code"], 3);
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "tools/support/subprocess.h"
#include "tools/support/temporary_directory.h"

namespace framewalk {

using Words = std::vector<std::string>;
using Json = nlohmann::json;

constexpr Timeout command_patience = std::chrono::minutes(3);

class Workspace {
 public:
  // From names to contents.
  using Files = std::map<std::string, std::string>;
  explicit Workspace(const Files& files = {});
  explicit Workspace(std::initializer_list<Files::value_type> files) : Workspace(Files(files)) {}

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  void save(const std::string& name, std::string_view contents) const;
  Words names() const;  // Of all that is in the folder, sorted.

  // Any program, in this folder, with `framewalk` in its PATH and a TMPDIR of its own.
  Command command(Words words) const;
  Outcome shell(const std::string& script) const;

  // `arguments` follow the word framewalk.
  Outcome run(Words arguments, std::string_view input = {}) const;

  // What it prints, parsed. These throw if it exits with status 2.
  Json json(Words arguments, std::string_view input = {}) const;
  std::vector<Json> json_lines(Words arguments, std::string_view input = {}) const;

  // What the commands have left behind: temporary files, and processes that run in those.
  Words leftovers() const;

 private:
  TemporaryDirectory folder_;
  TemporaryDirectory temporary_;
};

// An address or a value, as the JSON spells them.
inline uint64_t from_hex(const Json& text) {
  return std::stoull(text.get<std::string>(), nullptr, 16);
}

}  // namespace framewalk
