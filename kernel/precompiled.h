// The standard headers that most of the kernel's files include, compiled once.
#ifndef FRAMEWALK_KERNEL_PRECOMPILED_H
#define FRAMEWALK_KERNEL_PRECOMPILED_H

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <string_view>
#include <tl/expected.hpp>
#include <tuple>
#include <utility>

#endif
