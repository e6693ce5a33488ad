// The command's standard output and error. A terminal gets text that cannot act on it, and a file
// or a pipe gets the bytes as they are.
#pragma once

#include <cstdio>
#include <string_view>

#include "tools/report/harmless.h"

namespace framewalk {

class OutputStream {
 public:
  explicit OutputStream(FILE* file);

  bool is_terminal() const { return is_terminal_; }
  bool takes_colour() const;
  bool goes_where(const OutputStream& other) const;  // To one terminal, or as after `2>&1`.
  bool at_line_start() const { return at_line_start_; }

  // Each of these throws a Failure if the bytes cannot be written, as on a full disk.
  void write(std::string_view text);
  void write_with_controls(std::string_view text);  // For text that is all our own making.
  void end_line();                                  // Only if one is unfinished.
  void flush();

 private:
  FILE* file_;
  bool is_terminal_;
  bool at_line_start_ = true;
  HarmlessText harmless_;
};

OutputStream& standard_output();
OutputStream& standard_error();

// "framewalk: MESSAGE", on a line of its own on standard error.
void tell_user(std::string_view message);

}  // namespace framewalk
