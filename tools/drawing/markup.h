// The user's text inside SVG and HTML, where it must stay text.
#pragma once

#include <string>
#include <string_view>

namespace framewalk {

// Fit for an element's content and for a quoted attribute. Control characters are spelled out,
// and what XML cannot hold becomes U+FFFD.
std::string escaped(std::string_view text);

// How many columns of a monospaced font the escaped text fills, or a few more.
int columns_of(std::string_view text);

}  // namespace framewalk
