// What the program has printed. Only newlines and tabs act; every other code is shown as a mark.
#include "lib/run/output.h"
#include "lib/view/pages.h"

namespace framewalk {
namespace {

constexpr uint32_t most_scrollback = 256 * kib;
constexpr uint32_t longest_character = 4;
constexpr int tab_stop = 8;

Attribute ink_of(Channel channel) {
  if (channel == Channel::error) return ink::trouble;
  return channel == Channel::echo ? ink::attention : ink::plain;
}

// Takes the character at `index`, and moves `index` past it.
Glyph take_output_glyph(const Run& run, uint32_t& index) {
  Text<longest_character> bytes;
  while (bytes.size() < longest_character && index + bytes.size() < run.state().output_size) {
    bytes.append(output_at(run, index + bytes.size()).letter);
    if (static_cast<uint8_t>(bytes.view().front()) < 0x80) break;
  }
  std::string_view rest = bytes;
  const Glyph shown = take_glyph(rest);
  index += bytes.size() - static_cast<uint32_t>(rest.size());
  return shown;
}

void write_output(Pen& pen, const Run& run, uint32_t index) {
  const uint32_t size = run.state().output_size;
  while (index < size) {
    const OutputByte byte = output_at(run, index);
    const Glyph shown = take_output_glyph(run, index);
    if (byte.letter == '\n') {
      pen.next_row();
    } else if (byte.letter == '\t') {
      pen.pad_to(std::min(pen.width(), (pen.column() / tab_stop + 1) * tab_stop));
    } else if (byte.letter != '\r' || index == size || output_at(run, index).letter != '\n') {
      if (pen.room() <= 0) pen.next_row();
      pen.put(shown, ink_of(byte.channel));
    }
  }
}

// Far enough back to fill `rows`: the start of a line, unless the lines are very long.
uint32_t start_of_last_rows(const Run& run, int rows, int width) {
  const uint32_t size = run.state().output_size;
  const uint64_t most_bytes = static_cast<uint64_t>(int64_t{rows} * width) * longest_character;
  const auto reach = static_cast<uint32_t>(std::min<uint64_t>(most_bytes, most_scrollback));
  const uint32_t earliest = size > reach ? align_down(size - reach, kib) : 0;
  uint32_t start = size;
  for (int lines = 0; start > earliest; start--) {
    if (output_at(run, start - 1).letter == '\n' && lines++ == rows) break;
  }
  return start;
}

}  // namespace

int draw_output(Grid& grid, Rect area, const Run& run, int scroll) {
  if (area.empty()) return 0;
  if (run.state().output_size == 0) {
    Pen(grid, area).write(" The program has printed nothing so far.", ink::faint);
    return 0;
  }
  const uint32_t start = start_of_last_rows(run, area.height + scroll, area.width);
  const auto write = [&](Pen& pen) { write_output(pen, run, start); };
  const int hidden_rows = std::max(0, rows_needed(area.width, write) - area.height);
  scroll = std::min(scroll, hidden_rows);
  Pen pen(grid, area, hidden_rows - scroll);
  write(pen);
  return scroll;
}

void draw_recent_output(Grid& grid, Rect area, const Run& run) {
  write_title(grid, area, "output (o shows all)");
  draw_output(grid, below_title(area), run, 0);
}

}  // namespace framewalk
