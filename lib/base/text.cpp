#include "lib/base/text.h"

#include <stb/stb_sprintf.h>

#include <algorithm>
#include <cstdarg>

namespace framewalk {
namespace {

[[gnu::format(printf, 2, 3)]] void append_printed(TextWriter& writer, const char* format, ...) {
  std::array<char, 32> digits{};
  va_list values;
  va_start(values, format);
  stbsp_vsnprintf(digits.data(), digits.size(), format, values);
  va_end(values);
  writer.append(digits.data());
}

}  // namespace

void TextWriter::append(std::string_view text) {
  const size_t count = std::min(text.size(), buffer_.size() - length_);
  std::copy_n(text.data(), count, buffer_.data() + length_);
  length_ += static_cast<uint32_t>(count);
}

void TextWriter::append(Hex number) {
  append_printed(*this, "%0*llX", static_cast<int>(number.digits),
                 static_cast<unsigned long long>(number.value));
}

void TextWriter::append(Signed number) {
  if (number.value >= 0) append('+');
  append_signed(number.value);
}

void TextWriter::append(Count count) {
  add("{} {}{}", count.value, count.noun, count.value == 1 ? "" : "s");
}

// stb_sprintf negates a signed number, which is undefined for the most negative one.
void TextWriter::append_signed(int64_t number) {
  if (number < 0) append('-');
  const auto bits = static_cast<uint64_t>(number);
  append_unsigned(number < 0 ? -bits : bits);
}

void TextWriter::append_unsigned(uint64_t number) {
  append_printed(*this, "%llu", static_cast<unsigned long long>(number));
}

std::string_view TextWriter::append_to_braces(std::string_view format) {
  const size_t braces = format.find("{}");
  append(std::string_view(format.data(), braces));
  format.remove_prefix(braces + 2);
  return format;
}

}  // namespace framewalk
