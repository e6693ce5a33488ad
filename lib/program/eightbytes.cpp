#include "lib/program/eightbytes.h"

#include <algorithm>
#include <array>

namespace framewalk {
namespace {

// Where two parts share an eightbyte, the later of these wins.
enum class Carrier : uint8_t { none, xmm, general, x87 };

struct Classifier {
  std::span<const Type> types;
  std::span<const Member> members;
  std::array<Carrier, most_bytes_in_registers / eightbyte> carriers{};

  void add_part(TypeId id, uint32_t offset) {
    if (id != no_row && offset < most_bytes_in_registers) add(types[id], offset);
  }

  void add(const Type& type, uint32_t offset) {
    const uint32_t end = offset + std::min(type.size, most_bytes_in_registers - offset);
    if (type.kind == TypeKind::record) {
      for (const Member& member : members.subspan(type.members.first, type.members.count)) {
        add_part(member.type, offset + static_cast<uint32_t>(member.offset));
      }
    } else if (type.kind == TypeKind::array && type.element != no_row) {
      const uint32_t stride = std::clamp(types[type.element].size, 1U, most_bytes_in_registers);
      for (uint32_t at = offset; at < end; at += stride) add_part(type.element, at);
    } else {
      for (uint32_t at = offset; at < end; at += eightbyte) {
        carriers[at / eightbyte] = std::max(carriers[at / eightbyte], carrier_of(type));
      }
    }
  }

  static Carrier carrier_of(const Type& scalar) {
    if (scalar.kind != TypeKind::real) return Carrier::general;
    return scalar.size > eightbyte ? Carrier::x87 : Carrier::xmm;
  }

  uint32_t count(Carrier carrier) const {
    return static_cast<uint32_t>(std::ranges::count(carriers, carrier));
  }
};

}  // namespace

std::optional<RegisterCount> registers_for(const Type& type, std::span<const Type> types,
                                           std::span<const Member> members) {
  if (type.size > most_bytes_in_registers) return std::nullopt;
  Classifier classifier{types, members};
  classifier.add(type, 0);
  if (classifier.count(Carrier::x87) > 0) return std::nullopt;
  return RegisterCount{classifier.count(Carrier::general), classifier.count(Carrier::xmm)};
}

}  // namespace framewalk
