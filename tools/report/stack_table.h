// The stack as a table of text: a row for each slot, under the name of its frame.
#pragma once

#include <string>

#include "lib/run/run.h"

namespace framewalk {

// The middle of a deep recursion and of a long array is folded into one line.
std::string stack_table(const Run& run);

}  // namespace framewalk
