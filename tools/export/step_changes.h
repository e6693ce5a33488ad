// All that the replay page shows at a step, as what has changed since the step before.
#pragma once

#include "tools/export/merge_patch.h"
#include "tools/export/stack_changes.h"

namespace framewalk {

class StepChanges {
 public:
  // A merge patch for `Moment` in page/types.d.ts. The first holds the whole of it.
  std::string patch_to(const Run& run);

 private:
  StackChanges stack_;
  std::string reach_;
  TextFields words_;
  TextFields registers_;
  TextFields handover_;
  TextFields locals_;
  TextFields globals_;
  TextFields floats_;
  std::optional<bool> with_xmm_;  // Known from the first step on.
};

}  // namespace framewalk
