// The error that ends a command which could not do its job.
#pragma once

#include <stdexcept>

namespace framewalk {

// what() is a message for the user: the cause and, where one is known, the cure.
class Failure : public std::runtime_error {
 public:
  static constexpr int exit_status = 2;
  using std::runtime_error::runtime_error;
};

}  // namespace framewalk
