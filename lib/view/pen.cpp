#include "lib/view/pen.h"

namespace framewalk {

void Pen::put(Glyph shown, Attribute ink) {
  const int x = area_.x + column_++;
  const int y = area_.y + row_ - scroll_;
  if (area_.contains(x, y)) grid_.put(x, y, {shown, ink});
}

void Pen::write_before(int end_column, std::string_view text, Attribute ink) {
  while (!text.empty() && column_ < end_column) put(take_glyph(text), ink);
  if (text.find_first_not_of(' ') == text.npos) return;
  column_ = end_column - 1;
  put(glyph_of(U'»'), ink);
}

void Pen::wrap(std::string_view text, Attribute ink, int indent) {
  indent = std::min(indent, width() / 2);
  const auto break_row = [&] {
    fill_row(' ', ink);
    next_row();
    pad_to(indent, ink);
  };
  while (!text.empty()) {
    if (text.front() == ' ') {
      if (room() > 0) put(' ', ink);
      text.remove_prefix(1);
      continue;
    }
    std::string_view word(text.data(), std::min(text.find(' '), text.size()));
    text.remove_prefix(word.size());
    if (width_of(word) > room() && width_of(word) <= width() - indent) break_row();
    while (!word.empty()) {
      if (room() <= 0) break_row();
      put(take_glyph(word), ink);
    }
  }
}

void Pen::paragraph(std::string_view text, Attribute ink) {
  end_row();
  wrap(text, ink);
  end_row();
}

void Pen::pad_to(int column, Attribute ink) {
  while (column_ < column) put(' ', ink);
}

void Pen::fill_row(Glyph shown, Attribute ink) {
  while (room() > 0) put(shown, ink);
}

void Pen::next_row() {
  column_ = 0;
  row_++;
}

void Pen::end_row() {
  if (column_ > 0) next_row();
}

}  // namespace framewalk
