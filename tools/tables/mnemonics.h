// What an instruction is called in each syntax.
#pragma once

#include <string>

#include "tools/tables/decoder.h"

namespace framewalk {

// Each includes any `lock` or `rep` before the name.
std::string intel_mnemonic(const Decoded& decoded);
std::string att_mnemonic(const Decoded& decoded);

}  // namespace framewalk
