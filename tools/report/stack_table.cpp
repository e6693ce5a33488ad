#include "tools/report/stack_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <vector>

#include "lib/frames/chain.h"
#include "lib/screen/glyphs.h"
#include "tools/report/slots.h"
#include "tools/report/words.h"

namespace framewalk {
namespace {

// Frames and runs of like slots are shown whole up to `most`, and otherwise only at their ends.
struct Folding {
  uint32_t most;
  uint32_t kept_at_each_end;
};
constexpr Folding frame_folding{24, 6};
constexpr Folding slot_folding{32, 8};
constexpr Folding library_folding{1, 0};

struct Row {
  Address address = 0;  // For a heading or a fold, the last byte of what follows it.
  std::optional<Slot> slot;
  std::string heading;
  std::string fold;
};

class Rows {
 public:
  explicit Rows(const Run& run) : run_(run) {}

  void add_slots(Range memory) {
    for_each_slot(run_, memory, [this](const Slot& slot) { add(slot); });
    end_like_slots();
  }

  void add_fold(Address above, std::string text) {
    rows_.push_back({above - 1, {}, {}, std::move(text)});
  }

  const std::vector<Row>& all() const { return rows_; }

 private:
  std::string heading_of(const Slot& slot) const {
    const Abi& abi = run_.abi();
    if (slot.in_red_zone) return fmt::format("below {}: the red zone", abi.sp_name());
    if (slot.role == Role::dead) return fmt::format("below {}: dead", abi.sp_name());
    const Frame frame = frame_at(run_, slot.depth);
    const std::string name(run_.program().function_name(frame.function));
    return frame.own() ? name + ", at " + place_of(run_.program(), frame.site) : name;
  }

  bool same_region(const Slot& one, const Slot& other) const {
    return one.depth == other.depth && one.in_red_zone == other.in_red_zone &&
           (one.in_red_zone || (one.role == Role::dead) == (other.role == Role::dead));
  }

  // What the library keeps for itself is no part of the lesson.
  bool is_librarys_own(const Slot& slot) const {
    const bool links_frames =
        slot.role == Role::return_address || slot.role == Role::saved_frame_pointer;
    const bool is_named_argument = slot.role == Role::argument && !slot.name.empty();
    const Frame frame = frame_at(run_, slot.depth);
    return !frame.own() && !frame.innermost && slot.depth > outermost_own_depth_ && !links_frames &&
           !is_named_argument;
  }

  void add(const Slot& slot) {
    const bool new_region = !previous_ || !same_region(*previous_, slot);
    const bool in_library = is_librarys_own(slot);
    if (new_region || in_library != in_library_ ||
        (!in_library &&
         (previous_->role != slot.role || previous_->name.view() != slot.name.view()))) {
      end_like_slots();
    }
    if (new_region) rows_.push_back({slot.range().high - 1, {}, heading_of(slot), {}});
    previous_ = slot;
    in_library_ = in_library;
    if (++like_count_ <= folding().kept_at_each_end)
      return rows_.push_back({slot.address, slot, {}, {}});
    waiting_.push_back(slot);
    if (waiting_.size() > folding().most) waiting_.pop_front();
  }

  const Folding& folding() const { return in_library_ ? library_folding : slot_folding; }

  void end_like_slots() {
    if (const auto [most, kept] = folding(); like_count_ > most) {
      const Slot& last = *(waiting_.end() - kept - 1);
      const std::string owner(in_library_ ? "the library" : last.name.view());
      add_fold(last.range().high,
               counted(like_count_ - 2 * kept, in_library_ ? "slot" : "more slot") +
                   (owner.empty() ? "" : " of " + owner));
      waiting_.erase(waiting_.begin(), waiting_.end() - kept);
    }
    for (const Slot& slot : waiting_) rows_.push_back({slot.address, slot, {}, {}});
    waiting_.clear();
    like_count_ = 0;
  }

