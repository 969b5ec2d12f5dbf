#include "language/compile/initial_states.hpp"

#include <fmt/core.h>

namespace kr::compile {
namespace {

void refuse_any(const core::Model& model, const std::vector<core::Remark>& errors, const core::Evaluator& value_of) {
  for (const core::Remark& error : errors) {
    if (value_of(error.when) != 0) refuse("bad-start", format_sentence(model, error.sentence, value_of), error.span);
  }
}

// The initial states are listed, so they cannot depend on unknowns.
void require_closed(const Machine& machine, const std::vector<core::Action>& choices, std::vector<core::Remark> errors,
                    const Span& span) {
  std::vector<Expr> involved;
  std::vector<int> slots;
  for (const core::Action& choice : choices) {
    involved.push_back(choice.fires);
    errors.insert(errors.end(), choice.errors.begin(), choice.errors.end());
    for (const auto& [slot, value] : choice.updates) {
      involved.push_back(value);
      slots.push_back(slot);
    }
  }
  for (const core::Remark& error : errors) involved.push_back(error.when);
  std::ranges::copy(machine.pool.reads(involved), std::back_inserter(slots));
  for (const int slot : slots) {
    if (machine.open_start().contains(slot)) involved.push_back(machine.open_start().at(slot));
  }
  machine.require_known(involved, span);
}

}  // namespace

std::vector<core::State> apply_init(ActionBuilder& builder, const Machine& machine, const Symbol& block,
                                    const std::vector<core::State>& states) {
  const core::Model& model = machine.model;
  const syntax::Step& step = block.declaration->step;
  if (step.after || step.within) refuse("type", "an init block takes no time", block.span());
  std::vector<core::Action> choices;
  std::vector<core::Remark> errors;
  builder.build({block, step}, choices, errors);
  if (std::ssize(states) * std::ssize(choices) > kMostElements) {
    refuse("too-large", fmt::format("there may be more initial states than the limit of {}", kMostElements),
           block.span());
  }
  if (!model.unknowns.empty()) require_closed(machine, choices, errors, block.span());
  std::set<core::State> results;
  for (const core::State& state : states) {
    const core::Evaluator value_of = core::evaluator(model.pool, state);
    refuse_any(model, errors, value_of);
    for (const core::Action& choice : choices) {
      if (value_of(choice.guard) == 0) continue;
      refuse_any(model, choice.errors, value_of);
      refuse_any(model, choice.limits, value_of);
      results.insert(model.successor(state, choice));
    }
  }
  if (results.empty()) refuse("bad-start", "this leaves the model with no initial state", block.span());
  return {results.begin(), results.end()};
}

}  // namespace kr::compile
