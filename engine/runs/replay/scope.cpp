#include "runs/replay/scope.hpp"

#include "check/agenda.hpp"
#include "core/reduce.hpp"

namespace kr::replay {

search::Problem scope_of(const core::Model& model, const core::Property& property, const std::vector<int>& actions,
                         std::optional<int> blame, Budget& budget) {
  using Kind = check::Purpose::Kind;
  core::Model reduced = model;
  check::Agenda agenda = check::make_agenda(reduced, {&property}, false);
  for (size_t index = 0; index < agenda.purposes.size(); ++index) {
    const check::Purpose& purpose = agenda.purposes[index];
    const bool violation = purpose.kind == Kind::Violation && purpose.blame == blame.value_or(purpose.blame);
    if (!violation && purpose.kind != Kind::Witness) agenda.goals[index] = {};
  }
  core::Goal& taken = agenda.goals.emplace_back();
  for (const int action : actions) taken.steps.push_back({action, core::kTrue});
  core::reduce(reduced, agenda.goals, budget);
  return {std::move(reduced), {}};
}

}  // namespace kr::replay
