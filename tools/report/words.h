// Phrases that several reports share.
#pragma once

#include <string>
#include <vector>

#include "lib/run/run.h"

namespace framewalk {

// "1 step", "12,345 steps"
std::string counted(uint64_t count, std::string_view noun);

// "sum.asm:14"; without line information, "sum+12".
std::string place_of(const Program& program, SiteId site);

// The same without the file's folders, for pictures and pages.
std::string brief_place_of(const Program& program, SiteId site);
std::string_view brief_file_name(const Program& program, FileId file);

// "   14 |     mov ebx, 5" and a line end, as compilers quote it. Empty if there is no source.
std::string quoted_source(const Program& program, SiteId site);

// "add ← main ← _start", with the middle of a long list left out.
std::string arrowed(std::vector<std::string> names);

// The same for the chain of saved frame pointers, and then how it ends.
std::string walked_chain(const Run& run, uint32_t most_links);

// For a run that has ended: "exited with code 0 after 412 steps".
std::string describe_ending(const Run& run);

}  // namespace framewalk
