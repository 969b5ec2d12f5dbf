#include "runs/explore/vocabulary.hpp"

#include "base/text.hpp"

namespace kr::explore {
namespace {

using Declared = syntax::Declaration::Kind;

std::string without_indices(std::string_view path) {
  std::string plain;
  int depth = 0;
  for (const char letter : path) {
    if (letter == '[') ++depth;
    if (depth == 0 && letter != '?') plain += letter;
    if (letter == ']') --depth;
  }
  return plain;
}

bool has_part(std::string_view text, std::string_view part, bool whole) {
  const auto divides = [&](size_t at) {
    return at == 0 || at == text.size() || std::string_view("[](),.").find_first_of(text.substr(at - 1, 2)) < 6;
  };
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    if (!whole || (divides(at) && divides(at + part.size()))) return true;
  }
  return false;
}

}  // namespace

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

Words opening_words(const Design& design) {
  Words words{"true",   "false", "none",  "unbounded", "if",  "else", "forall", "exists",     "implies", "in",
              "count",  "sum",   "old",   "running",   "min", "max",  "unused", "eventually", "always",  "leadsto",
              "within", "per",   "steps", "bool",      "let", "var",  "for",    "return",     "when"};
  for (const syntax::File& file : design.program().files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      const Declared kind = declaration.kind;
      if (kind != Declared::Import && kind < Declared::Invariant && !declaration.name.text.empty())
        words.insert(declaration.name.text);
    }
  }
  for (const auto& type : design.model().types) words.insert(type->enumerators.begin(), type->enumerators.end());
  return words;
}

Words words_after(const Design& design, std::string_view path) {
  const std::string owner = without_indices(path);
  Words words;
  for (const core::Slot& slot : design.model().slots) {
    const std::string name = without_indices(slot.name);
    const size_t next = owner.size() + 1;
    if (name.starts_with(owner + ".")) words.insert(name.substr(next, name.find('.', next) - next));
  }
  for (const syntax::File& file : design.program().files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      if (declaration.name.text != owner) continue;
      for (const syntax::Declaration& member : declaration.members) words.insert(member.name.text);
    }
  }
  for (const auto& type : design.model().types) {
    if (type->name == owner) words.insert(type->enumerators.begin(), type->enumerators.end());
  }
  if (!words.empty()) return words;
  // It is a constant or a call, and may be of any struct.
  for (const auto& type : design.model().types) {
    for (const core::Type::Field& field : type->fields) words.insert(field.name);
  }
  return words;
}

Words variable_names(const core::Model& model) {
  Words names;
  for (const core::Slot& slot : model.slots) {
    if (!slot.bookkeeping) names.insert(slot.name.substr(0, slot.name.find('[')));
  }
  return names;
}

std::string compact_id(const core::Action& action) {
  std::string id = action.id;
  std::erase(id, ' ');
  return id;
}

std::vector<int> matching(const core::Model& model, const std::vector<int>& actions,
                          const std::vector<std::string>& words) {
  const auto those = [&](const auto& picks) {
    std::vector<int> found;
    std::ranges::copy_if(actions, std::back_inserter(found), [&](int index) { return picks(model.actions[index]); });
    return found;
  };
  const auto by_parts = [&](bool whole) {
    return those([&](const core::Action& action) {
      return std::ranges::all_of(words, [&](const std::string& word) {
        return has_part(compact_id(action), word, whole) || has_part(action.declared, word, whole);
      });
    });
  };
  const std::string all = join(words, "");
  std::vector<int> found = those([&](const core::Action& action) { return compact_id(action) == all; });
  if (found.empty()) found = by_parts(true);
  return found.empty() ? by_parts(false) : found;
}

}  // namespace kr::explore
