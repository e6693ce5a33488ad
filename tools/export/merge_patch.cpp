#include "tools/export/merge_patch.h"

#include <utility>

#include "tools/report/json.h"

namespace framewalk {

void MergePatch::add(std::string_view key, std::string_view json) {
  if (json.empty()) return;
  members_.append(members_.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
}

void TextFields::set(std::string_view key, std::string_view text) {
  if (text.empty()) return;
  auto field = fields_.find(key);
  if (field == fields_.end()) field = fields_.emplace(key, Field()).first;
  field->second.is_set = true;
  if (field->second.text == text) return;
  field->second.text = text;
  patch_.add(key, json_string(text));
}

std::string TextFields::take_patch() {
  for (auto field = fields_.begin(); field != fields_.end();) {
    if (std::exchange(field->second.is_set, false)) {
      ++field;
    } else {
      patch_.remove(field->first);
      field = fields_.erase(field);
    }
  }
  return std::exchange(patch_, {}).json();
}

}  // namespace framewalk
