#include "compile/initial_states.hpp"

#include <fmt/core.h>

namespace kr::compile {
namespace {

void refuse_any(const core::Model& model, const std::vector<core::Remark>& errors, const core::Evaluator& value_of) {
  for (const core::Remark& error : errors) {
    if (value_of(error.when) != 0) refuse("bad-start", format_sentence(model, error.sentence, value_of), error.span);
  }
}

}  // namespace

std::vector<core::State> apply_init(ActionBuilder& builder, const core::Model& model, const Symbol& block,
                                    const std::vector<core::State>& states) {
  const syntax::Step& step = block.declaration->step;
  if (step.after || step.within) refuse("type", "an init block takes no time", block.span());
  std::vector<core::Action> choices;
  std::vector<core::Remark> errors;
  builder.build({block, step}, choices, errors);
  if (std::ssize(states) * std::ssize(choices) > kMostElements) {
    refuse("too-large", fmt::format("there may be more initial states than the limit of {}", kMostElements),
           block.span());
  }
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
