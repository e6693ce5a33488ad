// Finds the files that come with the command: kernel.elf, demos/ and runtime/.
#pragma once

#include <filesystem>

namespace framewalk {

// PREFIX/lib/framewalk for PREFIX/bin/framewalk. In a checkout it is build/, the folder that
// holds the running executable.
std::filesystem::path installation_directory();

// A file or folder there, such as "kernel.elf". Throws a Failure if it is missing.
std::filesystem::path installed_file(const std::filesystem::path& name);

}  // namespace framewalk
