// Text built in place, without a heap. What does not fit is cut; nothing overflows.
//
//   Text<80> line("{} is {}", name, Hex{value, 8});
//   line.add(", {} bytes below {}", distance, base);
#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>

#include "lib/base/types.h"

namespace framewalk {

// Upper-case hexadecimal without a prefix, padded with zeros to `digits`.
struct Hex {
  uint64_t value;
  uint32_t digits = 1;
};

// A decimal number that always shows its sign, as in "ebp+8".
struct Signed {
  int64_t value;
};

// A number and its noun: "1 byte", "4 bytes".
struct Count {
  uint64_t value;
  std::string_view noun;
};

// An IEEE 754 number of 4, 8 or 10 (x87) bytes, given as those bytes.
struct Real {
  Bytes bytes;
};

void format_has_the_wrong_number_of_braces();  // Never defined: its name is the compiler's error.

// A format string with one {} for each of `count` values, checked when it is compiled.
template <size_t count>
struct Format {
  consteval Format(const char* literal) : text(literal) {
    size_t found = 0;
    for (size_t at = text.find("{}"); at != text.npos; at = text.find("{}", at + 2)) found++;
    if (found != count) format_has_the_wrong_number_of_braces();
  }
  std::string_view text;
};

// Appends to a buffer of characters that somebody else owns.
class TextWriter {
 public:
  TextWriter(std::span<char> buffer, uint32_t& length) : buffer_(buffer), length_(length) {}

  template <typename... Values>
  void add(Format<sizeof...(Values)> format, const Values&... values) {
    std::string_view rest = format.text;
    ((rest = append_to_braces(rest), append(values)), ...);
    append(rest);
  }

  void append(std::string_view text);
  void append(char letter) { append(std::string_view(&letter, 1)); }
  void append(Hex number);
  void append(Signed number);
  void append(Count count);
  void append(Real number);

  template <std::integral Integer>
  void append(Integer number) {
    if constexpr (std::is_signed_v<Integer>) {
      append_signed(number);
    } else {
      append_unsigned(number);
    }
  }

 private:
  // Appends `format` up to its first {}, and returns what follows that.
  std::string_view append_to_braces(std::string_view format);
  void append_signed(int64_t number);
  void append_unsigned(uint64_t number);

  std::span<char> buffer_;
  uint32_t& length_;
};

// Holds no pointers, so it can be copied with the state that contains it.
template <uint32_t capacity>
class Text {
 public:
  Text() = default;

  template <typename... Values>
  explicit Text(Format<sizeof...(Values)> format, const Values&... values) {
    add(format, values...);
  }

  template <typename... Values>
  void add(Format<sizeof...(Values)> format, const Values&... values) {
    writer().add(format, values...);
  }

  template <typename Value>
  void append(const Value& value) {
    writer().append(value);
  }

  // Lets a function append to a Text of any capacity.
  TextWriter writer() { return {letters_, length_}; }

  void shorten_to(uint32_t length) { length_ = length < length_ ? length : length_; }
  void clear() { length_ = 0; }
  bool empty() const { return length_ == 0; }
  uint32_t size() const { return length_; }
  std::string_view view() const { return {letters_.data(), length_}; }
  operator std::string_view() const { return view(); }

 private:
  uint32_t length_ = 0;
  std::array<char, capacity> letters_{};
};

}  // namespace framewalk
