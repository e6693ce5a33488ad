// The stack as a table of text: a row for each slot, under the name of its frame.
#pragma once

#include <string>

#include "lib/run/run.h"

namespace framewalk {

std::string stack_table(const Run& run);

}  // namespace framewalk
