// The kernel's main loop, which joins a session to the screen, the keys and the clock.
#pragma once

namespace framewalk {

[[noreturn]] void run_interactive();

}  // namespace framewalk
