// How many bytes of arguments a compiled function takes on the stack. DWARF does not say.
#pragma once

#include "tools/tables/analysis.h"

namespace framewalk {

// The function's variables and result must be in the tables. An optimiser may change how a
// function that only its own file calls takes its arguments; if that cannot be told, nothing.
std::optional<uint32_t> count_argument_bytes(const Analysis& analysis, const Function& function,
                                             bool is_private);

}  // namespace framewalk
