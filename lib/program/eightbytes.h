// How a value travels under System V x86-64 (psABI, 3.2.3): up to 16 bytes go in one register for
// each 8 of them, which is an XMM register if those hold only floats and doubles.
#pragma once

#include <optional>
#include <span>

#include "lib/program/tables.h"

namespace framewalk {

constexpr uint32_t eightbyte = 8;
constexpr uint32_t most_bytes_in_registers = 2 * eightbyte;

// How many registers of each kind there are, or are needed.
struct RegisterCount {
  uint32_t general = 0;
  uint32_t xmm = 0;

  bool operator==(const RegisterCount&) const = default;
};

// Nothing for what travels on the stack or in ST0. `types` and `members` are the whole tables.
std::optional<RegisterCount> registers_for(const Type& type, std::span<const Type> types,
                                           std::span<const Member> members);

}  // namespace framewalk
