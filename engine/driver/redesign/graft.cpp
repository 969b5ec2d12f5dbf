#include "driver/redesign/graft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "language/syntax/visit.hpp"

namespace kr::redesign {
namespace {

using syntax::Declaration;
using Kind = Declaration::Kind;
using Names = std::set<std::string>;

bool is_a_definition(const Declaration& declaration) {
  return declaration.kind == Kind::Func || declaration.kind == Kind::Const || declaration.kind == Kind::Param;
}

bool is_a_property(const Declaration& declaration) { return declaration.kind >= Kind::Invariant; }

class Definitions {
 public:
  explicit Definitions(const syntax::Program& program) {
    for (const syntax::File& file : program.files) {
      for (const Declaration& declaration : file.declarations) {
        if (is_a_definition(declaration) || is_a_property(declaration)) {
          by_name_[declaration.name.text] = &declaration;
        } else {
          design_.push_back(&declaration);
        }
      }
    }
  }

  // In the order in which they are first used, the roots first. It does not look inside those that are
  // `taken_as_given`.
  [[nodiscard]] std::vector<const Declaration*> behind(std::vector<const Declaration*> found,
                                                       const Names& taken_as_given = {}) const {
    Names seen = taken_as_given;
    for (size_t next = 0; next < found.size(); ++next) {
      visit_words(*found[next], [&](syntax::Word role, const std::string& word) {
        const auto defined = role == syntax::Word::Name ? by_name_.find(word) : by_name_.end();
        if (defined != by_name_.end() && is_a_definition(*defined->second) && seen.insert(word).second)
          found.push_back(defined->second);
      });
    }
    return found;
  }

  // The constants and parameters that the state or the steps depend on. A change to one is a change of design.
  [[nodiscard]] Names values_of_the_design() const {
    Names names;
    for (const Declaration* used : behind(design_)) {
      if (used->kind == Kind::Const || used->kind == Kind::Param) names.insert(used->name.text);
    }
    return names;
  }

  [[nodiscard]] const Declaration* at(const std::string& name) const { return by_name_.at(name); }

 private:
  std::map<std::string, const Declaration*> by_name_;
  std::vector<const Declaration*> design_;
};

// A value that only a property read stays part of that property, whatever else comes to mention it.
Names values_of_both_designs(const Definitions& olds, const Definitions& news) {
  Names shared = olds.values_of_the_design();
  const Names of_the_new_design = news.values_of_the_design();
  std::erase_if(shared, [&](const std::string& name) { return !of_the_new_design.contains(name); });
  return shared;
}

Names words_in(const syntax::Program& program) {
  Names words;
  for (const syntax::File& file : program.files) {
    for (const Declaration& declaration : file.declarations)
      visit_words(declaration, [&](syntax::Word /*role*/, const std::string& word) { words.insert(word); });
  }
  return words;
}

using Spelling = std::vector<std::pair<syntax::Word, std::string>>;

Spelling spelling_of(const std::vector<const Declaration*>& declarations, const Settings& settings) {
  Spelling spelling;
  for (const Declaration* declaration : declarations) {
    visit_words(*declaration, [&](syntax::Word role, const std::string& word) { spelling.emplace_back(role, word); });
    if (const auto given = settings.find(declaration->name.text); given != settings.end())
      spelling.emplace_back(syntax::Word::Fixed, given->second.text);
  }
  return spelling;
}

}  // namespace

bool is_reworded(const std::string& property, const syntax::Program& before, const Settings& old_settings,
                 const syntax::Program& after, const Settings& new_settings) {
  const Definitions olds(before);
  const Definitions news(after);
  const Names of_the_design = values_of_both_designs(olds, news);
  const Spelling was = spelling_of(olds.behind({olds.at(property)}, of_the_design), old_settings);
  const Spelling now = spelling_of(news.behind({news.at(property)}, of_the_design), new_settings);
  if (was == now || was.size() != now.size()) return was != now;
  const Names old_words = words_in(before);
  const Names new_words = words_in(after);
  std::map<std::string, std::string> renamed;
  return !std::ranges::equal(was, now, [&](const auto& old, const auto& word) {
    return old == word ||
           (old.first == word.first && old.first != syntax::Word::Fixed && !new_words.contains(old.second) &&
            !old_words.contains(word.second) && renamed.emplace(old.second, word.second).first->second == word.second);
  });
}

Graft graft_of(const std::string& property, syntax::Program before, const Settings& old_settings,
               const syntax::Program& after) {
  const Definitions olds(before);
  const std::vector<const Declaration*> needed =
      olds.behind({olds.at(property)}, values_of_both_designs(olds, Definitions(after)));
  Names names;
  for (const Declaration* declaration : needed) names.insert(declaration->name.text);

  Graft graft;
  for (syntax::File& file : before.files) {
    syntax::File& part = graft.files.emplace_back(syntax::File{file.source, file.in_library, {}});
    for (Declaration& declaration : file.declarations) {
      if (std::ranges::count(needed, &declaration) == 0) continue;
      if (const auto given = old_settings.find(declaration.name.text); given != old_settings.end())
        graft.settings[old_name_of(given->first)] = given->second;
      edit_words(declaration, [&](syntax::Word role, std::string& word) {
        if (role == syntax::Word::Name && names.contains(word)) word = old_name_of(word);
      });
      declaration.replaces = false;
      part.declarations.push_back(std::move(declaration));
    }
  }
  return graft;
}

}  // namespace kr::redesign
