// What the builder knows about an executable that the executable itself does not say.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "lib/base/types.h"

namespace framewalk {

enum class CodeOrigin {
  compiled_source,  // May hold functions from the system's headers too.
  compiled_object,
  assembly,  // A source or an object.
  runtime,
};

// One section of an object file, at the place that the linker gave it.
struct Region {
  Range memory;
  CodeOrigin origin;
};

struct Provenance {
  std::string name;
  std::vector<std::string> files;              // As spelled on the command line.
  std::vector<Region> regions;                 // Empty for a ready executable. Libraries have none.
  std::set<std::string, std::less<>> imports;  // The names by which own code calls the library.
};

}  // namespace framewalk
