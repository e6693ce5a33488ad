// The grammar of the command line, and its help.
#pragma once

#include <string>
#include <vector>

namespace framewalk {

// Runs the command that `words` name, which are those after argv[0]. Returns the exit status.
int obey_command_line(std::vector<std::string> words);

}  // namespace framewalk
