#include "runs/explore/vocabulary.hpp"

#include <numeric>

#include "base/text.hpp"
#include "runs/replay/script.hpp"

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

// The values of one index or argument that are worth a look.
std::vector<core::Int> values_for(const evaluate::Stepper& stepper, const core::Type& type, const std::string& text) {
  constexpr core::Int kFew = 13;
  std::vector<core::Int> values;
  for (core::Int value = type.range.lo; value <= type.range.hi; ++value) {
    if (has_part(text, stepper.spell(&type, value), true)) values.push_back(value);
  }
  if (!values.empty()) return values;
  for (core::Int i = 0; i < std::min(type.count(), kFew); ++i) values.push_back(type.range.lo + i);
  return values;
}

void add_instances(const evaluate::Stepper& stepper, int family, const std::string& text,
                   std::vector<walk::Instance>& instances) {
  constexpr core::Int kMostListed = 4096;
  const core::Int count = replay::instances_in(stepper.families()[family]);
  std::vector<core::Int> numbers{0};
  for (const core::Type* type : stepper.families()[family].dimensions) {
    std::vector<core::Int> values(count <= kMostListed ? type->count() : 0);
    std::iota(values.begin(), values.end(), type->range.lo);
    if (values.empty()) values = values_for(stepper, *type, text);
    for (const core::Int number : std::exchange(numbers, {})) {
      for (const core::Int value : values) numbers.push_back(number * type->count() + value - type->range.lo);
    }
    numbers.resize(std::min<size_t>(numbers.size(), kMostListed));
  }
  for (const core::Int number : numbers) instances.push_back({family, number});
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
      if (kind != Declared::Import && kind < Declared::Invariant && !declaration.name.text.empty() &&
          !syntax::field_path(declaration.name.text))
        words.insert(declaration.name.text);
      if (kind != Declared::Enum) continue;
      for (const syntax::Binder& value : declaration.indices) words.insert(value.name.text);
    }
  }
  return words;
}

Words words_after(Design& design, std::string_view path) {
  const std::string owner = without_indices(path);
  Words words;
  for (const evaluate::Column& column : design.stepper().columns()) {
    if (column.role != evaluate::Column::Role::State) continue;
    const std::string name = without_indices(join(column.path, ""));
    const size_t next = owner.size() + 1;
    if (name.starts_with(owner + ".")) words.insert(name.substr(next, name.find('.', next) - next));
  }
  for (const syntax::File& file : design.program().files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      if (declaration.name.text != owner) continue;
      for (const syntax::Declaration& member : declaration.members) words.insert(member.name.text);
    }
  }
  for (const auto& type : design.names().types) {
    if (type->name == owner) words.insert(type->enumerators.begin(), type->enumerators.end());
  }
  if (!words.empty()) return words;
  // It is a constant or a call, and may be of any struct.
  for (const auto& type : design.names().types) {
    for (const core::Type::Field& field : type->fields) words.insert(field.name);
  }
  return words;
}

Words variable_names(const evaluate::Stepper& stepper) {
  Words names;
  for (const evaluate::Column& column : stepper.columns()) {
    if (column.role == evaluate::Column::Role::State && !column.bookkeeping) names.insert(column.path[0]);
  }
  return names;
}

std::string compact_id(const evaluate::Stepper& stepper, walk::Instance instance) {
  std::string id = stepper.label(instance).id;
  std::erase(id, ' ');
  return id;
}

std::vector<walk::Instance> matching(const evaluate::Stepper& stepper, const std::vector<walk::Instance>& instances,
                                     const std::vector<std::string>& words) {
  const std::string all = join(words, "");
  std::array<std::vector<walk::Instance>, 3> by_likeness;
  for (const walk::Instance instance : instances) {
    const std::string id = compact_id(stepper, instance);
    const auto has_parts = [&](bool whole) {
      return std::ranges::all_of(words, [&](const std::string& word) {
        return has_part(id, word, whole) || has_part(stepper.families()[instance.family].declared, word, whole);
      });
    };
    if (id == all) by_likeness[0].push_back(instance);
    if (has_parts(false)) by_likeness[has_parts(true) ? 1 : 2].push_back(instance);
  }
  return *std::find_if(by_likeness.begin(), by_likeness.end() - 1, [](const auto& found) { return !found.empty(); });
}

std::vector<walk::Instance> matching(const evaluate::Stepper& stepper, const std::vector<std::string>& words) {
  std::vector<walk::Instance> instances;
  for (int family = 0; family < std::ssize(stepper.families()); ++family)
    add_instances(stepper, family, join(words, ","), instances);
  return matching(stepper, instances, words);
}

}  // namespace kr::explore
