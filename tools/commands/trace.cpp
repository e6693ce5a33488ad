// framewalk trace: one line of JSON for each instruction of own code.
#include "tools/commands/commands.h"
#include "tools/commands/execution.h"
#include "tools/report/json.h"
#include "tools/report/words.h"
#include "tools/terminal/streams.h"

namespace framewalk {

int trace_command(const ProgramOptions& program) {
  Execution execution(program);
  TraceRecords records(execution.program());
  OutputStream& out = standard_output();
  execution.visit_own_steps([&](const Run& run) {
    out.write("{");
    out.write(records.fields(run));
    out.write("}\n");
    return true;
  });
  out.flush();
  if (execution.present().state().ending.kind != EndingKind::exited) {
    tell_user("the trace ends here: the program " + describe_ending(execution.present()) + ".");
  }
  return 0;
}

}  // namespace framewalk
