// A shell in a real terminal, which is a tmux of its own, to type into and to look at.
#pragma once

#include "host_tests/support/workspace.h"

namespace framewalk {

class TerminalWindow {
 public:
  // `script` runs in the workspace's folder. The window stays open after it has ended.
  TerminalWindow(const Workspace& work, const std::string& script, int columns = 80, int rows = 25);

  void press(const Words& keys);  // By tmux's names: "q", "Space", "C-c".
  void resize(int columns, int rows);

  std::string text();
  std::string property(const std::string& format);  // Such as "#{cursor_flag}".

  // These return the screen, or throw with it when patience runs out.
  std::string wait_for(const std::string& part);
  std::string wait_until(const std::function<bool(const std::string&)>& is_wanted);

 private:
  std::string tell_tmux(Words words);

  TemporaryDirectory folder_;
  Subprocess server_;
};

}  // namespace framewalk
