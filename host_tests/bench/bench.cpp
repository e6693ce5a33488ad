// Usage: benchmarks WORD ROUNDS. The exit status is 1 if a target was missed.
#include "host_tests/bench/bench.h"

#include <fmt/format.h>

#include <chrono>
#include <map>

#include "lib/base/numbers.h"

namespace framewalk {
namespace {

uint64_t rounds = 0;

std::map<std::string, Benchmark::Function>& benchmarks() {
  static std::map<std::string, Benchmark::Function> all;
  return all;
}

std::string figure(double value, const std::string& unit) {
  return value >= 1000 ? fmt::format("{:.0f} {}", value, unit)
                       : fmt::format("{:.3g} {}", value, unit);
}

std::string words_for(Target target) {
  return fmt::format("{} {}", target.kind == Target::Kind::at_most ? "<=" : ">=", target.limit);
}

std::string verdict(double value, Target target) {
  const bool met =
      target.kind == Target::Kind::at_most ? value <= target.limit : value >= target.limit;
  return met ? "met" : "MISSED";
}

int run_benchmarks(std::string_view word) {
  Results results;
  std::string passed_over;
  bool has_run = false;
  for (const auto& [name, run] : benchmarks()) {
    if (name.find(word) == std::string::npos) {
      passed_over += ' ' + name;
      continue;
    }
    has_run = true;
    fmt::print(stderr, "Measuring {}\n", name);
    try {
      run(results);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
      results.add_failure(name);
    }
  }
  if (!has_run) {
    fmt::print(stderr, "No benchmark's name contains '{}'. There are:{}\n", word, passed_over);
    return 2;
  }
  fmt::print("\n{}", results.table());
  return results.all_met() ? 0 : 1;
}

}  // namespace

double seconds_taken_by(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> medians_in_turn(std::span<const Measurement> measurements,
                                    uint64_t samples_a_round) {
  const uint64_t count = rounds * samples_a_round;
  std::vector<std::vector<double>> samples(measurements.size());
  for (uint64_t turn = 0; turn < count; turn++) {
    for (size_t which = 0; which < measurements.size(); which++) {
      samples[which].push_back(measurements[which]());
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& figures : samples) {
    std::ranges::sort(figures);
    medians.push_back((figures[(count - 1) / 2] + figures[count / 2]) / 2);
  }
  return medians;
}

void Results::compare(const std::string& what, double measured, double baseline,
                      const std::string& unit, Target target) {
  const double ratio = measured / baseline;
  rows_.push_back({what, figure(measured, unit), figure(baseline, unit),
                   fmt::format("{:.2f}", ratio), words_for(target), verdict(ratio, target)});
}

void Results::check(const std::string& what, double measured, const std::string& unit,
                    Target target) {
  rows_.push_back(
      {what, figure(measured, unit), "", "", words_for(target), verdict(measured, target)});
}

void Results::add_failure(const std::string& what) {
  rows_.push_back({what, "", "", "", "", "FAILED"});
}

bool Results::all_met() const {
  return std::ranges::all_of(rows_, [](const Row& row) { return row.back() == "met"; });
}

std::string Results::table() const {
  std::vector<Row> rows = rows_;
  rows.insert(rows.begin(), {"What", "Measured", "Against", "Ratio", "Target", "Result"});
  std::array<size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (size_t at = 0; at < row.size(); at++) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (size_t at = 1; at < row.size(); at++) text += fmt::format("  {:>{}}", row[at], widths[at]);
    text += '\n';
  }
  return text;
}

Benchmark::Benchmark(const char* name, Function run) { benchmarks().emplace(name, run); }

}  // namespace framewalk

int main(int count, char** arguments) {
  using namespace framewalk;
  rounds = count == 3 ? parse_decimal(arguments[2]).value_or(0) : 0;
  if (rounds > 0) return run_benchmarks(arguments[1]);
  fmt::print(stderr, "Usage: make bench [ONLY=WORD] [ROUNDS=N], where N is at least 1\n");
  return 2;
}
