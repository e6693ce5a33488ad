// Writes JSON merge patches (RFC 7386), in which an object lists only what has changed, and null
// removes a member.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace framewalk {

class MergePatch {
 public:
  // `key` needs no escapes. An empty `json`, as an empty patch gives, adds nothing.
  void add(std::string_view key, std::string_view json);
  void remove(std::string_view key) { add(key, "null"); }

  // Empty if nothing was added.
  std::string json() const { return members_.empty() ? "" : '{' + members_ + '}'; }

 private:
  std::string members_;
};

// An object of strings that is filled anew at each step.
class TextFields {
 public:
  // An empty text is no member.
  void set(std::string_view key, std::string_view text);

  // From the last step's object to this one's.
  std::string take_patch();

 private:
  struct Field {
    std::string text;
    bool is_set = false;
  };

  std::map<std::string, Field, std::less<>> fields_;
  MergePatch patch_;
};

}  // namespace framewalk
