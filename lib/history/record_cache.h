// Remembers what Program::record_at has said, for one program. That is asked after every step.
#pragma once

#include "lib/program/program.h"

namespace framewalk {

class RecordCache {
 public:
  uint32_t at(const Program& program, Address address) {
    Answer& answer = answers_[static_cast<uint32_t>(address) % answers_.size()];
    if (answer.address != address) [[unlikely]] {
      answer = ask(program, address);
    }
    return answer.record;
  }

 private:
  struct Answer {
    Address address = UINT64_MAX;  // No range of code holds it.
    uint32_t record = no_row;
  };

  [[gnu::noinline]] static Answer ask(const Program& program, Address address) {
    return {address, program.record_at(address)};
  }

  std::array<Answer, 4096> answers_{};
};

}  // namespace framewalk
