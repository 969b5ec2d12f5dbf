#include "proof/prove/edition.hpp"

#include <map>

#include "core/reduce.hpp"

namespace kr::prove {

using check::Purpose;
using core::Expr;

bool same_purpose(const Purpose& a, const Purpose& b) {
  return a.kind == b.kind && a.property == b.property && a.blame == b.blame && same_site(a.site, b.site);
}

Edition::Edition(core::Model model, const std::vector<std::string>& invariants)
    : model_(std::move(model)),
      properties_(check::select_properties(model_, invariants)),
      agenda_(check::make_agenda(model_, properties_, false)) {
  make_lemmas();
  core::Pool& pool = model_.pool;
  for (const core::Remark& error : model_.errors) {
    if (!model_.unknowns.empty() && pool.reads({&error.when, 1}).empty())
      accepted_ = pool.both(accepted_, pool.negate(error.when));
  }
}

void Edition::make_lemmas() {
  std::vector<const core::Property*> invariants;
  for (const core::Property& property : model_.properties) {
    if (property.applies && property.kind == core::PropertyKind::Invariant) invariants.push_back(&property);
  }
  const check::Agenda agenda = check::make_agenda(model_, invariants, false);
  for (size_t index = 0; index < invariants.size(); ++index) {
    core::Goal broken;
    std::map<int, Expr> steps;
    for (size_t goal = 0; goal < agenda.purposes.size(); ++goal) {
      const Purpose& purpose = agenda.purposes[goal];
      if (purpose.kind != Purpose::Kind::Violation || purpose.property != index) continue;
      broken.state = model_.pool.either(broken.state, agenda.goals[goal].state);
      for (const auto& [action, when] : agenda.goals[goal].steps)
        steps[action] = model_.pool.either(steps[action], when);
    }
    for (const auto& [action, when] : steps) broken.steps.push_back({action, when});
    if (!broken.impossible()) lemmas_.push_back({invariants[index]->name, std::move(broken)});
  }
}

core::Goal Edition::goal(const Purpose& purpose) const {
  const auto found =
      std::ranges::find_if(agenda_.purposes, [&](const Purpose& each) { return same_purpose(each, purpose); });
  return found == agenda_.purposes.end() ? core::Goal{} : agenda_.goals[found - agenda_.purposes.begin()];
}

reach::Question Edition::question(const std::vector<Purpose>& purposes, const std::set<std::string>& withheld) const {
  reach::Question question{.claim = {}, .model = model_, .goals = {}, .assumption = accepted_};
  for (const Purpose& purpose : purposes) question.goals.push_back(goal(purpose));
  std::ranges::copy_if(lemmas_, std::back_inserter(question.lemmas),
                       [&](const reach::Lemma& lemma) { return !withheld.contains(lemma.name); });
  return question;
}

std::set<std::string> Edition::bearing_on(const std::vector<Purpose>& purposes, Budget& budget) const {
  core::Model reduced = model_;
  std::vector<core::Goal> goals;
  goals.reserve(purposes.size());
  for (const Purpose& purpose : purposes) goals.push_back(goal(purpose));
  core::reduce(reduced, goals, budget);

  std::vector<Expr> involved;
  for (const core::Goal& each : goals) {
    involved.push_back(each.state);
    for (const core::Goal::Step& step : each.steps) involved.push_back(step.when);
  }
  for (const core::Action& action : reduced.actions) {
    if (action.guard == core::kFalse) continue;
    involved.insert(involved.end(), {action.guard, action.fires, action.after, action.within});
    for (const core::Update& update : action.updates) involved.push_back(update.value);
  }
  for (const std::vector<core::Update>& start : reduced.open_starts) {
    for (const auto& [slot, value] : start) {
      if (!reduced.slots[slot].range.single()) involved.push_back(value);
    }
  }
  std::set<std::string> names;
  for (const int unknown : reduced.pool.reads(involved, core::Op::Unknown)) names.insert(model_.unknowns[unknown].name);
  return names;
}

bool Edition::meets(const Purpose& purpose, const core::Run& run, size_t steps) const {
  const core::Goal sought = goal(purpose);
  if (core::evaluator(model_.pool, run.states[steps])(sought.state) != 0) return true;
  if (steps == 0) return false;
  const core::Evaluator before = core::evaluator(model_.pool, run.states[steps - 1]);
  return std::ranges::any_of(sought.steps, [&](const core::Goal::Step& step) {
    return step.action == run.actions[steps - 1] && before(step.when) != 0;
  });
}

Opening open_scope(const core::Model& closed, const core::Family& family) {
  // An error that is certain would pass for a value that the model does not accept.
  const bool fails = std::ranges::count(closed.errors, core::kTrue, &core::Remark::when) > 0;
  Opening opening;
  Variation variation;
  const auto opens = [&] {
    try {
      core::Model open = family(variation);
      if (open.slots.size() != closed.slots.size() || open.actions.size() != closed.actions.size() ||
          open.origins != closed.origins)
        return false;
      opening.model = std::move(open);
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  for (const core::Parameter& parameter : closed.parameters) {
    if (!parameter.scope) continue;
    variation.unknowns.push_back(parameter.name);
    if (!fails && opens()) continue;
    variation.unknowns.pop_back();
    opening.stuck.push_back(parameter.name);
  }
  return opening;
}

}  // namespace kr::prove
