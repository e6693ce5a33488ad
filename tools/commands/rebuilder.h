// Keeps a program up to date with its sources, for the key r.
#pragma once

#include <map>

#include "lib/session/environment.h"
#include "tools/builder/builder.h"

namespace framewalk {

class Rebuilder {
 public:
  // `built` is what `options` made just now. A demo has no files, and never changes.
  Rebuilder(BuildOptions options, BuiltProgram built);

  Bytes file() const { return built_.file; }

  // Builds again if a file has changed. The answer is valid until the next call.
  Refresh refresh();

 private:
  // Contents, since an editor can save twice within one tick of the file system's clock.
  using Snapshot = std::map<std::string, std::optional<std::string>>;
  Snapshot look_at_inputs() const;

  BuildOptions options_;
  BuiltProgram built_;
  Snapshot built_from_;
  std::string errors_;
};

}  // namespace framewalk
