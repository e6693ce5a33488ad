// The printing half of print_stack. It is linked into programs that may have no libc.

#include <cstdint>

extern "C" {
int framewalk_write(const char* text, unsigned length);
[[gnu::weak]] int fflush(void* stream);  // Null in a program without libc.
}

namespace {

using Word = std::uintptr_t;
constexpr Word word_size = sizeof(Word);
constexpr const char* sp_name = word_size == 4 ? "ESP" : "RSP";
constexpr const char* bp_name = word_size == 4 ? "EBP" : "RBP";
constexpr const char* bp_operand = word_size == 4 ? "ebp" : "rbp";
constexpr const char* sp_operand = word_size == 4 ? "esp" : "rsp";

constexpr Word stack_limit = 8 << 20;
constexpr Word words_above_frame_pointer = 3;  // The return address and two arguments.
constexpr Word words_without_frame = 4;
constexpr Word words_at_each_end = 32;  // Of a frame too tall to print whole.

class Line {
 public:
  Line& add(const char* text) {
    while (*text != '\0') letters_[length_++] = *text++;
    return *this;
  }
  Line& add_hex(Word value) {
    for (Word digit = 2 * word_size; digit-- > 0;) {
      letters_[length_++] = "0123456789ABCDEF"[value >> 4 * digit & 15];
    }
    return *this;
  }
  Line& add_decimal(Word value) {
    if (value >= 10) add_decimal(value / 10);
    letters_[length_++] = static_cast<char>('0' + value % 10);
    return *this;
  }
  Line& pad_to(Word column) {
    do add(" ");
    while (length_ < column);
    return *this;
  }
  void print() {
    while (letters_[length_ - 1] == ' ') length_--;
    add("\n");
    framewalk_write(letters_, length_);
  }

 private:
  char letters_[128];
  unsigned length_ = 0;
};

void print_slot(Word address, Word sp, Word bp, bool has_frame) {
  Line line;
  line.add("  ").add_hex(address).add("  ").add_hex(*reinterpret_cast<const Word*>(address));
  const Word base = has_frame ? bp : sp;
  line.add("  ").add(has_frame ? bp_operand : sp_operand);
  if (address > base) line.add("+").add_decimal(address - base);
  if (address < base) line.add("-").add_decimal(base - address);
  line.pad_to(4 * word_size + 15);
  if (has_frame && address == bp + word_size) line.add("return address ");
  if (has_frame && address == bp) line.add("saved ").add(bp_name).add(" <- ").add(bp_name).add(" ");
  if (address == sp) line.add("<- ").add(sp_name);
  line.print();
}

}  // namespace

extern "C" void framewalk_print_frame(Word sp, Word bp) {
  if (fflush != nullptr) fflush(nullptr);  // What printf was given earlier comes out first.

  const bool has_frame = bp >= sp && bp - sp < stack_limit;
  Line heading;
  heading.add("stack: ").add(sp_name).add(" ").add_hex(sp);
  heading.add("  ").add(bp_name).add(" ").add_hex(bp);
  if (!has_frame) heading.add(" (points at no frame)");
  heading.print();

  const Word top = has_frame ? bp + words_above_frame_pointer * word_size
                             : sp + (words_without_frame - 1) * word_size;
  const Word count = (top - sp) / word_size + 1;
  for (Word row = 0; row < count; row++) {
    if (row == words_at_each_end && count > 2 * words_at_each_end + 1) {
      Line gap;
      gap.add("  ... ").add_decimal(count - 2 * words_at_each_end).add(" words ...").print();
      row = count - words_at_each_end;
    }
    print_slot(top - row * word_size, sp, bp, has_frame);
  }
  // After `push ax`, ESP lies between two of the words that are counted from EBP.
  if ((top - sp) % word_size != 0) print_slot(sp, sp, bp, has_frame);
}
