// Moves the pick over the slots of a stack.
#pragma once

#include "lib/view/scene.h"

namespace framewalk {

// `slots` counts towards high addresses. Without a pick so far, it is the slot at the stack
// pointer.
std::optional<Address> move_pick(const Run& run, const Viewpoint& viewpoint, int slots);

// The same by a page, except that it leaps over the middle of a deep recursion.
std::optional<Address> page_pick(const Run& run, const Viewpoint& viewpoint, int slots);

}  // namespace framewalk
