#include "runs/explore/names.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "runs/explore/kinds.hpp"
#include "runs/explore/spelling.hpp"

namespace kr::explore {
namespace {

// Of the string or word with which the text begins, or else 1.
size_t leading_length(std::string_view text) {
  size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  while (is_word_letter(text[0]) && end < text.size() && is_word_letter(text[end])) ++end;
  return end;
}

// If an index or an argument begins right after the text: the array or function, and which of its places that is.
std::pair<std::string_view, size_t> enclosing(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  if (!text.ends_with('[') && !text.ends_with('(') && !text.ends_with(',')) return {};
  size_t position = 0;
  for (int depth = 0; !text.empty() && depth >= 0; text.remove_suffix(1)) {
    if (text.back() == ')' || text.back() == ']' || text.back() == '}') ++depth;
    if (text.back() == '(' || text.back() == '[' || text.back() == '{') --depth;
    if (text.back() == ',' && depth == 0) ++position;
  }
  size_t start = text.size();
  while (start > 0 && is_word_letter(text[start - 1])) --start;
  return {text.substr(start), position};
}

}  // namespace

Names::Names(const Design& design) : fields_(design.fields()), reserved_(opening_words(design)), taken_(reserved_) {
  for (const syntax::File& file : design.program().files) {
    for (const syntax::Declaration& declaration : file.declarations) note_signature(declaration);
  }
  for (const core::SymmetricType& type : design.names().symmetric) {
    const syntax::Expr* named = nullptr;
    for (const syntax::File& file : design.program().files) {
      for (const syntax::Declaration& declaration : file.declarations) {
        if (declaration.named && declaration.name.text == type.name) named = declaration.named.get();
      }
    }
    add_members(type, named, design.names());
  }
}

// A test by name stays right when the cluster changes. A member with no name of its own can only be told by its place.
void Names::add_members(const core::SymmetricType& type, const syntax::Expr* named, const core::Model& model) {
  const Words strings(model.strings.begin(), model.strings.end());
  for (size_t member = 0; member < type.members.size(); ++member) {
    const std::string& name = type.members[member];
    if (named != nullptr && strings.contains(name)) {
      add(name, type.name, [&](const std::string& variable) {
        return spell(*named, {{type.name, variable}}) + " == " + string_literal(name);
      });
    } else if (Entry* entry = enter(name, type.name)) {
      const std::string table = unused_word("is_" + entry->variable);
      entry->constant = [table, name = type.name, member, count = type.members.size()] {
        std::vector<std::string> cells(count, "false");
        cells[member] = "true";
        return fmt::format("const {}: [{}]bool = [{}]", table, name, join(cells));
      };
      entry->test = fmt::format("{}[{}]", table, entry->variable);
    }
  }
}

void Names::add(const std::string& name, const std::string& type,
                const std::function<std::string(const std::string&)>& test, const std::string& kind) {
  Entry* entry = enter(name, type);
  if (entry == nullptr) return;
  entry->test = test(entry->variable);
  const auto lineage = fields_.sorts.lineage(fields_.type_named(kind));
  if (!lineage.empty() && lineage.back()->name() == type) entry->kind = kind;
}

void Names::add_ambiguous(const std::string& name, const std::string& type, std::vector<std::string> meanings) {
  if (Entry* entry = enter(name, type)) entry->meanings = std::move(meanings);
}

Names::Entry* Names::enter(const std::string& name, const std::string& type) {
  types_.insert(type);
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 || reserved_.contains(name))
    return nullptr;
  if (!entered_.emplace(name, type).second) return nullptr;
  std::string variable = name;
  std::ranges::replace_if(variable, std::not_fn(is_word_letter), '_');
  entries_.push_back({name, unused_word(variable), type, type});
  taken_.insert(name);
  return &entries_.back();
}

std::string Names::unused_word(std::string word) {
  while (!taken_.insert(word).second) word += '_';
  return word;
}

std::vector<std::string> Names::all() const {
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  return names;
}

std::vector<std::string> Names::kinds_of(const std::string& name) const {
  std::vector<std::string> kinds;
  for (const Entry& entry : entries_) {
    if (entry.name == name) kinds.push_back(entry.kind);
  }
  return kinds;
}

const Names::Entry* Names::entry_at(std::string_view text) const {
  const Entry* longest = nullptr;
  for (const Entry& entry : entries_) {
    if (!text.starts_with(entry.name)) continue;
    if (text.size() > entry.name.size() && is_word_letter(text[entry.name.size()])) continue;
    if (longest == nullptr || entry.name.size() > longest->name.size()) longest = &entry;
  }
  if (longest == nullptr) return nullptr;
  const std::string_view rest = text.substr(longest->name.size());
  if (rest.size() < 2 || rest[0] != '-' || !is_word_letter(rest[1])) return longest;
  const std::string_view name = text.substr(0, longest->name.size() + 1 + leading_length(rest.substr(1)));
  refuse("unknown-name", fmt::format("unknown name '{}'", name), {}, suggest_or_list(name, all(), "names"));
}

