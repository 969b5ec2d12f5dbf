#include "runs/explore/why.hpp"

#include <fmt/core.h>

#include "runs/explore/spelling.hpp"

namespace kr::explore {
namespace {

Explanation explain_enabled(const Walk& walk, const Walk::Choice& choice) {
  if (std::string hindrance = walk.hindrance(choice); !hindrance.empty()) return {"is enabled, but " + hindrance};
  std::string verdict = "can be taken now";
  if (choice.ready_in > 0) verdict = "is enabled, but must wait another " + format_duration(choice.ready_in);
  if (choice.due_in < kUnbounded)
    verdict += choice.due_in == 0 ? ", and is due" : ", and is due within " + format_duration(choice.due_in);
  return {verdict};
}

// From outside it, as the prompt is, an actor's names come after its own: "kubelet[node-a]".
void qualify_members(const Design& design, const std::string& actor, std::map<std::string, std::string>& replacements) {
  const syntax::Entity* entity = design.fields().sorts.find(actor.substr(0, actor.find('[')), {});
  if (entity == nullptr) return;
  for (const auto& [name, member] : entity->members) replacements.emplace(name, fmt::format("{}.{}", actor, name));
}

std::vector<std::string> false_clauses(const Design& design, evaluate::Stepper& stepper, Instance instance) {
  const evaluate::Family& family = stepper.families()[instance.family];
  const std::vector<core::Int> binding = stepper.binding(instance);
  std::map<std::string, std::string> arguments;
  for (size_t i = 0; i < binding.size(); ++i)
    arguments[family.binders[i]] = stepper.spell(family.dimensions[i], binding[i]);
  qualify_members(design, stepper.label(instance).actor, arguments);
  std::vector<std::string> reasons;
  for (const auto& [written, is_wait, is_static, grounds] : stepper.unmet_clauses(instance)) {
    const std::string clause = spell(*written, arguments);
    const std::string since = grounds.empty() ? "" : " since " + grounds;
    reasons.push_back(is_wait ? fmt::format("its wait, {}, is unbounded", clause)
                              : fmt::format("{} is false{}", clause, is_static ? " in every state" : since));
  }
  return reasons;
}

}  // namespace

Explanation explain(const Design& design, const Walk& walk, Instance instance) {
  evaluate::Stepper& stepper = walk.stepper();
  if (stepper.is_enabled(instance)) return explain_enabled(walk, walk.choice(instance));
  Explanation explanation{"is not enabled"};
  if (!replay::is_elsewhere(stepper, instance)) explanation.reasons = false_clauses(design, stepper, instance);
  if (explanation.reasons.empty()) explanation.reasons = {replay::why_disabled(stepper, instance)};
  return explanation;
}

}  // namespace kr::explore
