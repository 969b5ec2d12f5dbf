#include "kube/objects/workloads/budgets.hpp"

#include <algorithm>

#include "kube/objects/label_index.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {

bool is_budget(const Object& object) { return object.is("policy", "PodDisruptionBudget"); }

void add_budget(const Reading& reading, Cluster& cluster) {
  const Object& object = reading.object;
  object.require_name();
  const Field spec = object.root["spec"];
  const Field policy = spec["unhealthyPodEvictionPolicy"];
  reading.ignore_all_but(spec, {"maxUnavailable", "minAvailable", "selector", "unhealthyPodEvictionPolicy"});
  DisruptionBudget budget{
      .origin = object.origin,
      .selector = {read_pod_selector(spec["selector"], reading), std::set{object.origin.name_space}},
      .min_available = read_share(spec["minAvailable"]),
      .max_unavailable = read_share(spec["maxUnavailable"]),
      .always_allows_unready =
          policy.one_of({"IfHealthyBudget", "AlwaysAllow"}) == "AlwaysAllow" && reading.honours(policy, release(1, 27)),
      .applied_by = reading.applied_by};
  if (budget.min_available && budget.max_unavailable) {
    spec["maxUnavailable"].fail("bad-value", "must not be set together with minAvailable");
  }
  // In policy/v1 an empty selector matches the whole namespace.
  std::optional<Term>& requirements = budget.selector.requirements;
  if (requirements && requirements->empty() && object.api_version == "policy/v1beta1") requirements.reset();
  cluster.budgets.push_back(std::move(budget));
}

std::vector<Origin> idle_budgets(const Cluster& cluster) {
  const LabelIndex labels(cluster.workloads);
  std::vector<Origin> idle;
  for (const DisruptionBudget& budget : cluster.budgets) {
    const auto is_covered = [&](size_t index) { return matches_any_pod(budget.selector, cluster.workloads[index]); };
    if (std::ranges::none_of(labels.candidates(budget.selector), is_covered)) idle.push_back(budget.origin);
  }
  return idle;
}

void warn_of_idle_budgets(const Cluster& cluster, Notes& notes) {
  for (const Origin& budget : idle_budgets(cluster)) {
    notes.warnings.push_back(
        remark_on(budget, "its selector matches no pod that is modelled in the namespace " + budget.name_space));
  }
}

}  // namespace kr::kube
