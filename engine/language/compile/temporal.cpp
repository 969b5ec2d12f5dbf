#include "language/compile/temporal.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::compile {
namespace {

Expr bounded_term(Elaborator& elaborator, const syntax::Expr& expr, Kind kind, Range allowed, const char* rule) {
  Machine& machine = elaborator.machine;
  core::Pool& pool = machine.pool;
  const Expr value = elaborator.term(expr, machine.types.basic(kind)).scalar();
  if (pool.range(value).hi >= kUnbounded) machine.require_known({&value, 1}, expr.span);
  machine.exclude(pool.either(pool.less(value, pool.constant(allowed.lo)), pool.less(pool.constant(allowed.hi), value)),
                  expr.span, rule);
  return value;
}

// The action or process, which a function of the same name would otherwise hide.
const Symbol& behaviour(const Symbol* symbol, const Span& span) {
  if (symbol == nullptr || symbol->actor == nullptr || !symbol->actor->behaviours.contains(symbol->name())) {
    refuse("type", "a rate counts the steps of an action, such as kubelet.restart", span,
           "to count by what a step does, write steps { old(x) != x }");
  }
  return *symbol->actor->behaviours.at(symbol->name());
}

Int fixed_choice(Elaborator& elaborator, const Value& value, const Span& span) {
  const Range range = elaborator.machine.pool.range(value.scalar());
  elaborator.machine.require_known(value.cells, span);
  if (!range.single()) refuse("type", "which instances a rate counts cannot depend on the state", span);
  return range.lo;
}

// `kubelet[n].restart(p)`. Indices and arguments that are not given may be anything.
std::vector<int> named_actions(Elaborator& elaborator, const syntax::Expr& expr) {
  const bool called = expr.kind == syntax::Expr::Kind::Call;
  const Meaning meaning = elaborator.meaning(called ? *expr.operands[0] : expr);
  const Symbol& symbol = behaviour(meaning.symbol, expr.span);
  std::vector<Int> indices;
  for (const Value& index : meaning.indices) indices.push_back(fixed_choice(elaborator, index, expr.span));

  std::vector<Int> arguments;
  if (called) {
    const std::vector<const Type*> types = [&] {
      const Elaborator::Activation signature(elaborator, symbol);
      return elaborator.types(symbol.declaration->step.parameters);
    }();
    if (types.size() + 1 != expr.operands.size()) {
      refuse("type", fmt::format("{} takes {}", symbol.name(), counted(types.size(), "argument")), expr.span);
    }
    for (size_t i = 0; i < types.size(); ++i) {
      const syntax::Expr& argument = *expr.operands[i + 1];
      arguments.push_back(fixed_choice(elaborator, elaborator.constant(argument, types[i]), argument.span));
    }
  }

  const std::vector<core::Action>& actions = elaborator.machine.model.actions;
  std::vector<int> named;
  for (int index = 0; index < std::ssize(actions); ++index) {
    const std::vector<Int>& binding = actions[index].binding;
    if (same_site(actions[index].span, symbol.declaration->step.name.span) &&
        std::equal(indices.begin(), indices.end(), binding.begin()) &&
        std::equal(arguments.rbegin(), arguments.rend(), binding.rbegin())) {
      named.push_back(index);
    }
  }
  return named;
}

}  // namespace

core::Claim claim_of(const syntax::Expr& formula) {
  if (formula.text == "eventually") return core::Claim::Eventually;
  if (formula.text == "eventually always") return core::Claim::EventuallyAlways;
  return formula.operands.size() > 2 ? core::Claim::Deadline : core::Claim::LeadsTo;
}

std::string what_is_awaited(core::Claim claim, const std::string& condition, const std::vector<std::string>& chosen) {
  const char* lead = claim == core::Claim::EventuallyAlways ? "What never stays true" : "What is awaited";
  return fmt::format("{}: {}{}{}.", lead, condition, chosen.empty() ? "" : ", where ", join(chosen));
}

std::optional<Expr> read_liveness(Elaborator& elaborator, const syntax::Expr& formula, core::Property& property,
                                  core::Property::Case& instance) {
  using core::Claim;
  if (formula.kind != syntax::Expr::Kind::Temporal) {
    elaborator.condition(formula);
    refuse("type", "a liveness property needs eventually, leadsto, always eventually or eventually always",
           formula.span);
  }
  property.claim = claim_of(formula);
  if (formula.text != "leadsto") {
    const Scoped over_steps(elaborator.machine.context.may_use_old, property.claim == Claim::EventuallyAlways);
    instance.condition = elaborator.condition(*formula.operands[0]);
    return {};
  }
  instance.premise = elaborator.condition(*formula.operands[0]);
  instance.condition = elaborator.condition(*formula.operands[1]);
  if (property.claim == Claim::Deadline) {
    instance.time_term = bounded_term(elaborator, *formula.operands[2], Kind::Duration, {0, kUnbounded},
                                      "a deadline cannot be negative");
    instance.time = elaborator.machine.pool.range(instance.time_term).lo;
    // Any wait that ends is within this one.
    if (instance.time == kUnbounded) property.claim = Claim::LeadsTo;
  }
  return instance.premise;
}

void read_rate(Elaborator& elaborator, const syntax::Declaration& rate, core::Property::Case& instance) {
  constexpr Int kHeaviest = 1'000'000'000;
  const syntax::PropertyClauses& clauses = rate.clauses;
  if (clauses.counts_steps) {
    const Scoped over_steps(elaborator.machine.context.may_use_old, true);
    instance.condition = elaborator.condition(*rate.value);
  } else {
    instance.actions = named_actions(elaborator, *rate.value);
  }
  instance.most_term =
      bounded_term(elaborator, *clauses.most, Kind::Int, {0, kUnbounded - 1}, "a rate's bound is from 0 to 2^60 - 1");
  instance.time_term = bounded_term(elaborator, *clauses.window, Kind::Duration, {0, kLongestDuration},
                                    "a rate's window cannot be negative or unbounded");
  const core::Pool& pool = elaborator.machine.pool;
  instance.most = pool.range(instance.most_term).lo;
  instance.time = pool.range(instance.time_term).lo;
  if (clauses.weight) {
    const Expr weight = bounded_term(elaborator, *clauses.weight, Kind::Int, {1, kHeaviest},
                                     "a step counts for at least 1, and at most 1000000000");
    elaborator.machine.require_known({&weight, 1}, clauses.weight->span);
    instance.weight = pool.range(weight).lo;
  }
}

}  // namespace kr::compile
