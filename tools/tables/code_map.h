// Every instruction of an executable, decoded once.
#pragma once

#include <map>

#include "lib/program/instruction.h"
#include "tools/tables/elf_file.h"

namespace framewalk {

struct PlacedInstruction {
  Address address = 0;
  Address target = 0;   // Of a direct call, jump or branch; otherwise 0.
  uint32_t record = 0;  // Equal instructions have equal numbers.
};

using Instructions = std::span<const PlacedInstruction>;

class CodeMap {
 public:
  // Decodes in sequence, starting afresh at each symbol and each of the `known_starts`, and then
  // from every branch target that this has not reached: glibc jumps over `lock` prefixes.
  CodeMap(const ElfFile& elf, const std::vector<Address>& known_starts);

  Range range() const { return range_; }
  std::span<const PlacedInstruction> all() const { return placed_; }  // In order of address.
  std::span<const PlacedInstruction> within(Range range) const;

  size_t record_count() const { return records_.size(); }
  const Instruction& operator[](const PlacedInstruction& placed) const {
    return records_[placed.record];
  }

 private:
  class Sweep;

  Range range_;
  std::vector<PlacedInstruction> placed_;
  std::vector<Instruction> records_;
};

}  // namespace framewalk