  const Run& run_;
  uint32_t outermost_own_depth_ = outermost_own_frame(run_).depth;
  std::vector<Row> rows_;
  std::optional<Slot> previous_;
  bool in_library_ = false;
  uint32_t like_count_ = 0;
  std::deque<Slot> waiting_;  // The latest like slots, until we know how many there are.
};

std::vector<Row> rows_of(const Run& run) {
  Range memory = dumped_memory(run);
  const uint32_t outermost = outermost_own_frame(run).depth;
  const uint32_t frame_count = run.state().depth - outermost + 1;
  Rows rows(run);
  if (frame_count > frame_folding.most) {
    const uint32_t kept = frame_folding.kept_at_each_end;
    rows.add_slots({frame_at(run, outermost + kept - 1).memory.low, memory.high});
    memory.high = frame_at(run, run.state().depth - kept + 1).memory.high;
    rows.add_fold(memory.high, counted(frame_count - 2 * kept, "more frame"));
  }
  rows.add_slots(memory);
  return rows.all();
}

// The chain only ascends, so one column has room for all its arrows.
class Arrows {
 public:
  explicit Arrows(const Run& run) {
    for (Chain chain(run, UINT32_MAX); chain.next();) links_.insert(chain.link().address);
  }

  std::string_view at(const Row& row) const {
    if (links_.size() < 2 || row.address < *links_.begin() || row.address > *links_.rbegin()) {
      return "  ";
    }
    if (!row.slot || !links_.contains(row.address)) return "│ ";
    if (row.address == *links_.begin()) return "└─";
    return row.address == *links_.rbegin() ? "┌►" : "├►";
  }

 private:
  std::set<Address> links_;
};

std::string pointers_at(const Run& run, const Row& row) {
  std::string names;
  for (const Register name : {Register::bp, Register::sp}) {
    if (row.slot && row.slot->range().contains(run.registers()[name])) {
      names += fmt::format("{} ", run.abi().name_of(name));
    }
  }
  return names.empty() ? names : names + "►";
}

std::string describe_writer(const Program& program, const std::optional<Writer>& writer) {
  if (!writer) return {};
  constexpr std::array<std::string_view, 3> authors{"", " (library)", " (system)"};
  return fmt::format("{}, step {}{}", place_of(program, writer->site), writer->step,
                     authors[static_cast<size_t>(writer->author)]);
}

}  // namespace

std::string stack_table(const Run& run) {
  const std::vector<Row> rows = rows_of(run);
  const Arrows arrows(run);
  const uint32_t digits = 2 * run.abi().word_size;
  int margin = 0;
  int offset_width = width_of("offset");
  int label_width = width_of("what it is");
  for (const Row& row : rows) {
    if (!row.slot) continue;
    margin = std::max(margin, width_of(pointers_at(run, row)));
    offset_width = std::max(offset_width, width_of(row.slot->offset));
    label_width = std::max(label_width, width_of(row.slot->label));
  }

  const auto columns = [&](std::string_view address, std::string_view value,
                           std::string_view offset, std::string_view label,
                           std::string_view writer) {
    return fmt::format("{:{}}  {:>{}}  {:{}}  {:{}}  {}", address, digits, value, digits, offset,
                       offset_width, label, label_width, writer);
  };
  const std::string titles = columns("address", "value", "offset", "what it is", "written by");
  std::string table = fmt::format("{:{}}    {}\n", "", margin, titles);
  for (const Row& row : rows) {
    table += fmt::format("{:>{}} {} ", pointers_at(run, row), margin, arrows.at(row));
    if (const std::optional<Slot>& slot = row.slot) {
      table += columns(fmt::format("{:0{}X}", slot->address, digits),
                       fmt::format("{:0{}X}", slot->value, 2 * slot->size), slot->offset,
                       slot->label, describe_writer(run.program(), slot->writer));
    } else if (row.fold.empty()) {
      table += fmt::format("{:─<{}}", "── " + row.heading + " ", titles.size());
    } else {
      table += "… " + row.fold + " …";
    }
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

}  // namespace framewalk
