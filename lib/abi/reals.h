// The number in an x87 or SSE register, where no type says what it holds.
#pragma once

#include "lib/abi/registers.h"
#include "lib/base/text.h"

namespace framewalk {

inline Real real_in_st(const FloatRegisters& floats, uint32_t index) {
  return {Bytes(floats.st[index]).first(FloatRegisters::x87_size)};
}

// The lowest one. A double with an empty upper half would be below 1e-313: it is a float.
inline Real real_in_xmm(const FloatRegisters& floats, uint32_t index) {
  const Bytes bytes = floats.xmm[index];
  const bool is_float = load<uint32_t>(&bytes[sizeof(float)]) == 0;
  return {bytes.first(is_float ? sizeof(float) : sizeof(double))};
}

}  // namespace framewalk
