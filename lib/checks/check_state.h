// What the checks remember from step to step. It is part of State, so it holds no pointers.
#pragma once

namespace framewalk {

struct CheckState {
  bool operator==(const CheckState&) const = default;
};

}  // namespace framewalk
