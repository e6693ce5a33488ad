// Functions from the innermost outwards, shortened to fit: "fact x40 ← main ← _start".
#pragma once

#include "lib/base/bounded_list.h"
#include "lib/run/run.h"
#include "lib/view/pen.h"

namespace framewalk {

class NameTrail {
 public:
  explicit NameTrail(const Program& program) : program_(program) {}

  void add(FunctionId function);

  // There are more functions than were added.
  void break_off() { broken_off_ = true; }

  // Where `width` is too little, the middle is left out.
  void write(Pen& pen, int width, Attribute ink) const;

 private:
  struct Repeat {
    FunctionId function = no_row;
    uint32_t count = 0;
  };

  Text<400> text_with(size_t inner_count) const;

  const Program& program_;
  BoundedList<Repeat, 12> repeats_;  // When it is full, the last is the outermost so far.
  bool has_gap_ = false;
  bool broken_off_ = false;
};

// As far as the caller of the outermost function of own code. A call into the library is one name.
NameTrail observed_calls(const Run& run, uint32_t stack);

}  // namespace framewalk
