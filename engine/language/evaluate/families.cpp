#include "language/evaluate/families.hpp"

#include "language/compile/actions.hpp"
#include "language/compile/idioms.hpp"

namespace kr::evaluate {
namespace {

bool has_goto(const syntax::Block& block) {
  return std::ranges::any_of(block, [](const syntax::Statement& statement) {
    return statement.kind == syntax::Statement::Kind::Goto || has_goto(statement.body) || has_goto(statement.otherwise);
  });
}

std::vector<std::string> type_names_of(const syntax::Binders& binders) {
  std::vector<std::string> names(binders.size());
  for (size_t i = binders.size(); i-- > 0;) {
    const syntax::TypePtr& type = binders[i].type;
    if (!type) names[i] = names.at(i + 1);
    if (type && type->kind == syntax::Type::Kind::Named) names[i] = type->first->text;
  }
  return names;
}

}  // namespace

Families::Families(Lowering& lowering) : lowering_(lowering), terms_(lowering.terms), values_(lowering.values) {
  lowering.name_members();
  for (Symbol* symbol : lowering.symbols.all()) {
    if (symbol->kind() == Declared::Var || symbol->kind() == Declared::Watch) lowering.start(*symbol);
    if (symbol->kind() == Declared::Process) lowering.variables_of(*symbol);
  }
  allocate_extras();
  for (Symbol* symbol : lowering.symbols.all()) {
    const syntax::Step& step = symbol->declaration->step;
    switch (symbol->kind()) {
      case Declared::Action:
        add({.owner = symbol, .step = &step, .fairness = compile::fairness_of(*symbol, step)});
        break;
      case Declared::Process: add_process(*symbol); break;
      case Declared::Watch: add_watch(*symbol); break;
      case Declared::Init: init_blocks.push_back(lower({symbol, &step})); break;
      default: break;
    }
  }
  hold_back_idle_families();
  if (may_restart()->is(0)) return;
  for (Symbol* symbol : lowering.symbols.all()) {
    if (compile::has_something_to_lose(symbol)) add_restart(*symbol);
  }
}

FamilyCode Families::lower(const Recipe& recipe) {
  Symbol& owner = *recipe.owner;
  const syntax::Step& step = *recipe.step;
  const Binding indices = lowering_.variables(lowering_.indices_of(owner));
  const auto own = indices.end() - std::ssize(owner.indices);
  const Lowering::Activation activation(lowering_, owner, {indices.begin(), own}, {});
  const Binding arguments = lowering_.variables(lowering_.types_of(step.parameters));
  if (!owner.indices.empty()) lowering_.bind(owner.declaration->indices, {own, indices.end()});
  Node guard = recipe.enter ? recipe.enter(indices) : terms_.truth(true);
  lowering_.bind(step.parameters, arguments);
  if (step.guard && !guard->is(0)) guard = terms_.all({guard, lowering_.condition(*step.guard)});

  const auto bound = [&](const syntax::ExprPtr& expr, Millis otherwise) {
    if (!expr || guard->is(0)) return terms_.constant(otherwise);
    const Node duration = lowering_.evaluate_as(*expr, lowering_.types.basic(Kind::Duration)).term;
    return terms_.check(duration, {0, core::kLargestInt}, terms_.hazard({expr->span, "a wait cannot be negative"}));
  };
  FamilyCode made{.variables = terms_of(indices), .after = bound(step.after, 0)};
  std::ranges::copy(terms_of(arguments), std::back_inserter(made.variables));
  guard = terms_.all({guard, terms_.less(made.after, terms_.constant(kUnbounded))});
  made.within = recipe.role == Family::Role::Older ? terms_.constant(kUnbounded) : bound(step.within, kUnbounded);
  made.enabled = std::make_unique<Query>(lowering_.machine, made.variables, guard);
  made.guard = guard;
  if (lowering_.frame.position) made.position = lowering_.frame.position->term;
  made.lower_clauses = [this, &step, after = made.after, frame = lowering_.frame] {
    const Scoped in_frame(lowering_.frame, frame);
    std::vector<Clause> clauses;
    if (step.guard) add_clauses(*step.guard, clauses);
    if (step.after) clauses.push_back({step.after.get(), terms_.less(after, terms_.constant(kUnbounded)), true});
    return clauses;
  };
  made.lower_body = [this, recipe, indices, frame = lowering_.frame] {
    const Scoped in_frame(lowering_.frame, frame);
    const Scoped in_step(lowering_.mode, {.in_step = true});
    return lowering_.collect(
        [&] { recipe.body ? recipe.body(indices) : lowering_.emit_scope([&] { lowering_.run(recipe.step->body); }); });
  };
  return made;
}

void Families::add_clauses(const syntax::Expr& guard, std::vector<Clause>& clauses) {
  if (guard.kind != syntax::Expr::Kind::Chain || guard.names[0].text != "&&")
    return clauses.push_back({&guard, lowering_.condition(guard)});
  for (const syntax::ExprPtr& operand : guard.operands) add_clauses(*operand, clauses);
}

void Families::add(const Recipe& recipe) {
  Symbol& owner = *recipe.owner;
  if (recipe.step->idle) idle_.insert(code.size());
  const FamilyCode& made = code.emplace_back(lower(recipe));
  const bool is_standby = recipe.role == Family::Role::Standby;
  Family family{.role = recipe.role,
                .actor = owner.actor->name(),
                .owner = owner.name(),
                .suffix = recipe.suffix,
                .name = recipe.step->name.text + (is_standby ? recipe.suffix : ""),
                .declared = owner.full_name() + recipe.suffix,
                .span = recipe.step->name.span,
                .in_library = is_standby ? lowering_.symbols.restarts()->in_library : owner.in_library,
                .fairness = recipe.fairness,
                .dimensions = lowering_.indices_of(owner),
                .of_actor = owner.actor->indices.size(),
                .possible = !made.enabled->is_impossible()};
  family.of_owner = family.dimensions.size();
  family.timed = family.possible && (made.after->range.hi > 0 || made.within->range.lo < kUnbounded);
  const Lowering::Activation signature(lowering_, owner);
  std::ranges::copy(lowering_.types_of(recipe.step->parameters), std::back_inserter(family.dimensions));
  const syntax::Binders& own = owner.declaration->indices;
  for (const syntax::Binders* binders : {&owner.actor->declaration->indices, &own, &recipe.step->parameters}) {
    std::ranges::copy(type_names_of(*binders), std::back_inserter(family.type_names));
    for (const syntax::Binder& binder : *binders) family.binders.push_back(binder.name.text);
  }
  if (!choices_of(made.variables)) refuse("too-large", "this has more than 2^63 instances", family.span);
  families.push_back(std::move(family));
}

void Families::hold_back_idle_families() {
  Nodes busy;
  for (size_t i = 0; i < code.size() && !idle_.empty(); ++i) {
    if (idle_.contains(i)) continue;
    const bool is_fair = families[i].fairness != core::Fairness::None;
    Node is_owed = terms_.all(
        {code[i].guard, terms_.any({terms_.truth(is_fair), terms_.less(code[i].within, terms_.constant(kUnbounded))})});
    for (const Node variable : code[i].variables) is_owed = terms_.exists(variable, is_owed);
    busy.push_back(is_owed);
  }
  for (const size_t i : idle_) {
    code[i].guard = terms_.all({code[i].guard, terms_.negate(terms_.any(busy))});
    code[i].enabled = std::make_unique<Query>(lowering_.machine, code[i].variables, code[i].guard);
  }
}

void Families::say(std::string text) {
  lowering_.emit({.kind = Statement::Kind::Say, .sentence = {{std::move(text)}}});
}

void Families::add_process(Symbol& process) {
  bool may_start = true;
  const auto add_step = [&](const syntax::Step& step, Int stage) {
    add({.owner = &process,
         .step = &step,
         .role = stage == 0 ? Family::Role::Start : Family::Role::Step,
         .suffix = stage == 0 ? "" : "." + step.name.text,
         .fairness = compile::fairness_of(process, step),
         .enter =
             [this, &process, stage, may_start](const Binding& indices) {
               return terms_.all({enter_stage(process, indices, stage), terms_.truth(may_start)});
             },
         .body = [this, &process, &step, stage](const Binding& indices) { run_stage(process, step, indices, stage); }});
    families.back().stage = stage;
  };
  add_step(process.declaration->step, 0);
  may_start = families.back().possible;
  for (Int stage = 0; stage < std::ssize(process.declaration->stages); ++stage) {
    for (const syntax::Step& step : process.declaration->stages[stage]) add_step(step, stage + 1);
  }
}

Node Families::enter_stage(Symbol& process, const Binding& indices, Int stage) {
  const Value position = lowering_.read(lowering_.resolve(process).storage, indices);
  lowering_.frame.position = position;
  for (const auto& [name, type, storage] : lowering_.variables_of(process)) {
    if (stage == 0) break;
    Value seen = lowering_.read(storage, indices);
    seen.type = type;
    lowering_.frame.locals.push_back({name, seen});
  }
  return terms_.equal(position.term, terms_.constant(stage));
}

// A variable that comes after a `goto` still gets its value, since the steps can name it.
void Families::run_start(const syntax::Block& block, const Value& position) {
  const Value going = lowering_.scratch(lowering_.types.basic(Kind::Bool));
  const auto set_going = [&](bool truth) { lowering_.assign(going, values_.boolean(terms_.truth(truth)), {}); };
  set_going(true);
  for (const syntax::Statement& statement : block) {
    Block lowered = lowering_.collect([&] { lowering_.execute(statement); });
    Statement step{.kind = Statement::Kind::If, .term = going.term};
    if (compile::declares_local(statement) && has_goto(block))
      step.otherwise.push_back({.kind = Statement::Kind::Quietly, .body = lowered});
    step.body = lowering_.collect([&] {
      set_going(false);
      lowering_.emit_scope([&] {
        *lowering_.mode.block = std::move(lowered);
        set_going(true);
      });
    });
    lowering_.emit(std::move(step));
  }
  lowering_.emit_if(going.term, [&] {
    lowering_.assign(position, values_.constant(position.type, std::min<Int>(1, position.type->range.hi)), {});
  });
}

void Families::run_stage(Symbol& process, const syntax::Step& step, const Binding& indices, Int stage) {
  const Value position = lowering_.frame.position.value();
  const Node ended = terms_.equal(position.term, terms_.constant(0));
  const auto& variables = lowering_.variables_of(process);
  if (stage == 0) {
    run_start(step.body, position);
    return lowering_.emit_if(terms_.negate(ended), [&] {
      const auto locals = std::span(lowering_.frame.locals).last(variables.size());
      for (size_t i = 0; i < variables.size(); ++i)
        lowering_.assign(lowering_.read(variables[i].storage, indices), locals[i].value, step.name.span);
    });
  }
  lowering_.emit_scope([&] {
    lowering_.run(step.body);
    lowering_.assign(position, values_.constant(position.type, stage == position.type->range.hi ? 0 : stage + 1), {});
  });
  lowering_.emit_if(ended, [&] {
    for (const Lowering::ProcessVariable& variable : variables) clear(variable.storage, process, indices);
  });
}

// For all values of the indices that are not given.
void Families::clear(const Storage& storage, Symbol& symbol, const Binding& instance) {
  const std::vector<const Type*> types = lowering_.indices_of(symbol);
  const Binding rest = lowering_.variables({types.begin() + std::ssize(instance), types.end()});
  Binding all = instance;
  all.insert(all.end(), rest.begin(), rest.end());
  lowering_.emit(values_.assignment(lowering_.read(storage, all), values_.first(storage.type), terms_of(rest)));
}

}  // namespace kr::evaluate
