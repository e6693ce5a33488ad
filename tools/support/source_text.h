// The text of source files: its encodings, lines, words and comments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace framewalk {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

inline bool is_utf16(std::string_view saved) {
  return saved.starts_with("\xFF\xFE") || saved.starts_with("\xFE\xFF");
}

// Without a byte-order mark, converted from UTF-16, and with LF for each line ending.
std::string clean_text(std::string_view saved);

std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text,
                                          std::string_view separators = " \t");
std::string lower_case(std::string_view text);

// If `line` is a comment, in any of the languages, that starts with `tag` ("title:"): the rest.
std::optional<std::string_view> tagged_comment(std::string_view line, std::string_view tag);

}  // namespace framewalk
