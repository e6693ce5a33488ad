#include "tools/tables/mnemonics.h"

#include <map>

namespace framewalk {
namespace {

using Spellings = std::map<std::string_view, std::string_view>;

std::string prefix_of(const Decoded& decoded) {
  const ZydisInstructionAttributes attributes = decoded.instruction.attributes;
  if ((attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0) return "lock ";
  if ((attributes & ZYDIS_ATTRIB_HAS_REP) != 0) return "rep ";
  if ((attributes & ZYDIS_ATTRIB_HAS_REPE) != 0) return "repe ";
  return (attributes & ZYDIS_ATTRIB_HAS_REPNE) != 0 ? "repne " : "";
}

// Zydis says `jnle` where textbooks and compilers say `jg`.
std::string name_of(const Decoded& decoded) {
  static const Spellings conditions = {{"z", "e"},   {"nz", "ne"}, {"nle", "g"},
                                       {"nl", "ge"}, {"nbe", "a"}, {"nb", "ae"}};
  std::string name = ZydisMnemonicGetString(decoded.instruction.mnemonic);
  for (const std::string_view stem : {"j", "set", "cmov"}) {
    if (!name.starts_with(stem)) continue;
    const auto usual = conditions.find(std::string_view(name).substr(stem.size()));
    if (usual != conditions.end()) return std::string(stem).append(usual->second);
  }
  return name;
}

std::string integer_suffix(unsigned bits) {
  if (bits == 8) return "b";
  if (bits == 16) return "w";
  return bits == 32 ? "l" : "q";
}

// Compilers and textbooks give these their size, even where a register shows it.
bool takes_suffix(const Decoded& decoded) {
  switch (decoded.instruction.meta.category) {
    case ZYDIS_CATEGORY_BINARY:
    case ZYDIS_CATEGORY_SHIFT:
    case ZYDIS_CATEGORY_ROTATE:
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP: return !decoded.visible_operands().empty();
    default:
      return decoded.is(ZYDIS_MNEMONIC_MOV, ZYDIS_MNEMONIC_LEA, ZYDIS_MNEMONIC_XCHG,
                        ZYDIS_MNEMONIC_AND, ZYDIS_MNEMONIC_OR, ZYDIS_MNEMONIC_XOR,
                        ZYDIS_MNEMONIC_NOT, ZYDIS_MNEMONIC_TEST, ZYDIS_MNEMONIC_BT,
                        ZYDIS_MNEMONIC_BTS, ZYDIS_MNEMONIC_BTR, ZYDIS_MNEMONIC_BTC);
  }
}

std::string att_x87_name(const Decoded& decoded, std::string name) {
  const auto operands = decoded.visible_operands();
  if (operands.empty()) return name;
  const ZydisDecodedOperand& first = operands.front();
  if (first.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    // With a result other than st(0), AT&T assemblers have always had these names the wrong way
    // round.
    static const Spellings reversed = {{"fsub", "fsubr"},   {"fsubr", "fsub"},  {"fsubp", "fsubrp"},
                                       {"fsubrp", "fsubp"}, {"fdiv", "fdivr"},  {"fdivr", "fdiv"},
                                       {"fdivp", "fdivrp"}, {"fdivrp", "fdivp"}};
    const auto other = reversed.find(name);
    return other != reversed.end() && first.reg.value != ZYDIS_REGISTER_ST0
               ? std::string(other->second)
               : name;
  }
  if (name.starts_with("fi"))
    return name + (first.size == 16 ? "s" : first.size == 32 ? "l" : "ll");
  if (first.size == 32) return name + "s";
  if (first.size == 64) return name + "l";
  return first.size == 80 && !name.starts_with("fb") ? name + "t" : name;
}

std::string att_name(const Decoded& decoded) {
  static const Spellings renamed = {{"cbw", "cbtw"},      {"cwde", "cwtl"},     {"cdqe", "cltq"},
                                    {"cwd", "cwtd"},      {"cdq", "cltd"},      {"cqo", "cqto"},
                                    {"pushad", "pushal"}, {"popad", "popal"},   {"pusha", "pushaw"},
                                    {"popa", "popaw"},    {"pushfd", "pushfl"}, {"popfd", "popfl"},
                                    {"pushf", "pushfw"},  {"popf", "popfw"},    {"iretd", "iretl"}};
  std::string name = name_of(decoded);
  const auto operands = decoded.visible_operands();
  const ZydisInstructionCategory category = decoded.instruction.meta.category;
  if (const auto other = renamed.find(name); other != renamed.end())
    return std::string(other->second);
  if (category == ZYDIS_CATEGORY_X87_ALU) return att_x87_name(decoded, name);
  if (category == ZYDIS_CATEGORY_STRINGOP && name.ends_with('d')) name.back() = 'l';
  if (decoded.is(ZYDIS_MNEMONIC_MOVZX, ZYDIS_MNEMONIC_MOVSX, ZYDIS_MNEMONIC_MOVSXD)) {
    return name.substr(0, 4) + integer_suffix(operands[1].size) + integer_suffix(operands[0].size);
  }
  if (decoded.is(ZYDIS_MNEMONIC_CVTSI2SD, ZYDIS_MNEMONIC_CVTSI2SS)) {
    return name + integer_suffix(operands[1].size);
  }
  if (!takes_suffix(decoded)) return name;
  return name + integer_suffix(decoded.is(ZYDIS_MNEMONIC_PUSH, ZYDIS_MNEMONIC_POP)
                                   ? decoded.instruction.operand_width
                                   : operands[0].size);
}

}  // namespace

std::string intel_mnemonic(const Decoded& decoded) { return prefix_of(decoded) + name_of(decoded); }

std::string att_mnemonic(const Decoded& decoded) { return prefix_of(decoded) + att_name(decoded); }

}  // namespace framewalk
