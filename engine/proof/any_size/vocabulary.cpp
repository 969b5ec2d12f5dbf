#include "proof/any_size/vocabulary.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::any_size {
namespace {

constexpr size_t kMostAtoms = 400;
constexpr Int kMostValues = 8;  // That an index or a number is tried with.

const Type* without_none(const Type* type) { return type->is(Kind::Optional) ? type->element : type; }

bool is_number(const Type* type) { return type->is(Kind::Int) || type->is(Kind::Duration); }

}  // namespace

Vocabulary::Vocabulary(System& system, bool rich) : system_(system), rich_(rich) {
  add_variables();
  for (const Symbol* symbol : system.translator.symbols.all()) add_symbol(*symbol);
  add_clocks();
  for (size_t i = 0; i < scalars_.size(); ++i) {
    for (size_t j = 0; j < i; ++j) add_pair(scalars_[j], scalars_[i]);
  }
  if (rich && system.clocks.empty()) add_quantified();
}

std::string Vocabulary::fresh_name(const std::string& stem) const {
  std::string name = stem;
  while (system_.translator.symbols.find(name, system_.outsider()) != nullptr ||
         std::ranges::count(variables_, name, &Variable::name) != 0)
    name += "_";
  return name;
}

void Vocabulary::add_variables() {
  Logic& logic = system_.logic;
  for (const Logic::Sort& sort : logic.sorts) {
    const Symbol* declared = *std::ranges::find_if(system_.translator.symbols.all(), [&](const Symbol* symbol) {
      return symbol->kind() == Declared::Symmetric && symbol->type == sort.type;
    });
    const std::string initial(1, static_cast<char>(std::tolower(sort.type->name[0])));
    for (int i = 0; i < (rich_ ? 2 : 1); ++i) {
      const std::string name = fresh_name(i == 0 ? initial : initial + "2");
      variables_.push_back({name, declared->full_name(), sort.type,
                            logic.context.constant(("$" + name).c_str(), logic.sort_of(sort.type))});
    }
  }
  for (size_t i = 0; rich_ && i < variables_.size(); i += 2) {
    const std::string& first = variables_[i].name;
    const std::string& second = variables_[i + 1].name;
    add({{}, nullptr, {i, i + 1}}, fmt::format("{} == {}", first, second), fmt::format("{} != {}", first, second));
  }
}

std::string Vocabulary::spell(const Type* type, Int value) const {
  std::string text = system_.translator.machine.types.spell(type, value);
  const compile::Symbols& symbols = system_.translator.symbols;
  const bool hidden =
      symbols.find(text, system_.outsider()) != nullptr || std::ranges::count(variables_, text, &Variable::name) != 0;
  for (const Symbol* symbol : symbols.all()) {
    if (hidden && symbol->kind() == Declared::Enum && symbol->type == without_none(type))
      return symbol->full_name() + "." + text;
  }
  return text;
}

std::vector<std::pair<std::string, Vocabulary::Uses>> Vocabulary::values_of(const Type* type) const {
  std::vector<std::pair<std::string, Uses>> values;
  if (type->symmetric >= 0 && type->is(Kind::Optional)) values.push_back({"none", {}});
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (variables_[i].type->symmetric == type->symmetric) values.push_back({variables_[i].name, {i}});
  }
  for (Int i = type->range.lo; type->symmetric < 0 && i <= type->range.hi; ++i) {
    if (i == type->range.lo + 2 * kMostValues) break;
    values.push_back({spell(type, i), {}});
  }
  return values;
}

std::vector<Vocabulary::Path> Vocabulary::indexed(const std::vector<Path>& paths, const Types& indices) const {
  std::vector<Path> all = paths;
  for (const Type* index : indices) {
    for (const Path& shorter : std::exchange(all, {})) {
      for (const auto& [text, uses] : values_of(index)) {
        if (all.size() == kMostAtoms) break;
        Path& path = all.emplace_back(shorter);
        path.text += "[" + text + "]";
        path.uses.insert(uses.begin(), uses.end());
      }
    }
  }
  return all;
}

