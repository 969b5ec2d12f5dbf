#include "language/operators/catalogue.hpp"

#include "base/text.hpp"
#include "language/syntax/walk.hpp"

namespace kr::operators {
namespace {

constexpr const char* kKindsFolder = "models/operators/kinds";
constexpr size_t kMostNames = 200;

std::string generated(const std::string& stem, int number) {
  constexpr int kLetters = 26;
  const std::string letter(1, static_cast<char>('a' + number % kLetters));
  return number < kLetters ? stem + letter : generated(stem, number / kLetters - 1) + letter;
}

bool add_slot(Kind& kind, Slot slot, const Span& span) {
  const auto known = std::ranges::find(kind.slots, slot.name, &Slot::name);
  if (known != kind.slots.end()) {
    known->is_created = known->is_created || slot.is_created;
    if (!slot.stem.empty()) known->stem = slot.stem;  // The loader knows a made-up pod only by its name.
    return false;
  }
  if (kind.slots.size() == kMostNames) {
    refuse("too-large", fmt::format("a {} can have more names than the limit of {}", kind.name.text, kMostNames), span);
  }
  kind.slots.push_back(std::move(slot));
  return true;
}

}  // namespace

Path built_in_kind(const std::string& name) { return {fmt::format("{}/{}.kr", kKindsFolder, name), true}; }

const Slot* Kind::slot_named(const std::string& text) const {
  const auto found = std::ranges::find(slots, text, &Slot::name);
  return found == slots.end() ? nullptr : &*found;
}

Catalogue::Catalogue(const syntax::Program& program, const Setup& setup, const Files& files)
    : setup(setup), files_(files) {
  for (const syntax::File& file : program.files) {
    for (const syntax::Declaration& each : file.declarations) {
      using Declared = syntax::Declaration::Kind;
      if (file.in_library || each.replaces) continue;
      if (each.kind == Declared::Struct) types_.emplace(each.name.text, each);
      if (each.kind >= Declared::Param && each.kind <= Declared::Func) own_names_.insert(each.name.text);
    }
  }
}

Kind* Catalogue::declared(const std::string& name) {
  const auto found = std::ranges::find(kinds, name, [](const Kind& kind) { return kind.name.text; });
  return found == kinds.end() ? nullptr : &*found;
}

Kind& Catalogue::kind(const syntax::Name& name) {
  if (Kind* known = declared(name.text)) return *known;
  if (!files_.exists(built_in_kind(name.text))) {
    std::vector<std::string> names;
    for (const Kind& each : kinds) {
      if (!each.is_built_in) names.push_back(each.name.text);
    }
    for (const Path& path : files_.list({kKindsFolder, true})) names.push_back(path.name.stem());
    refuse("unknown-kind", fmt::format("there is no kind '{}'", name.text), name.span,
           suggest_or_list(name.text, names, "kinds") + fmt::format(" ('resource {} {{}}' declares one)", name.text));
  }
  Kind& kind = kinds.emplace_back(Kind{name, true});
  declare(fill_in(files_.read(built_in_kind(name.text)), {}).operators.at(0), false);
  return kind;
}

void Catalogue::declare(syntax::OperatorDeclaration& resource, bool by_the_model) {
  const syntax::Name& name = resource.of;
  if (std::isupper(static_cast<unsigned char>(name.text[0])) == 0)
    refuse("syntax", "a kind starts with a capital letter", name.span);
  const bool is_new = declared(name.text) == nullptr && !files_.exists(built_in_kind(name.text));
  Kind& kind = is_new ? kinds.emplace_back(Kind{name}) : this->kind(name);
  if (by_the_model && std::exchange(kind.is_declared, true))
    refuse("duplicate-name", fmt::format("the resource {} is declared twice", name.text), name.span);
  std::ranges::move(resource.spec, std::back_inserter(kind.spec));
  std::ranges::move(resource.status, std::back_inserter(kind.status));
  std::ranges::move(resource.rules, std::back_inserter(kind.rules));
}

const syntax::Declaration* Catalogue::user_type(const syntax::Type& type) const {
  const auto found = type.kind == syntax::Type::Kind::Named ? types_.find(type.first->text) : types_.end();
  return found == types_.end() ? nullptr : &found->second;
}

std::vector<Leaf> Catalogue::leaves(const syntax::Binders& fields, const std::string& path) const {
  if (std::ranges::count(path, '.') > syntax::kDeepestNesting / 10)
    refuse("too-deep", "these fields are nested too deeply, or in themselves", fields.at(0).name.span);
  std::vector<Leaf> all;
  for (const auto& [name, type] : fields) {
    const std::string own = path + "." + name.text;
    const syntax::Declaration* record = user_type(*type);
    std::ranges::move(record == nullptr ? std::vector<Leaf>{{own, type.get()}} : leaves(record->indices, own),
                      std::back_inserter(all));
  }
  return all;
}

void Catalogue::pin(syntax::Expr& expr) const {
  if (expr.kind == syntax::Expr::Kind::Name && own_names_.contains(expr.text)) expr.text.insert(0, ".");
}

syntax::TypePtr Catalogue::pinned(syntax::TypePtr type) const {
  syntax::Walk{[&](syntax::ExprPtr& expr) { pin(*expr); }}.through(type);
  return type;
}

std::string Catalogue::add_pattern(Pattern pattern) {
  patterns.push_back(std::move(pattern));
  return fmt::format("name${}", patterns.size() - 1);
}

void Catalogue::add_label(const syntax::Name& key, LabelType type) {
  const auto& [first, span] = labels.emplace(key.text, std::pair(type, key.span)).first->second;
  if (first == type) return;
  refuse("type", fmt::format("the label '{}' has another sort of value on line {}", key.text, span.line), key.span,
         "a label is a UID, a name or a number, and always the same one of those");
}

void Catalogue::add_label_if_given(const syntax::Name& key, LabelType type) {
  const auto has_it = [&](const Given& given) {
    const Written* written = given.fields.member("labels");
    return written != nullptr && written->member(key.text) != nullptr;
  };
  if (std::ranges::any_of(setup.givens, has_it)) add_label(key, type);
}

std::string Catalogue::enumerator(const std::string& type, const syntax::Name& value) {
  syntax::ExprPtr member = quoter.expression(value.span, type + ".value");
  member->text = value.text;
  return quoter.put(std::move(member));
}

std::string Catalogue::finalizer(const syntax::Name& name) {
  finalizers.insert(name.text);
  return enumerator("Finalizer", name);
}

std::string Catalogue::text(const syntax::Name& name) {
  texts.insert(name.text);
  return enumerator("Text", name);
}

std::vector<std::pair<Row, std::string>> Catalogue::expansions(const Pattern& pattern) const {
  std::vector<std::pair<Row, std::string>> all{{{}, pattern.pieces[0]}};
  for (size_t hole = 0; hole < pattern.holes.size(); ++hole) {
    Row values;
    for (int number = 0; pattern.holes[hole] == nullptr && number <= setup.room; ++number)
      values.push_back(std::to_string(number));
    for (const Slot& slot : pattern.holes[hole] == nullptr ? std::vector<Slot>() : pattern.holes[hole]->slots)
      values.push_back(slot.name);
    for (const auto& [chosen, text] : std::exchange(all, {})) {
      for (const std::string& value : values) {
        all.emplace_back(chosen, text + value + pattern.pieces[hole + 1]).first.push_back(value);
        if (all.size() > kMostNames * kMostNames) refuse("too-large", "this stands for too many names", pattern.span);
      }
    }
  }
  return all;
}

std::string Catalogue::add_given_names() {
  std::set<std::string> homes;
  for (const Given& given : setup.givens) {
    Kind* kind = declared(given.kind);
    if (kind == nullptr) continue;
    const Slot* namesake = kind->slot_named(given.name);
    if (namesake != nullptr && namesake->name_space != given.name_space && given.is_there) {
      refuse("duplicate-object", fmt::format("there is a {} {} in two namespaces", given.kind, given.name),
             given.fields.span, "a reconciler's model tells objects apart by name: check one namespace at a time");
    }
    add_slot(*kind, {given.name, given.name_space}, given.fields.span);
    if (primaries.contains(given.kind)) homes.insert(given.name_space);
  }
  if (homes.size() > 1) {
    refuse("bad-value",
           "the objects that are reconciled are in several namespaces: " + join({homes.begin(), homes.end()}), {},
           "check one namespace at a time");
  }
  return homes.empty() ? setup.name_space : *homes.begin();
}

bool Catalogue::add_names(const Pattern& pattern, const std::string& home) const {
  bool has_added = false;
  for (const auto& [values, text] : expansions(pattern)) {
    const std::string stem = text.ends_with('*') ? text.substr(0, text.size() - 1) : "";
    for (int copy = 0; copy < (stem.empty() ? 1 : setup.room); ++copy)
      has_added |=
          add_slot(*pattern.kind, {stem.empty() ? text : generated(stem, copy), home, stem, true}, pattern.span);
  }
  return has_added;
}

// One name can be made from another.
void Catalogue::find_names() {
  const std::string home = add_given_names();
  for (bool has_more = true; std::exchange(has_more, false);) {
    for (const Pattern& pattern : patterns) has_more |= pattern.is_created && add_names(pattern, home);
  }
}

}  // namespace kr::operators
