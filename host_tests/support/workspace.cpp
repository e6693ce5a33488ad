#include "host_tests/support/workspace.h"

#include "tools/support/failure.h"
#include "tools/support/files.h"
#include "tools/support/source_text.h"

namespace framewalk {
namespace {

namespace fs = std::filesystem;

Words names_in(const fs::path& folder) {
  Words names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

}  // namespace

Workspace::Workspace(const Files& files) {
  for (const auto& [name, contents] : files) save(name, contents);
}

void Workspace::save(const std::string& name, std::string_view contents) const {
  fs::create_directories((folder_ / name).parent_path());
  write_file(folder_ / name, contents);
}

Words Workspace::names() const { return names_in(folder_.path()); }

Command Workspace::command(Words words) const {
  // env looks the program up in the new PATH. A background job would pass on an ignored Ctrl-C.
  words.insert(words.begin(), {"env", "--default-signal"});
  return {.arguments = std::move(words),
          .directory = folder_.path(),
          .environment = {"PATH=" + fs::absolute("build").string() + ':' + std::getenv("PATH"),
                          "TMPDIR=" + temporary_.path().string(), "LC_ALL=C.UTF-8",
                          "DISPLAY=", "WAYLAND_DISPLAY="}};
}

Outcome Workspace::shell(const std::string& script) const {
  return run_command(command({"bash", "-c", script}), command_patience);
}

Outcome Workspace::run(Words arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), "framewalk");
  return run_command(command(std::move(arguments)), command_patience, input);
}

Json Workspace::json(Words arguments, std::string_view input) const {
  const std::vector<Json> lines = json_lines(std::move(arguments), input);
  if (lines.size() != 1) throw Failure("expected one line of JSON, not " + Json(lines).dump());
  return lines.front();
}

std::vector<Json> Workspace::json_lines(Words arguments, std::string_view input) const {
  const Outcome outcome = run(std::move(arguments), input);
  if (outcome.status > 1) throw Failure(outcome.errors);
  std::vector<Json> lines;
  for (const std::string_view line : split_lines(outcome.output))
    lines.push_back(Json::parse(line));
  return lines;
}

Words Workspace::leftovers() const {
  Words found = names_in(temporary_.path());
  for (const auto& process : fs::directory_iterator("/proc")) {
    std::error_code not_ours;
    const std::string folder = fs::read_symlink(process.path() / "cwd", not_ours);
    if (folder.starts_with(temporary_.path().string())) found.push_back(process.path());
  }
  return found;
}

}  // namespace framewalk
