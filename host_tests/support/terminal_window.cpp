#include "host_tests/support/terminal_window.h"

#include <thread>

#include "tools/support/failure.h"

namespace framewalk {
namespace {

bool comes_true(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(Timeout(40));
  }
  return true;
}

}  // namespace

TerminalWindow::TerminalWindow(const Workspace& work, const std::string& script, int columns,
                               int rows)
    : server_(work.command({"tmux", "-D", "-f", "/dev/null", "-S", folder_ / "socket"})) {
  const Command shell = work.command({"bash", "-c", script + "; read -r -t 600"});
  Words start{
      "new-session",   "-d", "-x", std::to_string(columns), "-y", std::to_string(rows), "-c",
      shell.directory, "env"};
  start.insert(start.end(), shell.environment.begin(), shell.environment.end());
  start.insert(start.end(), shell.arguments.begin(), shell.arguments.end());
  const auto is_listening = [&] {
    return run_command({{"tmux", "-N", "-S", folder_ / "socket", "set", "-g", "status", "off"}},
                       command_patience)
               .status == 0;
  };
  if (!comes_true(is_listening)) throw Failure("tmux did not start");
  tell_tmux(start);
}

void TerminalWindow::press(const Words& keys) {
  Words words{"send-keys"};
  words.insert(words.end(), keys.begin(), keys.end());
  tell_tmux(words);
}

void TerminalWindow::resize(int columns, int rows) {
  tell_tmux({"resize-window", "-x", std::to_string(columns), "-y", std::to_string(rows)});
}

std::string TerminalWindow::text() { return tell_tmux({"capture-pane", "-p"}); }

std::string TerminalWindow::property(const std::string& format) {
  const std::string line = tell_tmux({"display-message", "-p", format});
  return line.substr(0, line.find('\n'));
}

std::string TerminalWindow::wait_for(const std::string& part) {
  return wait_until([&](const std::string& screen) { return screen.find(part) != screen.npos; });
}

std::string TerminalWindow::wait_until(const std::function<bool(const std::string&)>& is_wanted) {
  std::string screen;
  if (!comes_true([&] { return is_wanted(screen = text()); })) {
    throw Failure("the terminal never showed what was wanted:\n" + screen);
  }
  return screen;
}

std::string TerminalWindow::tell_tmux(Words words) {
  words.insert(words.begin(), {"tmux", "-N", "-u", "-S", folder_ / "socket"});
  const Outcome outcome = run_command({words}, command_patience);
  if (outcome.status != 0) throw Failure("tmux: " + outcome.errors);
  return outcome.output;
}

}  // namespace framewalk
