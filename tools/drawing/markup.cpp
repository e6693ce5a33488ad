#include "tools/drawing/markup.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tools/report/harmless.h"
#include "tools/report/json.h"

namespace framewalk {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;
constexpr auto spellings = std::to_array<Spelling>({{"&", "&amp;"},
                                                    {"<", "&lt;"},
                                                    {">", "&gt;"},
                                                    {"\"", "&quot;"},
                                                    {"'", "&#39;"},
                                                    {"\xEF\xBF\xBE", "\uFFFD"},
                                                    {"\xEF\xBF\xBF", "\uFFFD"}});

}  // namespace

std::string escaped(std::string_view text) {
  const std::string clean = valid_utf8(harmless(text));
  std::string markup;
  for (std::string_view rest = clean; !rest.empty();) {
    const auto* special = std::ranges::find_if(
        spellings, [&](const Spelling& spelling) { return rest.starts_with(spelling.first); });
    const auto [taken, spelled] =
        special != spellings.end() ? *special : Spelling(rest.substr(0, 1), rest.substr(0, 1));
    markup += spelled;
    rest.remove_prefix(taken.size());
  }
  return markup;
}

int columns_of(std::string_view text) {
  // In UTF-8, these lead bytes begin the scripts of East Asia and the emoji.
  constexpr unsigned char first_wide_lead = 0xE3;
  int columns = 0;
  for (const char letter : valid_utf8(harmless(text))) {
    const auto byte = static_cast<unsigned char>(letter);
    if (!continues_character(letter)) columns += byte >= first_wide_lead ? 2 : 1;
  }
  return columns;
}

}  // namespace framewalk
