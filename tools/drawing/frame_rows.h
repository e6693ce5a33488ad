// The rows of one frame in a picture. What is folded away is skipped, not read.
#pragma once

#include "tools/drawing/stack_picture.h"

namespace framewalk {

// Folds the middle of each large variable, and then the middle of the frame if it is still long.
// The slots at `marks`, which are sorted from high to low, keep their rows.
std::vector<PictureRow> rows_of_frame(const Run& run, Range memory, std::span<const Address> marks,
                                      FoldingRule variable_words, FoldingRule frame_rows);

}  // namespace framewalk
