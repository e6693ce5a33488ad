// The only code in lib/ that uses the floating-point unit. The kernel builds the rest without it,
// so that recording a step cannot disturb the program's x87 and SSE registers.
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#include <stb/stb_sprintf.h>
#undef STB_SPRINTF_IMPLEMENTATION

#include <algorithm>

#include "lib/base/text.h"

namespace framewalk {
namespace {

double value_of(Bytes bytes) {
  if (bytes.size() == sizeof(float)) return load<float>(bytes.data());
  if (bytes.size() == sizeof(double)) return load<double>(bytes.data());
  long double extended = 0;
  std::copy_n(bytes.data(), std::min(bytes.size(), sizeof extended),
              mutable_bytes_of(extended).data());
  return static_cast<double>(extended);
}

}  // namespace

void TextWriter::append(Real number) {
  // As many digits as survive a trip through the type, so that 0.1 shows as 0.1.
  const int precision = number.bytes.size() == sizeof(float) ? 7 : 15;
  std::array<char, 32> digits{};
  stbsp_snprintf(digits.data(), digits.size(), "%.*g", precision, value_of(number.bytes));
  append(digits.data());
}

}  // namespace framewalk
