// What a program meets only on the screen: real time, and int3 as a breakpoint.
#include <gmock/gmock.h>

#include "host_tests/support/built_program.h"
#include "host_tests/support/qemu.h"

namespace framewalk {
namespace {

TEST(LiveProcess, PausesAtInt3AndThenSleepsAndTellsTheDate) {
  const auto built = TestProgram::from_text("nap.c", R"(
    #include <stdio.h>
    #include <time.h>
    int main(void) {
      __asm__("int3");
      struct timespec nap = {0, 300000000}, before, after;
      clock_gettime(CLOCK_REALTIME, &before);
      nanosleep(&nap, 0);
      clock_gettime(CLOCK_REALTIME, &after);
      long slept = (after.tv_sec - before.tv_sec) * 1000 + (after.tv_nsec - before.tv_nsec) / 1000000;
      printf("day %ld, slept %s\n", after.tv_sec / 86400, slept >= 299 ? "enough" : "too little");
    })",
                                            {.word_size = WordSize::bits64});
  Qemu pc({.boot_options = "tour=off lesson=nap",
           .modules = {built.path()},
           .more_arguments = {"-rtc", "base=2031-03-01T12:00:00"}});
  pc.wait_for("step 0 ");
  pc.type("c");
  pc.wait_for("a pause after int3", [](const ScreenText& screen) {
    return screen.contains("live") && !screen.contains("step 0 ");
  });
  pc.type("c");
  pc.wait_for("exited");
  pc.type("o");
  pc.wait_for("day 22339, slept enough");  // date -u -d 2031-03-01 +%s, in days.
}

}  // namespace
}  // namespace framewalk
