// A replay's size and the time to export it must follow what changes, and not the stack's depth.
#include <fmt/format.h>

#include "host_tests/bench/bench.h"
#include "host_tests/support/workspace.h"

namespace framewalk {
namespace {

// Both make the same 10,000 calls, in about 150,000 steps.
constexpr const char* recursion = R"(
int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
int main(void) { for (int round = 0; round < 10000 / DEPTH; round++) down(DEPTH - 1); }
)";

const Benchmark replay("export", [](Results& results) {
  const Workspace work({{"down.c", recursion}});
  const auto time_to_export = [&](int depth) {
    return [&work, depth] {
      return seconds_taken_by([&] {
        work.run({"export", "down.c", fmt::format("-DDEPTH={}", depth), "-o",
                  fmt::format("{}.html", depth)});
      });
    };
  };
  const auto [shallow, deep] = interleaved_medians(time_to_export(10), time_to_export(10'000));
  const auto megabytes = [&](const char* name) {
    return static_cast<double>(file_size(work / name)) / 1e6;
  };
  results.compare("Export, 10,000 frames deep : 10 deep", deep, shallow, "s", at_most(2));
  results.compare("Replay page, 10,000 frames deep : 10 deep", megabytes("10000.html"),
                  megabytes("10.html"), "MB", at_most(4));
});

}  // namespace
}  // namespace framewalk
