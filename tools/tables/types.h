// The type table, from DWARF. Only the types that own variables lead to are in it.
#pragma once

#include "tools/tables/frame_rules.h"

namespace framewalk {

class TypeReader {
 public:
  explicit TypeReader(const Analysis& analysis) : analysis_(analysis), tables_(analysis.tables) {}

  // no_row for void. `frame` is where a variable-length array keeps its length; it may be null.
  TypeId read(const std::optional<Die>& type, const FrameRules* frame);

 private:
  TypeId id_of(const std::optional<Die>& type);
  TypeId add(const Die& die, std::string_view alias);
  TypeId add_array(const Die& die);
  void read_length(const Die& subrange, Type& array);
  std::vector<Member> enumerators_of(const Die& die);
  std::vector<Member> fields_of(const Die& die);

  const Analysis& analysis_;
  TablesDraft& tables_;
  const FrameRules* frame_ = nullptr;
  std::map<const void*, TypeId> known_;

  // What a pointer points at is read last, because it may be the record that holds the pointer.
  std::vector<std::pair<TypeId, Die>> unfinished_pointers_;
};

// A type without members.
TypeId add_scalar_type(TablesDraft& tables, std::string_view name, TypeKind kind, uint32_t size);
Type array_type(TablesDraft& tables, TypeId element, std::optional<uint32_t> length);

// Whether Clang says that a value of this class is passed as the address of a copy.
bool has_pass_by_reference_mark(std::optional<Die> type);

}  // namespace framewalk
