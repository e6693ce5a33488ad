// Turns a static executable into a program file, by working out its tables and adding them.
#pragma once

#include "tools/builder/builder.h"
#include "tools/tables/provenance.h"

namespace framewalk {

// Throws a Failure if the program is too large, or has nowhere to start.
BuiltProgram make_program_file(Bytes executable, const Provenance& provenance);

}  // namespace framewalk
