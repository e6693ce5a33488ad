// Draws a figure of the stack as a textbook would:
//
//   EBP → BFFFFFD8 | BFFFFFE8 | saved EBP   ebp |●─╯ ] add
//
// Colour only repeats what words and lines say, so the drawing can be printed in black and white.
#pragma once

#include "tools/drawing/figure.h"

namespace framewalk {

// An <svg> element, which is a whole file too.
std::string svg_of(const Figure& figure);

}  // namespace framewalk
