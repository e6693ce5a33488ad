// The program's registers while the kernel has the CPU, and the ways into ring 3 and back.
#pragma once

#include "kernel/cpu/gdt.h"
#include "kernel/cpu/traps.h"
#include "lib/abi/registers.h"

namespace framewalk {

struct Selectors {
  uint16_t cs, ss, ds, es, fs, gs;

  // As three words and without a branch, because this is asked after every step.
  bool operator==(const Selectors& other) const {
    const auto difference = [&](size_t offset) {
      return load<uint32_t>(bytes_of(*this).data() + offset) ^
             load<uint32_t>(bytes_of(other).data() + offset);
    };
    return (difference(0) | difference(4) | difference(8)) == 0;
  }
};

// context.inc has the same layout.
struct Context {
  std::array<Word, max_registers> general;
  Address ip;
  Address fault_address;  // After a page fault.
  uint32_t flags;
  Vector vector;  // Why the program stopped.
  uint32_t error_code;
  Selectors selectors;

  Word& operator[](Register name) { return general[static_cast<size_t>(name)]; }
};
static_assert(sizeof(Context) == 168);

constexpr uint32_t flag_bit(Flag flag) { return 1U << static_cast<uint32_t>(flag); }

// The `syscall` instruction does not go through the IDT, but is reported as if it had.
constexpr Vector syscall_vector{0x100};

extern "C" {

extern Context program_context;

// Each runs the program with the trap flag set, and returns at its next trap.
void resume_32();
void resume_64();
}

}  // namespace framewalk
