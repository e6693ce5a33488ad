// What the compiler said about a source that has changed.
#include "lib/base/views.h"
#include "lib/view/pages.h"

namespace framewalk {

void write_compiler_errors(Pen& pen, std::string_view errors) {
  pen.paragraph("The changed source does not build. The earlier run is still there.",
                ink::attention);
  while (!errors.empty()) {
    const std::string_view line = take_until(errors, '\n');
    pen.wrap(line, line.find("error") != line.npos ? ink::trouble : ink::plain);
    pen.next_row();
  }
}

}  // namespace framewalk
