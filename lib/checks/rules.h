// The checks, each in the file that is named above it. All see the run as it is before the step.
#pragma once

#include "lib/run/run.h"

namespace framewalk {

// overwrite.cpp
void check_overwrite(Run& run, Range range, Bytes bytes);
void measure_overrun(Run& run);

// callee_saved.cpp
void track_preserved(Run& run, const Step& step, RegisterSet changed);
void check_preserved(Run& run);
void check_clobbered_use(Run& run, RegisterSet used);

// wrong_return.cpp. A `ret` is next. False if it goes where it should.
bool check_return_slot(Run& run);

// cleanup.cpp. The second is true if it puts the blame on a `ret N`.
void check_cleanup(Run& run, const Step& step);
bool blame_cleanup_at_return(Run& run, Address return_slot);
void blame_cleanup_at_call(Run& run);

// fall_off.cpp. Control goes on from the end of `site`, where there is no own code.
void report_fall(Run& run, SiteId site);

// direction.cpp
void check_direction(Run& run, const Step& step);

// call_alignment.cpp
void check_call_alignment(Run& run, const Step& step);

// format_arguments.cpp
void check_format_arguments(Run& run, const Step& step);

// scratch.cpp. The first two are for control that comes to assembly from compiled code, or to
// compiled own code from the library.
void note_entry(Run& run, Address entry);
void note_return(Run& run, bool to_assembly);
void check_scratch(Run& run, const Step& step);

// stack_reads.cpp
void check_return_slot_read(Run& run, const Step& step, Range range);
void check_overshot_return(Run& run, const Step& step);
void check_unwritten_read(Run& run, const Step& step, Range range);
void check_read_below_stack(Run& run, const Step& step, Range range);

// system_call_use.cpp
void check_system_call(Run& run, const Step& step);

}  // namespace framewalk
