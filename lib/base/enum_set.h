// A set of enumerators, held as the bits of one integer.
#pragma once

#include <bit>
#include <initializer_list>

#include "lib/base/types.h"

namespace framewalk {

template <typename Enum, typename Bits = uint16_t>
class EnumSet {
 public:
  // Visits the members in ascending order.
  struct Iterator {
    uint32_t rest;
    constexpr Enum operator*() const { return static_cast<Enum>(std::countr_zero(rest)); }
    constexpr void operator++() { rest &= rest - 1; }
    constexpr bool operator==(const Iterator&) const = default;
  };

  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) add(member);
  }
  static constexpr EnumSet from_bits(uint32_t bits) {
    EnumSet set;
    set.bits_ = static_cast<Bits>(bits);
    return set;
  }

  constexpr Bits bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool meets(EnumSet other) const { return (bits_ & other.bits_) != 0; }
  constexpr void add(Enum member) { bits_ = static_cast<Bits>(bits_ | bit(member)); }
  constexpr void remove(Enum member) { bits_ = static_cast<Bits>(bits_ & ~bit(member)); }

  constexpr EnumSet operator|(EnumSet other) const { return from_bits(bits_ | other.bits_); }
  constexpr EnumSet operator&(EnumSet other) const { return from_bits(bits_ & other.bits_); }
  constexpr EnumSet operator-(EnumSet other) const {
    return from_bits(bits_ & ~uint32_t{other.bits_});
  }
  constexpr bool operator==(const EnumSet&) const = default;

  constexpr Iterator begin() const { return {bits_}; }
  constexpr Iterator end() const { return {0}; }

 private:
  static constexpr uint32_t bit(Enum member) { return 1U << static_cast<uint32_t>(member); }

  Bits bits_ = 0;
};

}  // namespace framewalk
