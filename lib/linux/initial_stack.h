// What a program finds on its stack at its first instruction (System V ABI, "Process Stack").
//
//   ESP ->  argc | argv... 0 | an empty environment: 0 | auxiliary vector | random bytes | strings
#pragma once

#include "lib/program/program.h"

namespace framewalk {

constexpr uint32_t max_initial_stack = 64 * kib;

using RandomBytes = std::array<uint8_t, 16>;

// Fills the end of `room`, which stands for the top of the stack, and returns that part.
// `arguments` follow argv[0], each ended by a zero. Fails if they do not fit.
tl::expected<Bytes, ProgramError> build_initial_stack(const Program& program,
                                                      std::string_view arguments,
                                                      const RandomBytes& random, Address top,
                                                      MutableBytes room);

ProgramError arguments_are_too_long();

}  // namespace framewalk
