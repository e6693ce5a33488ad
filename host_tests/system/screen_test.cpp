// The real image in QEMU: keys go in by the keyboard, and the screen is read from VGA memory.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>
#include <thread>

#include "host_tests/support/machines.h"
#include "host_tests/support/test_session.h"
#include "tools/support/source_text.h"

namespace framewalk {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Linux puts the stack elsewhere, so ESP and EBP are compared as distances from the first ESP.
struct Position {
  uint64_t ip;
  int64_t sp;
  std::optional<int64_t> bp;  // Nothing while it is null.

  static Position of(uint64_t ip, uint64_t sp, uint64_t bp, uint64_t first_sp) {
    const auto distance = [&](uint64_t to) { return static_cast<int64_t>(to - first_sp); };
    return {ip, distance(sp), bp == 0 ? std::nullopt : std::optional(distance(bp))};
  }
  bool operator==(const Position&) const = default;
};

void PrintTo(const Position& at, std::ostream* out) {
  *out << fmt::format("EIP {:X} ESP {} EBP {}", at.ip, at.sp, at.bp ? std::to_string(*at.bp) : "0");
}

// At each instruction of own code, from where the screen opens to the exit.
std::vector<Position> positions_by_gdb(const std::string& demo) {
  const TestProgram built({.files = {"build/demos/" + demo + ".elf"}});
  const Outcome gdb = run_command(
      {.arguments = {"gdb", "-batch", "-nx", "-ex", fmt::format("break *{}", built->start()), "-x",
                     "host_tests/system/step_to_exit.gdb", built.path()},
       .environment = {"DEBUGINFOD_URLS="}},
      boot_test_patience);
  std::vector<Position> positions;
  uint64_t first_sp = 0;
  for (const std::string_view line : split_lines(gdb.output)) {
    std::istringstream words{std::string(line)};
    std::string tag;
    uint64_t ip = 0, sp = 0, bp = 0;
    if (!(words >> tag >> ip >> sp >> bp) || tag != "position") continue;
    if (positions.empty()) first_sp = sp;
    if (built->site_at(ip) != no_row) positions.push_back(Position::of(ip, sp, bp, first_sp));
  }
  return positions;
}

ScreenText after(Qemu& pc, std::string_view key) {
  const ScreenText before = pc.screen();
  pc.press(key);
  return pc.wait_for_change(before);
}

std::vector<Position> positions_on_screen(Qemu& pc, size_t most) {
  std::vector<Position> positions;
  const uint64_t first_sp = register_on(pc.screen(), "ESP");
  for (ScreenText screen = pc.screen(); !screen.contains("│ exited") && positions.size() < most;
       screen = after(pc, "spc")) {
    const uint64_t sp = register_on(screen, "ESP");
    EXPECT_THAT(row_with(screen, "ESP►"), HasSubstr(fmt::format("{:08X}", sp))) << screen;
    positions.push_back(
        Position::of(register_on(screen, "EIP"), sp, register_on(screen, "EBP"), first_sp));
  }
  return positions;
}

class ImageOnScreen : public testing::TestWithParam<Medium> {};

TEST_P(ImageOnScreen, EspAndEbpMoveAsUnderGdbAtEveryStepOfTheBaseDemos) {
  Qemu pc({.medium = GetParam()});
  EXPECT_THAT(pc.wait_for("step 0 ").row(0), HasSubstr("cdecl"));
  for (const std::string demo : {"push-pop", "cdecl", "frame-chain", "locals", "recursion"}) {
    open_lesson(pc, demo);
    const std::vector<Position> expected = positions_by_gdb(demo);
    ASSERT_GT(expected.size(), 5U) << demo;
    EXPECT_EQ(positions_on_screen(pc, expected.size() + 1), expected) << demo;
  }
}

INSTANTIATE_TEST_SUITE_P(Media, ImageOnScreen, testing::Values(Medium::cd, Medium::usb_stick),
                         [](const auto& medium) {
                           return medium.param == Medium::cd ? "Cd" : "UsbStick";
                         });

TEST(OnScreen, SteppingBackShowsEachStepAsItWasLive) {
  Qemu pc({.boot_options = "lesson=recursion tour=off"});
  std::vector<ScreenText> live = {pc.wait_for("step 0 ")};
  for (int step = 0; step < 25; step++) live.push_back(after(pc, "spc"));
  for (size_t step = live.size() - 1; step-- > 0;) {
    const ScreenText past = after(pc, "b");
    EXPECT_THAT(past.row(0), HasSubstr(fmt::format("step {} of 25 │ past", step)));
    ASSERT_TRUE(panes_of(past) == panes_of(live[step])) << past << live[step];
  }
  EXPECT_EQ(after(pc, "end"), live.back());
}

TEST(OnScreen, AnEndlessLoopIsRedrawnCanBePausedAndOutlastsItsHistory) {
  const auto built =
      TestProgram::from_text("spin.c", R"(int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
int main(void) { for (;;) depth(3); })");
  Qemu pc({.boot_options = "lesson=spin tour=off", .modules = {built.path()}, .memory_mib = 32});
  pc.wait_for("step 0 ");
  pc.press("c");
  pc.wait_until("history to be dropped", [&] { return pc.screen().contains("history from"); });
  pc.press("x");
  const ScreenText paused = pc.wait_for("│ live");
  pc.wait_until("the CPU to halt", [&] { return pc.is_halted(); });
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  EXPECT_EQ(pc.screen(), paused);

  EXPECT_THAT(after(pc, "home").text(),
              AllOf(HasSubstr("│ past"), HasSubstr("0 is gone"), HasSubstr("main ← _start")));
  EXPECT_EQ(after(pc, "end"), paused);
}

TEST(OnScreen, ScanfIsShownAtItsCallAndReadsWhatIsTyped) {
  const auto built = TestProgram::from_text("twice.c", R"(#include <stdio.h>
int main(void) {
  int number;
  printf("Number? ");
  scanf("%d", &number);
  return 2 * number;
})");
  Qemu pc({.boot_options = "lesson=twice tour=off", .modules = {built.path()}});
  pc.wait_for("step 0 ");
  pc.type("c");
  EXPECT_THAT(pc.wait_for("reading input").text(),
              AllOf(HasSubstr("► call scanf"), HasSubstr("│Number?")));
  pc.type("21\r");
  EXPECT_THAT(pc.wait_for("exited with code").text(),
              AllOf(HasSubstr("code 42"), HasSubstr("│Number? 21")));
}

TEST(OnScreen, TheTourPlaysUntilAKeyComes) {
  Qemu pc({.boot_options = "lesson=push-pop tour=on"});
  pc.wait_for("playing itself");
  pc.press("q");
  EXPECT_THAT(pc.wait_for("q quit").row(0), HasSubstr("push-pop"));
  pc.press("q");
  EXPECT_EQ(pc.wait_for_exit(), "guest-shutdown");
}

}  // namespace
}  // namespace framewalk
