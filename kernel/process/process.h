// The one running program: the CPU executes it in ring 3, and traps after every instruction.
#pragma once

#include "lib/run/processor.h"

namespace framewalk {

enum class ProcessMode : uint8_t {
  interactive,  // Time is real, and what give_input() is given is echoed among the output.
  headless,     // A run repeats exactly: the clock counts steps, and sleep returns at once.
};

// Call it once, after all other blocks of memory are allocated: it takes three quarters of what is
// free for the recording, and leaves the rest for the program's pages.
Processor& init_process(ProcessMode mode);

// Why this machine cannot run programs of that kind, as load() would say. Empty if it can.
std::string_view obstacle_to(const Abi& abi);

}  // namespace framewalk
