// What the replay page knows of a program apart from any run: `Program` in page/types.d.ts.
#pragma once

#include <string>

#include "lib/program/program.h"

namespace framewalk {

std::string program_json(const Program& program);

}  // namespace framewalk
