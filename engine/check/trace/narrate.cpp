#include "check/trace/narrate.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "check/trace/staleness.hpp"

namespace kr::trace {
namespace {

using core::Expr;
using core::Op;

std::string listed(std::vector<std::string> parts) {
  constexpr size_t kMost = 8;
  if (parts.size() > kMost) {
    parts[kMost - 1] = fmt::format("and {} more", parts.size() - kMost + 1);
    parts.resize(kMost);
  }
  return join(parts);
}

Change change(const core::Model& model, int slot, const core::State& state) {
  return {model.slots[slot].name, format_slot(model, slot, state[slot])};
}

Step describe_step(const core::Model& model, const core::Run& run, size_t index) {
  const core::Action& action = model.actions[run.actions[index]];
  const core::State& before = run.states[index];
  const core::State& after = run.states[index + 1];
  Step step{.actor = action.actor, .action = action.name, .id = action.id, .time = run.times[index]};
  step.unforced = action.fairness == core::Fairness::None;
  for (const core::Update& update : action.updates) {
    if (before[update.slot] != after[update.slot] && !model.slots[update.slot].bookkeeping) {
      step.changes.push_back(change(model, update.slot, after));
    }
  }
  const core::Evaluator value_of = core::evaluator(model.pool, before);
  std::vector<std::string> sentences;
  for (const core::Remark& said : action.says) {
    if (value_of(said.when) != 0) sentences.push_back(format_sentence(model, said.sentence, value_of));
  }
  auto [caught_up, delivered] = catching_up(model, run, index);
  step.text = sentences.empty() ? caught_up : join(sentences, "; ");
  step.delivers = std::move(delivered);
  if (step.text.empty()) step.text = plain_text(action, step.changes);
  auto [note, lacked] = stale_view(model, run, index);
  step.stale = std::move(note);
  step.lacks = std::move(lacked);
  return step;
}

// The leaves that give a condition its value: one false operand explains an `and`, and one true one an `or`.
std::set<std::pair<int, Op>> decisive_leaves(const core::Pool& pool, Expr condition, const core::Evaluator& value_of) {
  std::set<std::pair<int, Op>> leaves;
  std::set<Expr> seen;
  for (std::vector<Expr> pending{condition}; !pending.empty();) {
    const Expr expr = pending.back();
    pending.pop_back();
    if (!seen.insert(expr).second) continue;
    const core::Node& node = pool[expr];
    const auto [a, b, c] = node.operands;
    if (node.op == Op::Slot || node.op == Op::Old) {
      leaves.emplace(node.slot, node.op);
    } else if (node.op == Op::Ite) {
      pending.insert(pending.end(), {a, value_of(a) != 0 ? b : c});
    } else if (node.op == (value_of(expr) == 0 ? Op::And : Op::Or)) {
      pending.push_back(value_of(a) == value_of(expr) ? a : b);
    } else {
      pending.insert(pending.end(), node.operands.begin(), node.operands.begin() + arity(node.op));
    }
  }
  return leaves;
}

}  // namespace

std::string plain_text(const core::Action& action, const std::vector<Change>& changes) {
  std::string text = action.subject.empty() ? action.name : fmt::format("{}({})", action.name, action.subject);
  std::vector<std::string> parts;
  parts.reserve(changes.size());
  for (const auto& [variable, value] : changes) parts.push_back(fmt::format("{} = {}", variable, value));
  return parts.empty() ? text : text + ": " + listed(std::move(parts));
}

Timeline narrate(const core::Model& model, const core::Run& run) {
  Timeline timeline{.loop_start = run.loop_start, .round_time = run.round_time};
  for (int slot = 0; slot < std::ssize(model.slots); ++slot) {
    if (model.slots[slot].bookkeeping) continue;
    const auto differs = [&](const core::State& other) { return other[slot] != run.states[0][slot]; };
    if (std::ranges::any_of(model.initial, differs)) timeline.start.push_back(change(model, slot, run.states[0]));
    if (std::ranges::any_of(run.states, differs)) timeline.state.push_back(change(model, slot, run.states[0]));
  }
  for (size_t index = 0; index < run.actions.size(); ++index)
    timeline.steps.push_back(describe_step(model, run, index));
  return timeline;
}

std::string outcome(const core::Model& model, const core::Property::Case& decided, const core::Run& run) {
  const core::Evaluator value_of = core::evaluator(model.pool, run.last(), run.before_last());
  if (!decided.outcome.empty()) return format_sentence(model, decided.outcome, value_of);
  std::vector<std::string> parts;
  for (const auto& [slot, when] : decisive_leaves(model.pool, decided.condition, value_of)) {
    const auto [variable, value] = change(model, slot, when == Op::Old ? run.before_last() : run.last());
    parts.push_back(when == Op::Old ? fmt::format("old({}) = {}", variable, value)
                                    : fmt::format("{} = {}", variable, value));
  }
  return parts.empty() ? "The condition does not depend on the state."
                       : fmt::format("At the end, {}.", listed(std::move(parts)));
}

}  // namespace kr::trace
