// Where a variable is, from DWARF's expressions. The tables hold only the simple forms.
#pragma once

#include "tools/tables/frame_rules.h"

namespace framewalk {

using Locations = std::vector<Location>;

// The address of a variable that is always at the same one.
std::optional<Address> fixed_address_of(const Die& variable);

// They lie within `scope`. The last say `nowhere` for any part of it that DWARF is silent about.
Locations locations_of(const Die& variable, const Ranges& scope, const FrameRules& frame);

// Where the length of a variable-length array is kept: it is that number plus `bias`.
struct ArrayLength {
  Locations locations;
  uint8_t bias = 0;
};
ArrayLength length_of(const Die& subrange, const FrameRules& frame);

}  // namespace framewalk
