#include "tools/tables/stack_arguments.h"

#include <algorithm>

namespace framewalk {
namespace {

// How many registers of each kind there are, or are needed.
struct RegisterCount {
  uint32_t general = 0;
  uint32_t xmm = 0;
};

// x86-64 psABI, 3.2.3: a value of up to 16 bytes travels in one register for each 8 of them, an XMM
// register if those hold only floats and doubles.
class Eightbytes {
 public:
  static constexpr uint32_t width = 8;
  static constexpr uint32_t most = 2;

  Eightbytes(const TablesDraft& tables, const Type& type) : tables_(tables) {
    in_memory_ = type.size > most * width;
    if (!in_memory_) add(type, 0);
  }

  std::optional<RegisterCount> registers() const {
    if (in_memory_) return std::nullopt;
    const auto count = [this](Use use) {
      return static_cast<uint32_t>(std::ranges::count(uses_, use));
    };
    return RegisterCount{count(Use::general), count(Use::xmm)};
  }

 private:
  enum class Use { none, xmm, general };

  void add(const Type& type, uint32_t offset) {
    if (type.kind == TypeKind::record) {
      for (const Member& member : tables_.members_of(type)) {
        add(tables_.types[member.type], offset + static_cast<uint32_t>(member.offset));
      }
    } else if (type.kind == TypeKind::array) {
      const Type& element = tables_.types[type.element];
      for (uint32_t at = 0; at < type.size; at += element.size) add(element, offset + at);
    } else {
      in_memory_ |= type.kind == TypeKind::real && type.size > width;
      const Use use = type.kind == TypeKind::real ? Use::xmm : Use::general;
      for (uint32_t at = offset; at < std::min(offset + type.size, most * width); at += width) {
        uses_[at / width] = std::max(uses_[at / width], use);
      }
    }
  }

  const TablesDraft& tables_;
  std::array<Use, most> uses_{};
  bool in_memory_ = false;
};

// Under `regparm` and `fastcall`, an unoptimised prologue stores registers that it has not set.
uint32_t registers_received(const Analysis& analysis, const Function& function) {
  RegisterSet unset = analysis.abi().scratch;
  uint32_t count = 0;
  for (const PlacedInstruction& placed : analysis.code.within({function.code.low, function.body})) {
    const Instruction& instruction = analysis.code[placed];
    if (instruction.kind == InstructionKind::move && unset.has(instruction.source)) {
      unset.remove(instruction.source);
      count++;
    }
    unset = unset - instruction.writes;
  }
  return count;
}

// Hands out registers and stack to the arguments of one call, in order.
class ArgumentLayout {
 public:
  ArgumentLayout(const Analysis& analysis, const Function& function)
      : tables_(analysis.tables), abi_(analysis.abi()) {
    free_ = has_register_arguments()
                ? RegisterCount{static_cast<uint32_t>(abi_.arguments.size()), abi_.xmm_arguments}
                : RegisterCount{registers_received(analysis, function), 0};
    if (function.result != no_row && is_returned_in_memory(tables_.types[function.result])) {
      add(pointer(), Location());
    }
  }

  uint32_t bytes() const { return bytes_; }

  // Where DWARF knows the argument's place on entry, that outranks the convention.
  void add(const Variable& parameter, const Location& on_entry) {
    const bool is_address = parameter.by_address != 0 || on_entry.indirect != 0;
    add(is_address ? pointer() : tables_.types[parameter.type], on_entry);
  }

 private:
  void add(const Type& type, const Location& on_entry) {
    const bool is_on_stack = on_entry.kind == LocationKind::frame && on_entry.offset >= 0;
    if (is_on_stack) {
      bytes_ = std::max(bytes_, static_cast<uint32_t>(on_entry.offset));
    } else if (take_registers(type) || on_entry.kind == LocationKind::in_register ||
               on_entry.kind == LocationKind::in_xmm) {
      return;
    } else if (has_register_arguments() && type.kind == TypeKind::real) {
      bytes_ = align_up(bytes_, type.size);
    }
    bytes_ += align_up(type.size, abi_.word_size);
  }

  bool has_register_arguments() const { return !abi_.arguments.empty(); }
  Type pointer() const {
    return {.name = {}, .size = abi_.word_size, .members = {}, .kind = TypeKind::pointer};
  }

  bool is_returned_in_memory(const Type& type) const {
    return type.kind == TypeKind::record &&
           (!has_register_arguments() || type.size > Eightbytes::most * Eightbytes::width);
  }

  bool take_registers(const Type& type) {
    const std::optional<RegisterCount> needed = Eightbytes(tables_, type).registers();
    if (!needed || needed->general > free_.general || needed->xmm > free_.xmm) return false;
    free_ = {free_.general - needed->general, free_.xmm - needed->xmm};
    return true;
  }

  const TablesDraft& tables_;
  const Abi& abi_;
  RegisterCount free_;
  uint32_t bytes_ = 0;
};

Location location_on_entry(const Analysis& analysis, const Function& function,
                           const Variable& parameter) {
  const auto locations = analysis.tables.locations_of(parameter);
  const auto found = std::ranges::find_if(locations, [&](const Location& location) {
    return location.kind != LocationKind::nowhere &&
           (location.code.contains(function.code.low) ||
            (location.kind == LocationKind::frame && location.code.low <= function.body));
  });
  return found == locations.end() ? Location() : *found;
}

}  // namespace

std::optional<uint32_t> count_argument_bytes(const Analysis& analysis, const Function& function,
                                             bool is_private) {
  const TablesDraft& tables = analysis.tables;
  ArgumentLayout layout(analysis, function);
  for (const Variable& variable :
       std::span(tables.variables).subspan(function.variables.first, function.variables.count)) {
    if (variable.kind != VariableKind::parameter) break;
    const Location on_entry = location_on_entry(analysis, function, variable);
    if (is_private &&
        (on_entry.kind == LocationKind::nowhere || on_entry.kind == LocationKind::constant)) {
      return std::nullopt;
    }
    layout.add(variable, on_entry);
  }
  return layout.bytes();
}

}  // namespace framewalk
