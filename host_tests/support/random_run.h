// A recording of a CPU that does as it pleases: real instructions, with made-up results. It is a
// thousand times quicker than tracing a process, and reaches states that no sane program would.
#pragma once

#include <memory>
#include <random>

#include "lib/history/recording.h"

namespace framewalk {

class RandomRun {
 public:
  static constexpr Range stack = {0xBF80'0000, 0xC000'0000};
  static constexpr Range heap = {0x1000'0000, 0x1001'0000};

  // It executes only own code, and never ends.
  RandomRun(const Program& program, uint32_t seed, size_t history_size);

  // One instruction, now and then with something that the system did for it.
  void step();

  const Recording& recording() const { return recording_; }
  const Run& run() const { return recording_.present(); }

  // For Recording::record_step.
  Word value(Register name) const { return next_[name]; }
  Address ip() const { return next_.ip; }
  uint32_t flags() const { return next_.flags.bits(); }
  const uint8_t* memory(Address /*address*/, uint32_t /*size*/) const { return written_.data(); }

 private:
  static constexpr size_t store_size = 16 * mib;

  uint32_t below(uint64_t limit) { return static_cast<uint32_t>(random_() % limit); }
  Address any_site();
  Word any_value();
  Address next_stack_pointer(const Instruction& instruction);
  void act_as_the_system();

  std::mt19937 random_;
  std::unique_ptr<std::max_align_t[]> arena_;
  Recording recording_;
  Registers next_;
  std::array<uint8_t, 2 * max_operand_size> written_{};
};

}  // namespace framewalk
