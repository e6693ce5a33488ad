// framewalk build: writes the program file.
#pragma once

#include <filesystem>

#include "tools/builder/builder.h"

namespace framewalk {

// Returns the exit status.
int build_command(const BuildOptions& options, const std::filesystem::path& output);

}  // namespace framewalk
