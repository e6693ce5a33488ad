// The commands in a real terminal: framewalk run, and what the others show only there.
#include <gmock/gmock.h>

#include <csignal>

#include "host_tests/support/terminal_window.h"
#include "tools/support/files.h"
#include "tools/support/source_text.h"

namespace framewalk {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string loop = "global _start\n_start: jmp _start\n";

bool has_keys_on_row(const std::string& screen, size_t row) {
  const std::vector<std::string_view> lines = split_lines(screen);
  return row <= lines.size() && lines[row - 1].find("q quit") != std::string_view::npos;
}

TEST(RunCommand, OpensAtAPlaceWithArgumentsAndInput) {
  const Workspace work({{"my sum.c",
                         "#include <stdio.h>\n#include <stdlib.h>\n"
                         "int add(int a, int b) { return a + b; }\n"
                         "int main(int argc, char **argv) {\n"
                         "  for (int n; scanf(\"%d\", &n) == 1;) add(atoi(argv[2]), n);\n}\n"},
                        {"input", "11 22 33"}});
  TerminalWindow window(work, "framewalk run 'my sum.c' --at add --hit 2 --stdin input -- '' 77");
  EXPECT_THAT(window.wait_for("b = 22"), HasSubstr("a = 77"));
  window.press({"c"});
  window.wait_for("exited");
  window.press({"r"});
  window.wait_for("b = 22");
}

TEST(RunCommand, RestartRebuildsAChangedFileAndKeepsTheRunThroughAnError) {
  const Workspace work({{"a.asm", "%include 'value.inc'\nglobal main\nmain: mov eax, VALUE\nret\n"},
                        {"value.inc", "VALUE equ 0x1111\n"}});
  TerminalWindow window(work, "framewalk run a.asm");
  window.wait_for("q quit");
  window.press({"Space"});
  window.wait_for("EAX 00001111");

  work.save("value.inc", "VALUE equ nonesuch\n");
  window.press({"r"});
  window.wait_for("nonesuch");
  window.press({"Escape"});
  window.wait_for("EAX 00001111");

  for (const std::string value : {"2222", "3333"}) {
    work.save("value.inc", "VALUE equ 0x" + value + "\n");
    window.press({"r", "Space"});
    window.wait_for("EAX 0000" + value);
  }
}

TEST(RunCommand, FillsTheTerminalAndFollowsItsSize) {
  const Workspace work;
  TerminalWindow window(work, "framewalk run", 120, 40);
  const std::string screen =
      window.wait_until([](const auto& now) { return has_keys_on_row(now, 40); });
  EXPECT_THAT(screen, HasSubstr("cdecl"));
  window.resize(90, 30);
  window.wait_until([](const auto& now) { return has_keys_on_row(now, 30); });
}

class RunCommandEnding : public testing::TestWithParam<std::pair<std::string, int>> {};

TEST_P(RunCommandEnding, GivesTheTerminalBackAndLeavesNothing) {
  const auto& [ending, status] = GetParam();
  const Workspace work;
  TerminalWindow window(work,
                        "trap : INT; echo earlier text; before=$(stty -g);"
                        " bash -c 'echo $$ >pid; exec framewalk run'; status=$?;"
                        " [ $(stty -g) = $before ] && echo settings kept; echo status $status.");
  EXPECT_THAT(window.wait_for("q quit"), Not(HasSubstr("earlier text")));
  if (ending == "terminate") {
    kill(std::stoi(read_text_file(work / "pid")), SIGTERM);
  } else if (ending == "lose QEMU") {
    kill(std::stoi(work.leftovers().back().substr(std::strlen("/proc/"))), SIGKILL);
  } else {
    window.press({ending});
  }
  EXPECT_THAT(window.wait_for("status " + std::to_string(status) + "."),
              AllOf(HasSubstr("earlier text"), HasSubstr("settings kept")));
  EXPECT_EQ(window.property("#{cursor_flag} #{wrap_flag} #{alternate_on}"), "1 1 0");
  EXPECT_THAT(work.leftovers(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Ways, RunCommandEnding,
                         testing::Values(std::pair("q", 0), std::pair("C-c", 128 + SIGINT),
                                         std::pair("terminate", 128 + SIGTERM),
                                         std::pair("lose QEMU", 2)));

TEST(RunCommand, AWindowWithoutADesktopGetsTheCure) {
  const Outcome outcome = Workspace().run({"run", "--display", "window"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("--display terminal"));
}

TEST(CheckOnATerminal, NeverWaitsForTheKeyboardAndKeepsEscapeCodesAsText) {
  const Workspace work(
      {{"a.c", "#include <stdio.h>\nint main(void) { printf(\"\\033[2J%d\", getchar()); }\n"}});
  TerminalWindow window(work, "framewalk check a.c");
  EXPECT_THAT(window.wait_for("no findings"),
              HasSubstr("^[[2J-1\nframewalk: a exited with code 0"));
}

TEST(CheckOnATerminal, ALongRunShowsProgress) {
  const Workspace work({{"loop.asm", loop}});
  TerminalWindow window(
      work, "trap : INT; framewalk check loop.asm --max-steps 9000000000; echo stopped");
  window.wait_for(" steps of at most 9,000,000,000");
  window.press({"C-c"});
  window.wait_for("stopped");
  EXPECT_THAT(work.leftovers(), IsEmpty());
}

}  // namespace
}  // namespace framewalk