void Vocabulary::add_symbol(const Symbol& symbol) {
  Translator& translator = system_.translator;
  if (!translator.places.contains(&symbol) && symbol.kind() != Declared::Func) return;
  const Symbol& outermost = symbol.actor != nullptr ? *symbol.actor : symbol;
  if (translator.symbols.find(outermost.name(), system_.outsider()) != &outermost) return;
  std::vector<Path> paths{{outermost.name(), nullptr}};
  const Types of_actor = symbol.actor != nullptr ? translator.indices_of(*symbol.actor) : Types{};
  const Types indices = translator.indices_of(symbol);
  paths = indexed(paths, of_actor);
  for (Path& path : paths) path.text += symbol.actor != nullptr ? "." + symbol.name() : "";
  const auto element_of = [&](const Place& all) {
    const Type* type = all.type;
    for (size_t i = 0; i < indices.size(); ++i) type = type->element;
    return type;
  };
  for (const Path& path : indexed(paths, {indices.begin() + std::ssize(of_actor), indices.end()})) {
    if (symbol.kind() == Declared::Func) {
      add_function(symbol, path);
    } else if (symbol.kind() != Declared::Process) {
      add_path({path.text, element_of(translator.places.at(&symbol)), path.uses});
    } else if (const auto& stages = symbol.declaration->stages; !stages.empty()) {
      add(path, fmt::format("running({})", path.text), fmt::format("!running({})", path.text));
      for (const std::vector<syntax::Step>& stage : stages) {
        const std::string waits = fmt::format("running({}.{})", path.text, stage[0].name.text);
        add(path, waits, "!" + waits);
      }
      std::map<std::string, const Type*> visible;
      for (const Translator::Variable& variable : translator.variables.at(&symbol))
        visible[variable.name] = element_of(variable.all);
      for (const auto& [name, type] : visible) add_path({path.text + "." + name, type, path.uses});
    }
  }
}

// The model's own predicates are what its properties are written in.
void Vocabulary::add_function(const Symbol& function, const Path& name) {
  Translator& translator = system_.translator;
  const syntax::Declaration& declaration = *function.declaration;
  const auto scope = translator.enter(function);
  const auto plain = [](const syntax::Statement& statement) {
    return statement.kind == syntax::Statement::Kind::Return || statement.kind == syntax::Statement::Kind::Let;
  };
  if (!rich_ || !declaration.type || !std::ranges::all_of(declaration.step.body, plain)) return;
  try {
    const Types parameters = translator.types(declaration.step.parameters);
    if (!translator.type(*declaration.type)->is(Kind::Bool)) return;
    if (!std::ranges::all_of(parameters, [](const Type* type) { return type->is(Kind::Symmetric); })) return;
    for (const Path& arguments : indexed({{"", nullptr, name.uses}}, parameters)) {
      std::string listed = arguments.text.empty() ? "" : arguments.text.substr(1, arguments.text.size() - 2);
      for (size_t at = 0; (at = listed.find("][")) != std::string::npos;) listed.replace(at, 2, ", ");
      add(arguments, fmt::format("{}({})", name.text, listed), fmt::format("!{}({})", name.text, listed));
    }
  } catch (const InputError&) {
    return;  // A function that no step calls may be beyond the encoding.
  }
}

void Vocabulary::add_path(const Path& path) {
  const Type* type = path.type;
  const auto guarded = [&](const std::string& guard) {
    return path.guard.empty() ? guard : path.guard + " && " + guard;
  };
  if (type->is(Kind::Struct)) {
    for (const Type::Field& field : type->fields)
      add_path({path.text + "." + field.name, field.type, path.uses, path.guard});
  } else if (type->is(Kind::Array)) {
    for (const Path& element : indexed({{path.text, type->element, path.uses, path.guard}}, {type->index}))
      add_path(element);
  } else if (type->is(Kind::Queue)) {
    add_scalar({path.text + ".len()", type->index, path.uses, path.guard});
    add_path({path.text + ".front()", type->element, path.uses, guarded(path.text + ".len() > 0")});
    if (!type->element->finite_scalar) return;
    for (auto [value, uses] : values_of(type->element)) {
      uses.insert(path.uses.begin(), path.uses.end());
      add({{}, nullptr, uses, path.guard}, value + " in " + path.text, fmt::format("!({} in {})", value, path.text));
    }
  } else if (type->is(Kind::Optional) && !type->finite_scalar) {
    add(path, path.text + " == none", path.text + " != none");
    add_path({path.text, type->element, path.uses, guarded(path.text + " != none")});
  } else {
    add_scalar(path);
  }
}

