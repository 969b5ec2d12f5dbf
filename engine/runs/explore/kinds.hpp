// The kinds of object that the library describes to the prompt, and what it says of their fields.
#pragma once

#include "language/syntax/fields.hpp"

namespace kr::explore {

struct Kind {
  std::string type;
  std::vector<std::string> names;  // As kubectl has them: the plural, the singular, and any short one.
  syntax::Sort sort;

  [[nodiscard]] bool has_members() const { return sort.named->is(syntax::Declaration::Kind::Symmetric); }
};

std::vector<Kind> kinds_in(const syntax::Fields& fields);
// In any case. Null if there is none.
const Kind* find_kind(const std::vector<Kind>& kinds, const std::string& name);

// Of the longest of the sort's fields with which text such as ".status.phase == Running" begins, or 0.
size_t field_length(const syntax::Fields& fields, const syntax::Sort& sort, std::string_view text);

// What a field says, if it is there.
std::vector<const syntax::Sentence*> sentences_of(const syntax::Field* field);

struct FieldEntry {
  std::string owner;
  std::string path;  // With its key, if it takes one.
  std::string type;
  std::string comment;
};

// Those that are for users.
std::vector<FieldEntry> entries_for(const std::vector<const syntax::Field*>& fields);
std::vector<FieldEntry> entries_for(const syntax::Fields& fields);

}  // namespace kr::explore
