// A program file, validated once and then looked into. It borrows the file's bytes.
#pragma once

#include <bit>
#include <optional>
#include <string_view>
#include <tl/expected.hpp>

#include "lib/abi/abi.h"
#include "lib/base/text.h"
#include "lib/program/tables.h"

namespace framewalk {

// A part of the program's memory that comes from the file. Past `bytes` it holds zeros.
struct LoadSegment {
  Range memory;
  Bytes bytes;
  bool writable = false;
  bool executable = false;
};

using ProgramError = Text<120>;

class Program {
 public:
  // Refuses a file that is cut, corrupt or foreign, in words. Every row number in the tables of
  // a Program is in range or, where tables.h allows it, no_row. `file` is aligned to 8 bytes.
  static tl::expected<Program, ProgramError> open(Bytes file);

  const Abi& abi() const { return *abi_; }
  std::string_view name() const { return name_; }
  Address entry() const { return entry_; }

  // Where the screen opens: `main`, or the program's own `_start`.
  Address start() const { return start_; }

  std::span<const LoadSegment> segments() const { return {segments_.data(), segment_count_}; }

  // The number of the record for the instruction at `address`, or no_row if none starts there.
  uint32_t record_at(Address address) const {
    const Address offset = address - code_.low;
    if (offset >= code_.size()) return no_row;
    const CodeBlock& block = blocks_[static_cast<uint32_t>(offset) / CodeBlock::span];
    const uint32_t bit = 1U << static_cast<uint32_t>(offset) % CodeBlock::span;
    if ((block.starts & bit) == 0) return no_row;
    return record_numbers_[block.first +
                           static_cast<uint32_t>(std::popcount(block.starts & (bit - 1)))];
  }
  bool is_own(uint32_t record) const { return record < sites_.size(); }
  bool is_code(Address address) const { return record_at(address) != no_row; }
  const Instruction& instruction(uint32_t record) const { return instructions_[record]; }

  SiteId site_at(Address address) const {
    const uint32_t record = record_at(address);
    return is_own(record) ? record : no_row;
  }

  // The function that contains `address`, or no_row.
  FunctionId function_at(Address address) const;
  // The function's name, or "?" for no_row.
  std::string_view function_name(FunctionId id) const;

  std::span<const Site> sites() const { return sites_; }
  std::span<const Function> functions() const { return functions_; }
  std::span<const SourceFile> files() const { return files_; }
  std::span<const Type> types() const { return types_; }
  std::span<const Variable> variables() const { return variables_; }

  // Own variables at fixed addresses: from DWARF, and the data labels of assembly files.
  std::span<const Variable> globals() const { return rows(variables_, globals_); }
  std::span<const Variable> variables_of(const Function& function) const {
    return rows(variables_, function.variables);
  }
  std::span<const Location> locations_of(const Variable& variable) const {
    return rows(locations_, variable.locations);
  }
  std::span<const Member> members_of(const Type& type) const {
    return rows(members_, type.members);
  }

  // Lines count from 1. The text is as the user wrote it, and empty past the file's end.
  std::string_view source_line(FileId file, uint32_t line) const;
  std::string_view text(String string) const {
    return {strings_.data() + string.first, string.length};
  }

 private:
  template <typename Row>
  static std::span<const Row> rows(std::span<const Row> table, Rows which) {
    return table.subspan(which.first, which.count);
  }

  const Abi* abi_ = nullptr;
  std::string_view name_;
  Address entry_ = 0;
  Address start_ = 0;
  std::array<LoadSegment, 8> segments_{};
  size_t segment_count_ = 0;

  Range code_;
  std::span<const CodeBlock> blocks_;
  std::span<const uint32_t> record_numbers_;
  std::span<const Instruction> instructions_;
  std::span<const Site> sites_;
  std::span<const Function> functions_;
  std::span<const SourceFile> files_;
  std::span<const String> source_lines_;
  std::span<const Type> types_;
  std::span<const Member> members_;
  std::span<const Variable> variables_;
  std::span<const Location> locations_;
  Rows globals_;
  std::span<const char> strings_;
};

}  // namespace framewalk
