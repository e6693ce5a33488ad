#include "lib/lesson/narration.h"

namespace framewalk {

Narration narrate(const Run& /*run*/) { return {}; }

}  // namespace framewalk
