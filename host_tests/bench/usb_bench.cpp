// What polling USB costs a running program: the same PC, with the driver on and off.
#include "host_tests/bench/bench.h"
#include "host_tests/bench/workload.h"
#include "host_tests/support/built_program.h"
#include "host_tests/support/machines.h"

namespace framewalk {
namespace {

constexpr const char* fibonacci = R"(
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int main(void) { return fib(22) == 0; }
)";

Measurement time_to_run(const TestProgram& program, const std::string& option,
                        const std::string& fact) {
  return [=, &program] {
    Qemu pc({.boot_options = "tour=off lesson=fib " + option,
             .modules = {program.path()},
             .more_arguments = {"-device", "qemu-xhci", "-device", "usb-hub,port=1", "-device",
                                "usb-kbd,port=1.1", "-device", "usb-kbd,port=2"}});
    pc.wait_for("q quit");
    wait_for_fact(pc, fact);
    const double before = processor_seconds_of(pc.process_id());
    pc.type("c");
    pc.wait_until("the end", [&] { return pc.terminal().row(0).ends_with("exited"); });
    return processor_seconds_of(pc.process_id()) - before;
  };
}

const Benchmark usb("usb", [](Results& results) {
  const TestProgram program = TestProgram::from_text("fib.c", fibonacci);
  const auto [polled, unpolled] =
      interleaved_medians(time_to_run(program, "usb=on", "2 keyboards, 1 hub"),
                          time_to_run(program, "usb=off", "USB driver off"));
  results.compare("Step rate, polling USB : without", 1 / polled, 1 / unpolled, "runs/s",
                  at_least(0.95));
});

}  // namespace
}  // namespace framewalk
