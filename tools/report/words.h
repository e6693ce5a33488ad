// Phrases that several reports share.
#pragma once

#include <string>

#include "lib/run/run.h"

namespace framewalk {

// "1 step", "12,345 steps"
std::string counted(uint64_t count, std::string_view noun);

// "sum.asm:14"; without line information, "sum+12".
std::string place_of(const Program& program, SiteId site);

// "   14 |     mov ebx, 5" and a line end, as compilers quote it. Empty if there is no source.
std::string quoted_source(const Program& program, SiteId site);

// For a run that has ended: "exited with code 0 after 412 steps".
std::string describe_ending(const Run& run);

}  // namespace framewalk
