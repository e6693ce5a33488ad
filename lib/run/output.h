// What the program has printed up to a step, with each byte's channel, in the order of printing.
#pragma once

#include "lib/run/run.h"

namespace framewalk {

constexpr uint32_t max_output = 4 * mib;

struct OutputByte {
  char letter;
  Channel channel;
};

// `index` is below State::output_size.
inline OutputByte output_at(const Run& run, uint32_t index) {
  return run.store().row<OutputByte>(Table::output, index);
}

inline void append_output(Run& run, Channel channel, Bytes bytes) {
  for (const uint8_t byte : bytes) {
    run.store().edit<OutputByte>(Table::output, run.state().output_size++) = {
        static_cast<char>(byte), channel};
  }
}

}  // namespace framewalk
