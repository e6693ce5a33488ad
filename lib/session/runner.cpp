#include "lib/session/runner.h"

#include <algorithm>

namespace framewalk {
namespace {

constexpr uint32_t slice = 10'000;
constexpr uint32_t slices_of_a_short_run = 15;

}  // namespace

tl::expected<void, ProgramError> Runner::open(const CatalogueEntry& entry) {
  const auto program = &entry == rebuilt_entry_ ? Program::open(rebuilt_file_) : entry.open();
  if (!program) return tl::unexpected(program.error());

  goal_.reset();
  timeline_.reset();
  program_ = *program;
  if (auto loaded = processor_.load(*program_, environment_.arguments(entry)); !loaded)
    return loaded;

  const RunBounds bounds = environment_.bounds(entry);
  entry_ = &entry;
  unread_input_ = environment_.prepared_input(entry);
  timeline_.emplace(processor_, bounds.step_limit);

  // A rebuilt program may have lost the place that it was asked to open at.
  if (const auto place = Where::parse(*program_, bounds.opening_place)) {
    pursue(*place, bounds.opening_hit);
  } else {
    pursue(Where::at_address(program_->start()));
  }
  if (goal_->reached(timeline_->shown())) goal_.reset();
  return {};
}

void Runner::replace_file(Bytes file) {
  rebuilt_entry_ = entry_;
  rebuilt_file_ = file;
  goal_.reset();
  timeline_.reset();
}

void Runner::pursue(const Goal& goal) {
  goal_ = goal;
  goal_is_a_place_ = false;
  slices_ = 0;
}

void Runner::pursue(const Where& where, uint32_t hit) {
  pursue(Goal::until(timeline_->shown(), where, hit));
  goal_is_a_place_ = true;
}

bool Runner::can_be_interrupted() const { return slices_ >= slices_of_a_short_run; }

Runner::Progress Runner::work() {
  slices_ = std::min(slices_ + 1, slices_of_a_short_run);
  switch (timeline_->advance(*goal_, slice)) {
    case Pause::out_of_steps: return Progress::running;
    case Pause::sleeping: slices_ = slices_of_a_short_run; return Progress::sleeping;
    case Pause::wants_input:
      return give_prepared_input() ? Progress::running : Progress::wants_input;
    case Pause::reached: break;
  }
  const bool missed =
      goal_is_a_place_ && goal_->hits_left() > 0 && timeline_->shown().state().ended();
  goal_.reset();
  return missed ? Progress::missed : Progress::arrived;
}

void Runner::pause() {
  goal_.reset();
  if (timeline_->shown().next_site() != no_row) return;
  Goal own_code = Goal::step(timeline_->shown());
  timeline_->advance(own_code, slices_of_a_short_run * slice);
}

void Runner::give_input(std::string_view text) {
  processor_.give_input({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
  slices_ = 0;
}

// A line at a time, as it would have been typed.
bool Runner::give_prepared_input() {
  if (!unread_input_) return false;
  const Bytes most =
      unread_input_->first(std::min<size_t>(unread_input_->size(), Processor::max_input));
  const auto newline = std::ranges::find(most, '\n');
  const Bytes line(most.begin(), newline == most.end() ? newline : newline + 1);
  processor_.give_input(line);
  unread_input_ = unread_input_->subspan(line.size());
  return true;
}

}  // namespace framewalk
