#include "runs/explore/kinds.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "runs/explore/spelling.hpp"

namespace kr::explore {
namespace {

std::string key_of(const syntax::Field& field) {
  if (!field.takes_key()) return {};
  const syntax::Binder& key = field.declaration().step.parameters.back();
  const std::string type = spell(*key.type);
  return type == "string" ? "[\"key\"]" : '[' + type + ']';
}

}  // namespace

std::vector<Kind> kinds_in(const syntax::Fields& fields) {
  std::vector<Kind> kinds;
  for (const syntax::Field& field : fields.all()) {
    if (field.path != "prompt.names" || !field.function->home.in_library) continue;
    Kind& kind = kinds.emplace_back(Kind{field.owner->name(), {}, {.named = field.owner}});
    boost::split(kind.names, sentences_of(&field).at(0)->front().text, boost::is_space());
  }
  return kinds;
}

const Kind* find_kind(const std::vector<Kind>& kinds, const std::string& name) {
  const auto found = std::ranges::find_if(
      kinds, [&](const Kind& kind) { return std::ranges::count(kind.names, boost::to_lower_copy(name)) > 0; });
  return found == kinds.end() ? nullptr : &*found;
}

size_t field_length(const syntax::Fields& fields, const syntax::Sort& sort, std::string_view text) {
  size_t longest = 0;
  for (const syntax::Field* field : fields.of(sort)) {
    // A path that goes astray is still the nearer the further it gets.
    const std::string path = '.' + field->path;
    const size_t shared = std::ranges::mismatch(path, text).in1 - path.begin();
    if (field->is_for_users() && (shared == path.size() || shared > path.find('.', 1)))
      longest = std::max(longest, shared);
  }
  return longest;
}

std::vector<const syntax::Sentence*> sentences_of(const syntax::Field* field) {
  std::vector<const syntax::Sentence*> sentences;
  if (field == nullptr) return sentences;
  for (const syntax::Statement& statement : field->declaration().step.body) {
    if (statement.kind == syntax::Statement::Kind::Say) sentences.push_back(&statement.sentence);
  }
  return sentences;
}

std::vector<FieldEntry> entries_for(const std::vector<const syntax::Field*>& fields) {
  std::vector<FieldEntry> entries;
  for (const syntax::Field* field : fields) {
    const syntax::TypePtr& type = field->declaration().type;
    if (!field->is_for_users() || !type) continue;
    entries.push_back({field->owner->name(), field->path + key_of(*field),
                       type->kind == syntax::Type::Kind::Range ? "int" : spell(*type), field->declaration().comment});
  }
  return entries;
}

std::vector<FieldEntry> entries_for(const syntax::Fields& fields) {
  std::vector<const syntax::Entity*> owners;
  for (const syntax::Field& field : fields.all()) {
    if (field.is_for_users() && std::ranges::count(owners, field.owner) == 0) owners.push_back(field.owner);
  }
  std::vector<const syntax::Field*> by_owner;
  for (const syntax::Entity* owner : owners) {
    for (const syntax::Field& field : fields.all()) {
      if (field.owner == owner) by_owner.push_back(&field);
    }
  }
  return entries_for(by_owner);
}

}  // namespace kr::explore
