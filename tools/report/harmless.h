// Makes a program's text safe to show on a terminal: control characters appear and do not act.
#pragma once

#include <string>
#include <string_view>

namespace framewalk {

// For text that arrives in pieces, which may split a character.
class HarmlessText {
 public:
  // Tabs and line ends stay. Other controls become ^[ or M-^[, as `cat -v` spells them.
  std::string convert(std::string_view piece);

 private:
  unsigned char held_ = 0;  // A byte whose meaning depends on the next.
};

std::string harmless(std::string_view text);

// Whether a byte of UTF-8 is the second or a later one of its character.
inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace framewalk