void Vocabulary::add_scalar(const Path& path) {
  scalars_.push_back(path);
  const Type* type = path.type;
  if (type->is(Kind::Bool)) return add(path, path.text, "!" + path.text);
  if (is_number(type)) {
    const core::Range range = type->finite_scalar ? type->range : core::Range{-1, kMostValues / 2};
    for (Int i = range.lo; i < range.hi; ++i) {
      if (i == range.lo + kMostValues) i = range.hi - 1;
      add(path, fmt::format("{} <= {}", path.text, spell(type, i)), fmt::format("{} > {}", path.text, spell(type, i)));
      if (i > range.lo)
        add(path, fmt::format("{} == {}", path.text, spell(type, i)),
            fmt::format("{} != {}", path.text, spell(type, i)));
    }
    return;
  }
  for (auto [value, uses] : values_of(type)) {
    uses.insert(path.uses.begin(), path.uses.end());
    add({{}, type, uses, path.guard}, path.text + " == " + value, path.text + " != " + value);
  }
}

// Truths and members are compared well enough through their values.
void Vocabulary::add_pair(const Path& a, const Path& b) {
  const bool numbers = is_number(a.type) && a.type->kind == b.type->kind;
  if (!a.guard.empty() || !b.guard.empty()) return;
  if (!numbers && (a.type != b.type || a.type->is(Kind::Bool) || a.type->symmetric >= 0)) return;
  Path about{{}, nullptr, a.uses};
  about.uses.insert(b.uses.begin(), b.uses.end());
  add(about, a.text + " == " + b.text, a.text + " != " + b.text);
  if (!numbers) return;
  add(about, a.text + " <= " + b.text, a.text + " > " + b.text);
  add(about, a.text + " >= " + b.text, a.text + " < " + b.text);
}

// A wait is bounded by the deadlines that ran out before another began.
void Vocabulary::add_clocks() {
  std::set<Millis> sums{0};
  std::vector<Path> paths;
  for (const System::Clock& clock : system_.clocks) {
    const Step& step = system_.steps[clock.step];
    for (const Millis sum : std::set(sums)) {
      for (const Millis deadline : constants_in(step.timing.within)) {
        if (std::ssize(sums) < 2 * kMostValues) sums.insert(sum + deadline);
      }
    }
    std::ranges::copy(indexed({{clock.name, nullptr}}, step.types), std::back_inserter(paths));
  }
  std::set<Millis> lengths = system_.bounds();
  lengths.insert(sums.begin(), sums.end());
  const auto compare = [&](Path about, const Path& other, const std::string& bound) {
    about.uses.insert(other.uses.begin(), other.uses.end());
    add(about, about.text + " <= " + bound, about.text + " > " + bound);
  };
  for (const Path& path : paths) {
    for (const Millis length : lengths) compare(path, {}, format_duration(length));
  }
  for (const Millis sum : sums) {
    for (const Path& path : paths) {
      for (const Path& other : paths) {
        if (&other != &path) compare(path, other, sum == 0 ? other.text : other.text + " + " + format_duration(sum));
      }
    }
  }
}

// That some member has a quality, that few do, and that a number says how many do.
void Vocabulary::add_quantified() {
  const Int most = std::min(system_.logic.largest_compared(), kMostValues / 2);
  for (const Atom& atom : std::vector(atoms_)) {
    if (atom.uses.size() != 1 || *atom.uses.begin() % 2 == 0) continue;
    const Variable& variable = variables_[*atom.uses.begin()];
    for (const std::string& quality : {atom.text, atom.negated}) {
      const std::string among = fmt::format("{}: {} {{ {} }}", variable.name, variable.type_name, quality);
      add({}, "exists " + among, "!exists " + among);
      for (Int bound = 2; bound <= most && quality == atom.text; ++bound)
        add({}, fmt::format("count {} <= {}", among, bound), fmt::format("count {} > {}", among, bound));
      for (const Path& number : scalars_) {
        if (number.type->is(Kind::Int) && number.uses.empty())
          add(number, number.text + " == count " + among, number.text + " != count " + among);
      }
    }
  }
}

