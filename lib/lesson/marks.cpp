#include "lib/lesson/marks.h"

#include "lib/lesson/run_scope.h"

namespace framewalk {

void take_marks(Run& run) {
  RunScope scope(run);
  const Stamp now = run.state().stamp();
  const std::span<const Note> marks = marks_of(run.program());
  for (uint32_t row = 0; row < marks.size(); row++) {
    if (!scope.is_at(marks[row])) continue;
    if (run.store().row<MarkedValue>(Table::marks, row).taken == now) continue;
    const Evaluation value = evaluate(term_of(run.program().text(marks[row].text)), scope);
    run.store().edit<MarkedValue>(Table::marks, row) = {value.value_or(Quantity{}), now};
  }
}

}  // namespace framewalk