void Names::note_signature(const syntax::Declaration& declaration) {
  const auto name_of = [](const syntax::Type& type) {
    return type.kind == syntax::Type::Kind::Named ? type.first->text : "";
  };
  for (const syntax::Declaration& member : declaration.members) note_signature(member);
  std::vector<std::string> types;
  if (declaration.kind == syntax::Declaration::Kind::Func) {
    for (const syntax::Binder& parameter : declaration.step.parameters) types.push_back(name_of(*parameter.type));
  } else if (declaration.type && declaration.type->index) {
    types = {name_of(*declaration.type->index)};
  } else if (declaration.value && declaration.value->kind == syntax::Expr::Kind::Comprehension) {
    types = {name_of(*declaration.value->binders[0].type)};
  }
  // Two actors may use one name in different ways.
  if (const auto [known, is_new] = signatures_.emplace(declaration.name.text, types); !is_new && known->second != types)
    known->second.clear();
}

// Objects are numbered, so the compiler would take a Job's number for a Deployment's without a word.
const Names::Entry* Names::fitted(const Entry& entry, std::string_view before) const {
  const auto [owner, position] = enclosing(before);
  const auto signature = signatures_.find(std::string(owner));
  const std::string wanted =
      signature == signatures_.end() || position >= signature->second.size() ? "" : signature->second[position];
  if (!types_.contains(wanted)) return &entry;
  for (const Entry& other : entries_) {
    if (other.name == entry.name && other.type == wanted) return &other;
  }
  refuse("type-mismatch",
         fmt::format("{} takes a value of type {} there, and {} is of type {}", owner, wanted, entry.name, entry.type));
}

const Names::Entry* Names::with_field(const Entry& entry, std::string_view after) const {
  const auto length = [&](const Entry& each) { return field_length(fields_, fields_.type_named(each.kind), after); };
  const Entry* best = &entry;
  for (const Entry& other : entries_) {
    if (other.name == entry.name && length(other) > length(*best)) best = &other;
  }
  return best;
}

// To ask whether it exists keeps a field from restricting the claim to the times when it does.
void Names::declare(const std::vector<const Entry*>& used, bool has_fields, Grounded& grounded) const {
  std::vector<std::string> parameters;
  std::vector<std::string> tests;
  for (const Entry* entry : used) {
    parameters.push_back(entry->variable + ": " + (has_fields ? entry->kind : entry->type));
    tests.push_back(entry->test);
    if (has_fields && fields_.find(fields_.type_named(entry->kind), syntax::kExistsField) != nullptr)
      tests.push_back(fmt::format("({0}.exists || !{0}.exists)", entry->variable));
    if (entry->constant) grounded.constants.insert(entry->constant());
  }
  grounded.parameters = join(parameters);
  grounded.test = join(tests, " && ");
}

Grounded Names::ground(std::string_view text) const {
  Grounded grounded;
  std::vector<const Entry*> used;
  Words other_words;
  bool has_fields = false;
  while (!text.empty()) {
    const Entry* entry = grounded.text.ends_with('.') ? nullptr : entry_at(text);
    if (entry != nullptr) {
      const std::string_view after = text.substr(entry->name.size());
      has_fields |= after.starts_with('.');
      entry = after.starts_with('.') ? with_field(*entry, after) : fitted(*entry, grounded.text);
    }
    if (entry != nullptr && !entry->meanings.empty())
      refuse("ambiguous-object", fmt::format("several objects are named {}", entry->name), {},
             "write " + join(entry->meanings, " or "));
    const size_t length = entry != nullptr ? entry->name.size() : leading_length(text);
    if (entry == nullptr) other_words.emplace(text.substr(0, length));
    if (entry != nullptr && std::ranges::count(used, entry) == 0) used.push_back(entry);
    grounded.text += entry != nullptr ? std::string_view(entry->variable) : text.substr(0, length);
    text.remove_prefix(length);
  }
  for (const Entry* entry : used) {
    if (entry->variable != entry->name && other_words.contains(entry->variable)) {
      refuse("duplicate-name", fmt::format("'{}' is needed here to stand for {}", entry->variable, entry->name), {},
             "give your variable another name");
    }
  }
  declare(used, has_fields, grounded);
  return grounded;
}

}  // namespace kr::explore
