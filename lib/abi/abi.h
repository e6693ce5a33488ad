// What differs between cdecl on i386 and the System V convention on x86-64, as data.
#pragma once

#include <span>
#include <string_view>

#include "lib/abi/registers.h"
#include "lib/base/text.h"

namespace framewalk {

// The most registers that any ABI asks a callee to preserve, apart from the stack pointer.
constexpr uint32_t max_preserved = 6;

struct Abi {
  std::string_view name;
  uint32_t word_size;
  Word word_mask;
  uint32_t register_count;
  uint32_t xmm_count;
  uint32_t red_zone;        // Bytes below the stack pointer that a function may use.
  uint32_t call_alignment;  // The stack pointer is a multiple of this at a call.

  RegisterSet preserved;  // A callee must restore these.
  RegisterSet scratch;    // A callee may change these.
  std::span<const Register> arguments;
  uint32_t xmm_arguments;
  std::span<const Register> system_call_arguments;

  std::span<const std::string_view> names;        // "EBP", in prose.
  std::span<const std::string_view> lower_names;  // "ebp", as in an operand.
  std::string_view ip_name;

  std::string_view name_of(Register which) const { return names[static_cast<size_t>(which)]; }
  std::string_view lower_name_of(Register which) const {
    return lower_names[static_cast<size_t>(which)];
  }
  std::string_view sp_name() const { return name_of(Register::sp); }
  std::string_view bp_name() const { return name_of(Register::bp); }

  RegisterSet registers() const { return RegisterSet::from_bits((1U << register_count) - 1); }
  Hex hex(Word value) const { return {value, 2 * word_size}; }
};

extern const Abi cdecl_abi;
extern const Abi system_v_abi;

}  // namespace framewalk
