// Programs for tests, built as `framewalk build` builds them.
//
//   const TestProgram built = TestProgram::from_text("sum.c", "int main(void) { return 3; }");
//   EXPECT_EQ(built.run_on_linux().status, 3);
#pragma once

#include <map>
#include <memory>

#include "lib/program/program.h"
#include "tools/builder/builder.h"
#include "tools/support/subprocess.h"
#include "tools/support/temporary_directory.h"

namespace framewalk {

class TestProgram {
 public:
  // Each throws a Failure if the program does not build.
  explicit TestProgram(const BuildOptions& options);
  static TestProgram from_text(const std::string& file_name, const std::string& text,
                               const BuildOptions& options = {});

  // From names to contents. All are saved, and all but .h and .inc files are built.
  static TestProgram from_texts(const std::map<std::string, std::string>& texts,
                                BuildOptions options = {});

  const Program& program() const { return program_; }
  const Program* operator->() const { return &program_; }
  Bytes bytes() const { return built_.file; }
  const std::string& warnings() const { return built_.warnings; }
  std::filesystem::path path() const { return *folder_ / "program"; }  // The program file.

  // Throws if there is none.
  const Function& function(std::string_view name) const;
  std::span<const Site> sites_of(std::string_view function_name) const;

  Outcome run_on_linux(std::string_view input = {}, std::vector<std::string> arguments = {}) const;

 private:
  TestProgram(const BuildOptions& options, std::unique_ptr<TemporaryDirectory> folder);

  std::unique_ptr<TemporaryDirectory> folder_;
  BuiltProgram built_;
  Program program_;
};

}  // namespace framewalk
