#include "check/trace/dependence.hpp"

#include <algorithm>

#include "check/trace/staleness.hpp"

namespace kr::trace {
namespace {

core::State with_values(core::State state, const Ledger::Values& values) {
  for (const auto& [cell, value] : values) state[cell.first] = value;
  return state;
}

std::vector<size_t> needs_of(const core::Model& model, const core::Run& run, size_t step, const Ledger& ledger) {
  const core::Action& action = model.actions[run.actions[step]];
  const core::State& before = run.states[step];
  const core::State& after = run.states[step + 1];
  std::vector<core::Expr> terms{action.fires};
  for (const core::Update& update : action.updates) terms.push_back(update.value);
  const std::vector<int> read = model.pool.reads(terms);
  return ledger.causes([&](const Ledger::Values& earlier) {
    const auto is_read = [&](const auto& entry) { return std::ranges::binary_search(read, entry.first.first); };
    if (std::ranges::none_of(earlier, is_read)) return false;
    const core::State supposed = with_values(before, earlier);
    const core::Evaluator value_of = core::evaluator(model.pool, supposed);
    return value_of(action.fires) == 0 || std::ranges::any_of(action.updates, [&](const core::Update& update) {
             const core::Int value = value_of(update.value);
             const bool is_left_alone = value == supposed[update.slot] && before[update.slot] == after[update.slot];
             return !is_left_alone && value != after[update.slot];
           });
  });
}

// The ledger is that of the state at `from`, which is the last or the one before.
std::vector<size_t> grounds_of(const core::Model& model, const core::Property::Case& decided, const core::Run& run,
                               size_t from, const Ledger& ledger) {
  const auto standing =
      [&](const Ledger::Values& earlier) -> std::optional<std::tuple<core::Int, core::Int, std::string>> {
    const core::State old = with_values(run.states[from], earlier);
    const core::Action* last = from < run.actions.size() ? &model.actions[run.actions[from]] : nullptr;
    if (last != nullptr && core::evaluator(model.pool, old)(last->fires) == 0) return {};
    const core::State state = last == nullptr ? old : model.successor(old, *last);
    const core::Evaluator value_of = core::evaluator(model.pool, state, old);
    return {
        {value_of(decided.premise), value_of(decided.condition), format_sentence(model, decided.outcome, value_of)}};
  };
  const auto as_it_is = standing({});
  return ledger.causes([&](const Ledger::Values& earlier) { return standing(earlier) != as_it_is; });
}

}  // namespace

void Ledger::note(Cell cell, core::Int before, core::Int after, bool bookkeeping, std::optional<size_t> author) {
  Account& account = accounts_.try_emplace(cell, Account{before, after, bookkeeping}).first->second;
  account.now = after;
  if (author) {
    account.replaced_by[before] = *author;
  } else {
    account.replaced_by.erase(before);
  }
}

std::vector<size_t> Ledger::causes(const std::function<bool(const Values&)>& matters) const {
  std::map<size_t, Values> replaced;
  for (const auto& [cell, account] : accounts_) {
    // A process that has ended owes nothing to its earlier rounds.
    if (account.bookkeeping && account.now == account.first) continue;
    for (const auto& [value, author] : account.replaced_by) {
      if (value != account.now) replaced[author][cell] = value;
    }
  }
  std::vector<size_t> authors;
  for (const auto& [author, values] : replaced) {
    if (matters(values)) authors.push_back(author);
  }
  return authors;
}

void add_dependence(const core::Model& model, const core::Property& property, const core::Property::Case& decided,
                    const core::Run& run, Timeline& timeline) {
  if (run.actions.size() > Ledger::kMostSteps) return;
  const size_t judged = state_for_grounds(run.actions.size(), run.loop_start.has_value());
  Ledger ledger;
  for (size_t step = 0;; ++step) {
    if (step == judged) timeline.grounds = grounds_of(model, decided, run, step, ledger);
    if (step == run.actions.size()) break;
    const bool relays = std::ranges::count(model.watches, run.actions[step], &core::Watch::sync) > 0;
    if (!relays) timeline.steps[step].needs = needs_of(model, run, step, ledger);
    for (const core::Update& update : model.actions[run.actions[step]].updates) {
      const core::Int before = run.states[step][update.slot];
      const core::Int after = run.states[step + 1][update.slot];
      if (before == after) continue;
      ledger.note({update.slot, 0}, before, after, model.slots[update.slot].bookkeeping,
                  relays ? last_to_change(model, run, step, update.value) : step);
    }
  }
  const auto is_met = [&](size_t state, size_t old) {
    return core::evaluator(model.pool, run.states[state], run.states[old])(decided.condition) != 0;
  };
  for (size_t step = run.loop_start.value_or(SIZE_MAX); step < run.actions.size(); ++step) {
    if (is_a_relapse(property, is_met(step, step), is_met(step + 1, step))) timeline.grounds->push_back(step);
  }
}

}  // namespace kr::trace
