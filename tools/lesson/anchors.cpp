#include "tools/lesson/anchors.h"

#include <algorithm>

#include "tools/support/source_text.h"

namespace framewalk {
namespace {

// Labels, declarations and directives have no instructions. Zero if no later line has any.
uint32_t first_line_with_code(const LessonComment& comment, const TablesDraft& tables) {
  uint32_t first = 0;
  for (const Site& site : tables.sites) {
    if (site.file != comment.file || site.line <= comment.last_line) continue;
    if (first == 0 || site.line < first) first = site.line;
  }
  return first;
}

// "add" and "add esp" both name `add esp, 8`; "push 1" does not name `push 12`.
bool is_named(const std::string& disassembly, const std::string& start) {
  const std::string text = lower_case(disassembly);
  const std::string wanted = lower_case(start);
  const auto words = split_words(text, " ,");
  const auto wanted_words = split_words(wanted, " ,");
  return std::ranges::mismatch(wanted_words, words).in1 == wanted_words.end();
}

bool leaves_the_line(const Instruction& instruction) {
  using enum InstructionKind;
  return instruction.kind == call || instruction.kind == ret || instruction.kind == jump ||
         instruction.kind == branch;
}

Note anchor_at(SiteId first, uint32_t count, NoteSpan span, const TablesDraft& tables) {
  Note anchor;
  anchor.sites = {first, count};
  anchor.span = span;
  anchor.lead = 1;
  while (anchor.lead < count && !leaves_the_line(tables.instructions[first + anchor.lead - 1])) {
    anchor.lead++;
  }
  return anchor;
}

std::optional<Note> anchor_in(const Function& function, const LessonComment& comment, uint32_t line,
                              const TablesDraft& tables) {
  const SiteId end = function.sites.first + function.sites.count;
  const auto is_on_line = [&](SiteId id) {
    return id < end && tables.sites[id].file == comment.file && tables.sites[id].line == line;
  };
  for (SiteId id = function.sites.first; id < end; id++) {
    if (!is_on_line(id)) continue;
    const Site& site = tables.sites[id];
    if (!comment.instruction.empty()) {
      if (!is_named(tables.text(site.intel), comment.instruction)) continue;
      return anchor_at(id, 1, NoteSpan::instruction, tables);
    }
    uint32_t count = 1;
    while (is_on_line(id + count)) count++;
    const bool is_instruction = count == 1 && site.traits.has(SiteTrait::assembly);
    return anchor_at(id, count, is_instruction ? NoteSpan::instruction : NoteSpan::statement,
                     tables);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Note> anchors_of(const LessonComment& comment, const TablesDraft& tables) {
  std::vector<Note> anchors;
  const uint32_t line = first_line_with_code(comment, tables);
  if (line == 0) return anchors;
  for (const Function& function : tables.functions) {
    if (const auto anchor = anchor_in(function, comment, line, tables)) anchors.push_back(*anchor);
  }
  return anchors;
}

}  // namespace framewalk
