// A run at one step, for people to read: where it stands, its stack, registers and frame chain.
#pragma once

#include <string>

#include "lib/run/run.h"

namespace framewalk {

std::string dump_text(const Run& run);

}  // namespace framewalk
