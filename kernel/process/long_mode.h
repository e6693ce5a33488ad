// Long mode, which the kernel enters for as long as a 64-bit program runs. The kernel's own code
// is then in compatibility mode, and notices no difference.
#pragma once

#include "lib/run/step.h"

namespace framewalk {

// Only on a CPU that has long mode.
void init_long_mode();

// `root` is the physical address of the top one of four levels of page tables.
void enter_long_mode(uint32_t root);
void leave_long_mode();

void load_segment_bases(const Layout& layout);

extern "C" void save_floats_64(FloatRegisters& into);
extern "C" void restore_floats_64(const FloatRegisters& from);

}  // namespace framewalk
