#include "tools/report/harmless.h"

#include <utility>

namespace framewalk {
namespace {

// In UTF-8, the controls U+0080 to U+009F are this byte and then 0x80 to 0x9F.
constexpr unsigned char high_control_lead = 0xC2;
constexpr unsigned char high_bit = 0x80;
constexpr unsigned char delete_code = 0x7F;

std::string caret_notation(int control) { return {'^', static_cast<char>(control ^ '@')}; }

}  // namespace

std::string HarmlessText::convert(std::string_view piece) {
  std::string text;
  for (const char letter : piece) {
    const auto byte = static_cast<unsigned char>(letter);
    const unsigned char before = std::exchange(held_, 0);
    if (before == high_control_lead && (byte ^ high_bit) < ' ') {
      text += "M-" + caret_notation(byte ^ high_bit);
      continue;
    }
    if (before == high_control_lead) text += static_cast<char>(before);
    if (before == '\r' && byte != '\n') text += caret_notation(before);

    if (byte == high_control_lead || byte == '\r') {
      held_ = byte;
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == delete_code) {
      text += caret_notation(byte);
    } else {
      text += letter;
    }
  }
  return text;
}

std::string harmless(std::string_view text) { return HarmlessText().convert(text); }

}  // namespace framewalk
