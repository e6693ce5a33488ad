// The flags that users are shown, by the names that Intel gives them.
#pragma once

#include <string_view>

#include "lib/abi/registers.h"

namespace framewalk {

struct FlagName {
  Flag flag;
  std::string_view name;
};
constexpr auto flag_names = std::to_array<FlagName>({{Flag::carry, "CF"},
                                                     {Flag::parity, "PF"},
                                                     {Flag::adjust, "AF"},
                                                     {Flag::zero, "ZF"},
                                                     {Flag::sign, "SF"},
                                                     {Flag::interrupt, "IF"},
                                                     {Flag::direction, "DF"},
                                                     {Flag::overflow, "OF"}});

}  // namespace framewalk
