// The files that the build puts inside the kernel, by embedded.asm.
#pragma once

#include <string_view>

#include "lib/base/types.h"
#include "lib/base/views.h"

namespace framewalk {

struct EmbeddedFile {
  const uint8_t* start;
  uint32_t size;
  const char* path;

  Bytes bytes() const { return {start, size}; }
  std::string_view text() const { return as_text(bytes()); }
};

extern "C" const EmbeddedFile embedded_font;
extern "C" const EmbeddedFile embedded_symbols;
extern "C" const EmbeddedFile embedded_programs[];
extern "C" const uint32_t embedded_program_count;

}  // namespace framewalk
