#include "language/evaluate/stepper.hpp"

#include "language/compile/idioms.hpp"
#include "language/evaluate/families.hpp"
#include "language/evaluate/grounds.hpp"

namespace kr::evaluate {
namespace {

constexpr std::uint64_t kWorkOfAStep = 500;  // What choosing it and keeping its time come to, beside its own.

const Block& body_of(FamilyCode& code) {
  if (!code.body) code.body = code.lower_body();
  return *code.body;
}

}  // namespace

// Its properties stand in an actor of their own, whose members are its constants, so the program never sees these.
struct Stepper::Guest {
  syntax::File file;
  syntax::Declaration heading{.kind = Declared::Environment};
  Symbol actor{&heading, false};
  std::deque<Symbol> symbols{};
  std::deque<Claim> claims{};
};

Stepper::Stepper(Lowering& lowering)
    : lowering_(lowering), machine_(lowering.machine), families_(std::make_unique<Families>(lowering)) {
  std::set<std::uint64_t> seen;
  list_starts(0, seen);
  if (starts_.empty()) refuse("bad-start", "the init blocks leave the model with no initial state");
  start(0);
}

Stepper::~Stepper() = default;

void Stepper::list_starts(size_t block, std::set<std::uint64_t>& seen) {
  Store& store = machine_.store;
  if (!seen.insert(hash() + block).second) return;
  if (block == families_->init_blocks.size()) {
    if (std::ssize(starts_) == compile::kMostElements) refuse("too-large", "the model has too many initial states");
    store.begin_step();
    families_->fill_caches();
    starts_.push_back(changes(0, steps()));
    return undo();
  }
  FamilyCode& code = families_->init_blocks[block];
  const Block& body = body_of(code);
  std::vector<std::vector<Int>> choices;
  code.enabled->each([&](std::span<const Int> choice) {
    choices.emplace_back(choice.begin(), choice.end());
    return true;
  });
  for (const std::vector<Int>& choice : choices) {
    const Bound bound(code.variables, choice);
    store.begin_step();
    if (const Ending ending = machine_.run(body); ending.kind != Ending::Kind::Done)
      refuse("bad-start", ending.message, ending.span);
    store.count_uses();
    list_starts(block + 1, seen);
    undo();
  }
}

void Stepper::start(size_t index) {
  Store& store = machine_.store;
  while (steps() > 0) undo();
  if (started_ == index) return;
  store.begin_step();
  if (started_) {
    for (const Write& write : starts_[*started_]) store.write(*write.column, write.cell, write.before);
  }
  for (const Write& write : starts_.at(index)) store.write(*write.column, write.cell, write.after);
  store.count_uses();
  store.forget_steps();
  started_ = index;
}

const std::vector<Family>& Stepper::families() const { return families_->families; }

Int Stepper::most_members() const {
  Int members = 0;
  for (const Family& family : families()) {
    for (const Type* type : family.dimensions) members = std::max(members, type->symmetric >= 0 ? type->count() : 0);
  }
  return members;
}

std::vector<Int> Stepper::binding(Instance instance) const {
  const std::vector<const Type*>& dimensions = families()[instance.family].dimensions;
  std::vector<Int> values(dimensions.size());
  for (size_t i = values.size(); i-- > 0; instance.number /= dimensions[i]->count())
    values[i] = dimensions[i]->range.lo + instance.number % dimensions[i]->count();
  return values;
}

std::optional<Instance> Stepper::instance(int family, std::span<const Int> binding) const {
  const Nodes& variables = families_->code[family].variables;
  const std::optional<Int> number = binding.size() == variables.size() ? number_of(variables, binding) : std::nullopt;
  return number ? std::optional(Instance{family, *number}) : std::nullopt;
}

core::Action Stepper::label(Instance instance) const {
  const Family& family = families()[instance.family];
  core::Action action{.name = family.name,
                      .declared = family.declared,
                      .binding = binding(instance),
                      .in_library = family.in_library,
                      .span = family.span,
                      .fairness = family.fairness};
  std::vector<std::string> words;
  for (size_t i = 0; i < action.binding.size(); ++i) words.push_back(spell(family.dimensions[i], action.binding[i]));
  compile::identify(action, {family.actor, family.owner, family.suffix}, words, family.of_actor, family.of_owner);
  return action;
}

bool Stepper::is_enabled(Instance instance) {
  return families_->code[instance.family].enabled->holds(binding(instance));
}

bool Stepper::each_enabled(int family, const Visit& visit, const std::function<bool(Int)>& wanted) {
  FamilyCode& code = families_->code[family];
  return code.enabled->each(
      [&](std::span<const Int> choice) {
        return visit({family, number_of(code.variables, choice).value()}, choice);
      },
      wanted);
}

Stepper::Wait Stepper::wait(Instance instance) {
  const FamilyCode& code = families_->code[instance.family];
  if (code.after->op == Op::Constant && code.within->op == Op::Constant) return {code.after->value, code.within->value};
  const Bound bound(code.variables, binding(instance));
  return {machine_.value(code.after), machine_.value(code.within)};
}

std::string Stepper::grounds(Instance instance) {
  const FamilyCode& code = families_->code[instance.family];
  const Bound bound(code.variables, binding(instance));
  return grounds_of(lowering_, code.guard);
}

std::vector<Stepper::Unmet> Stepper::unmet_clauses(Instance instance) {
  const FamilyCode& code = families_->code[instance.family];
  std::vector<Unmet> unmet;
  try {
    const std::vector<Clause> clauses = code.lower_clauses();
    const Bound bound(code.variables, binding(instance));
    for (const auto& [written, is_met, is_wait] : clauses) {
      if (machine_.value(is_met) == 0)
        unmet.push_back({written, is_wait, !is_met->reads_state, grounds_of(lowering_, is_met)});
    }
  } catch (const InputError&) {
    return unmet;  // The clauses before this one are what guards it.
  }
  return unmet;
}

Int Stepper::stage_of(int family, std::span<const Int> binding) {
  const FamilyCode& code = families_->code[family];
  const Bound bound(code.variables, binding);
  return code.position == nullptr ? 0 : machine_.value(code.position);
}

Ending Stepper::take(Instance instance, std::vector<Said>* said) {
  FamilyCode& code = families_->code[instance.family];
  const Block& body = body_of(code);
  const Bound bound(code.variables, binding(instance));
  machine_.spend(kWorkOfAStep);
  machine_.store.begin_step();
  Ending ending = machine_.run(body, said);
  if (ending.kind == Ending::Kind::Done) ending = machine_.run(families_->after_every_step);
  ending.kind == Ending::Kind::Done ? machine_.store.count_uses() : undo();
  return ending;
}

void Stepper::undo() { machine_.store.undo_step(); }

std::vector<Write> Stepper::lag(Instance sync) {
  const FamilyCode& code = families_->code[sync.family];
  const Bound bound(code.variables, binding(sync));
  return machine_.writes_of(code.refresh);
}

void Stepper::suppose(std::span<const Write> writes) {
  machine_.store.begin_step();
  for (const Write& write : writes) machine_.store.write(*write.column, write.cell, write.after);
  machine_.store.count_uses();
}

std::string Stepper::spell(const Type* scalar, Int value) const { return lowering_.types.spell(scalar, value); }

std::string Stepper::name_of(const Column& column, Int cell) const {
  return name_of_cell(lowering_.types, column, cell);
}

std::vector<Claim*> Stepper::adopt(syntax::File file) {
  Guest& guest = *guests_.emplace_back(std::make_unique<Guest>());
  guest.file = std::move(file);
  for (const syntax::Declaration& declaration : guest.file.declarations) {
    Symbol& symbol = guest.symbols.emplace_back(Symbol{&declaration, guest.file.in_library});
    if (!symbol.is_property()) guest.actor.members[symbol.name()] = &symbol;
  }
  std::vector<Claim*> claims;
  for (Symbol& symbol : guest.symbols) {
    if (!symbol.is_property()) continue;
    symbol.actor = &guest.actor;
    claims.push_back(&guest.claims.emplace_back(lowering_, symbol));
  }
  return claims;
}

Claim* Stepper::claim(const std::string& property) {
  for (const Symbol* symbol : lowering_.symbols.all()) {
    if (symbol->is_property() && symbol->name() == property)
      return &claims_.try_emplace(property, lowering_, *symbol).first->second;
  }
  return nullptr;
}

}  // namespace kr::evaluate
