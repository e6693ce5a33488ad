#include "tools/support/source_text.h"

#include <iconv.h>

#include <algorithm>
#include "lib/base/views.h"

namespace framewalk {
namespace {

constexpr char dos_end_of_file = '\x1A';

std::string from_utf16(std::string_view saved) {
  std::string text(2 * saved.size(), '\0');
  char* from = const_cast<char*>(saved.data());
  char* to = text.data();
  size_t unread = saved.size();
  size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? text : std::string(saved);
}

std::string_view trim(std::string_view text, std::string_view letters = " \t") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(letters)));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

}  // namespace

std::string clean_text(std::string_view saved) {
  const std::string converted = is_utf16(saved) ? from_utf16(saved) : std::string(saved);
  std::string_view rest = converted;
  if (rest.starts_with(utf8_mark)) rest.remove_prefix(utf8_mark.size());
  if (rest.ends_with(dos_end_of_file)) rest.remove_suffix(1);

  std::string text;
  for (size_t end = rest.find('\r'); end != rest.npos; end = rest.find('\r')) {
    text.append(rest.substr(0, end));
    rest.remove_prefix(end + 1);
    if (!rest.starts_with('\n')) text += '\n';
  }
  return text.append(rest);
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_until(text, '\n'));
  return lines;
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  while (!(text = trim(text, separators)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(separators)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::optional<std::string_view> tagged_comment(std::string_view line, std::string_view tag) {
  line = trim(line);
  const size_t marker_length = line.find_first_not_of(";#/*");
  if (marker_length == 0 || marker_length == line.npos) return std::nullopt;
  line = trim(line.substr(marker_length));
  if (!line.starts_with(tag)) return std::nullopt;
  if (line.ends_with("*/")) line.remove_suffix(2);
  return trim(line.substr(tag.size()));
}

}  // namespace framewalk