void Vocabulary::add(const Path& about, const std::string& text, const std::string& negated) {
  if (atoms_.size() == kMostAtoms) return;
  const std::string whole = about.guard.empty() ? text : fmt::format("({} && {})", about.guard, text);
  syntax::Binders binders;
  Values values;
  for (const Variable& variable : variables_) {
    binders.push_back({{variable.name, {}}, nullptr});
    values.push_back({variable.type, {variable.term}});
  }
  const Term term = system_.holds(whole, system_.state, binders, values);
  const Machine& machine = system_.translator.machine;
  const auto same = [](const Term& a, const Term& b) { return z3::eq(a, b); };
  const bool harmless = machine.context.fails.is_false() && machine.context.cut.is_false() &&
                        std::ranges::equal(machine.state->cells, system_.state, same);
  if (term.is_true() || term.is_false() || (!harmless && about.guard.empty())) return;
  if (std::ranges::any_of(atoms_, [&](const Atom& atom) { return same(atom.term, term); })) return;
  atoms_.push_back({whole, about.guard.empty() ? negated : "!" + whole, about.uses, term});
}

std::string Vocabulary::text(const Clause& clause) const {
  Uses uses;
  std::vector<std::string> premises;
  std::vector<std::string> conclusions;
  for (const Literal literal : clause) {
    const Atom& atom = atoms_[literal / 2];
    uses.insert(atom.uses.begin(), atom.uses.end());
    const bool concludes = literal % 2 == 0 || (literal == clause.back() && conclusions.empty());
    (concludes ? conclusions : premises).push_back(concludes && literal % 2 != 0 ? atom.negated : atom.text);
  }
  const std::string body = (premises.empty() ? "" : join(premises, " && ") + " implies ") + join(conclusions, " || ");
  std::vector<std::string> binders;
  for (const size_t use : uses) binders.push_back(variables_[use].name + ": " + variables_[use].type_name);
  return binders.empty() ? "(" + body + ")" : fmt::format("forall {} {{ {} }}", join(binders), body);
}

std::set<Row> Vocabulary::rows(const Structure& state, core::Pool& pool) const {
  Grounder ground(system_, state, pool);
  Types types;
  Terms terms;
  for (const Variable& variable : variables_) {
    types.push_back(variable.type);
    terms.push_back(variable.term);
  }
  std::set<Row> rows;
  std::vector<std::map<Members, bool>> known(atoms_.size());
  for (const Members& members : choices(types, state.sizes)) {
    Row row;
    for (size_t i = 0; i < atoms_.size(); ++i) {
      Members used;
      for (const size_t use : atoms_[i].uses) used.push_back(members[use]);
      const auto [entry, fresh] = known[i].try_emplace(used);
      if (fresh) entry->second = ground(atoms_[i].term, terms, members) == core::kTrue;
      row.push_back(entry->second);
    }
    rows.insert(std::move(row));
  }
  return rows;
}

// By symmetry, all that matters of a choice of members is which of them are the same.
std::vector<Row> Vocabulary::sample(Instance& instance, Budget& budget) const {
  Grounder ground(system_, instance.structure, instance.model.pool);
  Types types;
  Terms terms;
  for (const Variable& variable : variables_) {
    types.push_back(variable.type);
    terms.push_back(variable.term);
  }
  Sizes sizes = instance.structure.sizes;
  for (int& size : sizes) size = std::min(size, 2);
  std::vector<std::vector<core::Expr>> probes;
  for (const Members& members : choices(types, sizes)) {
    bool canonical = true;
    for (size_t i = 0; rich_ && i < members.size(); i += 2) canonical = canonical && members[i] == 0;
    if (!canonical) continue;
    probes.emplace_back();
    for (const Atom& atom : atoms_) probes.back().push_back(ground(atom.term, terms, members));
  }
  return instance.sample(probes, budget);
}

}  // namespace kr::any_size
