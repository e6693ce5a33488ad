#include "lib/base/text.h"

#include <gtest/gtest.h>

namespace framewalk {
namespace {

TEST(Text, FillsEachPairOfBracesInOrder) {
  EXPECT_EQ(Text<40>("{} is {} at {}", "sum", -5, Hex{0xBFFF, 8}).view(), "sum is -5 at 0000BFFF");
}

TEST(Text, PrintsAllSixtyFourBits) {
  EXPECT_EQ(Text<60>("{} {}", UINT64_MAX, INT64_MIN).view(),
            "18446744073709551615 -9223372036854775808");
}

TEST(Text, ShowsSignsAndPlurals) {
  EXPECT_EQ(
      Text<40>("{}{} {} {}", Signed{8}, Signed{-4}, Count{1, "byte"}, Count{4, "byte"}).view(),
      "+8-4 1 byte 4 bytes");
}

TEST(Text, CutsWhatDoesNotFit) { EXPECT_EQ(Text<6>("{}{}", "stack", 12345).view(), "stack1"); }

TEST(Text, LeavesBracesAndPercentSignsInValuesAlone) {
  EXPECT_EQ(Text<20>("{} {}", "{}%s", 1).view(), "{}%s 1");
}

TEST(Text, PrintsRealsOfEachSize) {
  const long double extended = -2.5L;
  EXPECT_EQ(Text<40>("{} {} {}", Real{bytes_of(0.1F)}, Real{bytes_of(3.14159265)},
                     Real{bytes_of(extended).first(10)})
                .view(),
            "0.1 3.14159265 -2.5");
}

}  // namespace
}  // namespace framewalk
