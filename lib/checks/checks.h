// The list of checks, and when each is asked.
#pragma once

#include "lib/run/run.h"

namespace framewalk {

// `run` is still as it was before the step.
inline void check_step(Run& /*run*/, const Step& /*step*/) {}

// The system is about to write `bytes` there, for the system call that is next.
inline void check_transfer(Run& /*run*/, Range /*range*/, Bytes /*bytes*/) {}

// State::ending has just been set.
inline void check_ending(Run& /*run*/) {}

}  // namespace framewalk
