// Marks: moments that a lesson remembers, as in {before.esp - esp}.
//
// The builder lists each term that the lesson asks of a mark. They are evaluated when the run
// passes the mark, and kept in the store, so that a replay has them too.
#pragma once

#include "lib/run/run.h"

namespace framewalk {

// Evaluates the terms of the marks at the next instruction, before it has changed anything.
// A second call at the same step does nothing.
void take_marks(Run& run);

}  // namespace framewalk
