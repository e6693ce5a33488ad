// What polling USB costs a running program: the same PC, with the driver on and off.
#include "host_tests/bench/bench.h"
#include "host_tests/support/built_program.h"
#include "host_tests/support/machines.h"

namespace framewalk {
namespace {

constexpr const char* fibonacci = R"(
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int main(void) { return fib(22) == 0; }
)";

PcOptions pc_with(const TestProgram& program, const std::string& option) {
  return {.boot_options = "tour=off lesson=fib " + option,
          .modules = {program.path()},
          .more_arguments = {"-device", "qemu-xhci", "-device", "usb-hub,port=1", "-device",
                             "usb-kbd,port=1.1", "-device", "usb-kbd,port=2"}};
}

// By the wall clock: processor time would add the threads in which QEMU plays the keyboards.
Measurement runs_a_second(Qemu& pc, const std::string& fact) {
  pc.wait_for("q quit");
  wait_for_fact(pc, fact);
  const auto press_and_wait = [&pc](const char* key, const char* state) {
    pc.type(key);
    pc.wait_until(state, [&] { return pc.terminal().row(0).ends_with(state); });
  };
  return [=] {
    const double seconds = seconds_taken_by([&] { press_and_wait("c", "exited"); });
    press_and_wait("r", "live");
    return 1 / seconds;
  };
}

const Benchmark usb("usb", [](Results& results) {
  constexpr int samples_a_round = 8;  // One sample varies by more than the target allows.
  const TestProgram program = TestProgram::from_text("fib.c", fibonacci);
  Qemu with(pc_with(program, "usb=on"));
  Qemu without(pc_with(program, "usb=off"));
  const std::vector<double> rates =
      medians_in_turn(std::array{runs_a_second(with, "2 keyboards, 1 hub"),
                                 runs_a_second(without, "USB driver off")},
                      samples_a_round);
  results.compare("Step rate, polling USB : without", rates[0], rates[1], "runs/s", at_least(0.95));
});

}  // namespace
}  // namespace framewalk
