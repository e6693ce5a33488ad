// What the history costs, and how long it takes to go anywhere in it.
#include <fmt/format.h>

#include <random>

#include "host_tests/bench/bench.h"
#include "host_tests/bench/workload.h"
#include "lib/history/replay.h"
#include "lib/view/view.h"

namespace framewalk {
namespace {

constexpr uint32_t steps = 10'000'000;

double microseconds_each(int count, const std::function<void()>& work) {
  return 1e6 / count * seconds_taken_by([&] {
           for (int done = 0; done < count; done++) work();
         });
}

// The last step of an epoch is the farthest from a checkpoint, and so the slowest to reach.
double time_to_jump(const Recording& recording, Replay& replay) {
  const History& history = recording.history();
  std::minstd_rand random;
  std::uniform_int_distribution epochs(history.oldest() + 1, history.newest());
  return microseconds_each(100, [&] { replay.seek(history.epoch(epochs(random)).first_step - 1); });
}

double time_to_draw(const Recording& recording, const Replay& replay) {
  const Viewpoint viewpoint;
  const auto catalogue = std::make_unique<Catalogue>();
  const MachineReport machine;
  const CatalogueEntry entry{};
  const Scene scene{viewpoint, *catalogue, machine, &replay.run(), &recording.present(), 0, &entry};
  std::vector<Cell> cells(vga_grid_size.cells());
  Grid grid(cells, vga_grid_size);
  return microseconds_each(100, [&] { draw_scene(grid, scene); });
}

const Benchmark history("history", [](Results& results) {
  for (const char* name : {"fib", "sort", "printf"}) {
    for (const WordSize size : {WordSize::bits32, WordSize::bits64}) {
      const std::string title =
          fmt::format("{}{}", name, size == WordSize::bits64 ? ", 64-bit" : "");
      Workload workload(name, size);
      const Recording& recording = workload.start();
      workload.record(steps);
      const auto kept =
          static_cast<double>(recording.present().step_number() - recording.oldest_step());
      results.check("History for a step, " + title,
                    static_cast<double>(recording.history().bytes_used()) / kept, "bytes",
                    at_most(24));
      results.check("Steps kept in 512 MiB, " + title, kept / 1e6, "million", at_least(10));

      const auto replay = std::make_unique<Replay>(recording);
      const auto [jump, draw] =
          interleaved_medians([&] { return time_to_jump(recording, *replay); },
                              [&] { return time_to_draw(recording, *replay); });
      results.compare("The slowest jumps, " + title + " : a redraw", jump, draw, "us",
                      at_most(100));
    }
  }
});

}  // namespace
}  // namespace framewalk
