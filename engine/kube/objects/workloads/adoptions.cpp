#include "kube/objects/workloads/adoptions.hpp"

#include <fmt/core.h>

#include <map>

#include "kube/objects/pods/placement.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/workloads/owners.hpp"

namespace kr::kube {
namespace {

// Empty if the app leaves that Pod or ReplicaSet alone. A Deployment's ReplicaSets also select by their hash.
std::string claim_on(const Origin& orphan, const Labels& labels, const Origin& app, const Term& selector) {
  if ((app.kind == "Deployment") != (orphan.kind == "ReplicaSet")) return {};
  const bool is_selected = meets_all(selector, labels);
  if (app.kind == "StatefulSet") {
    const size_t dash = orphan.name.rfind('-');
    if (orphan.name.substr(0, dash) != app.name || !parse_integer(orphan.name.substr(dash + 1))) return {};
    if (!is_selected) return "may need its name for a pod of its own";
  }
  return is_selected ? "would adopt it" : "";
}

}  // namespace

void Adoptions::add_owner(const Object& owner, Term selector) {
  selectors_.emplace_back(owner.origin, std::move(selector));
  const Field metadata = owner.root["metadata"];
  if (owner.origin.kind == "ReplicaSet" && !controller_of(metadata)) {
    unowned_replica_sets_.emplace_back(owner.origin, read_labels(metadata["labels"]));
  }
}

void Adoptions::report(const Cluster& cluster, Notes& notes) const {
  std::map<std::string, std::vector<const std::pair<Origin, Term>*>> by_namespace;
  for (const auto& entry : selectors_) by_namespace[entry.first.name_space].push_back(&entry);
  const auto report_claims = [&](const Origin& orphan, const Labels& labels) {
    for (const auto* entry : by_namespace[orphan.name_space]) {
      const Origin& app = entry->first;
      const std::string claim = claim_on(orphan, labels, app, entry->second);
      if (claim.empty()) continue;
      notes.influences.push_back(
          {remark_on(orphan, fmt::format("{} {} {}, which is not modelled", app.kind, app.name, claim)),
           {orphan, app},
           Sway::Rewrites,
           {orphan, app}});
    }
  };
  for (const Workload& workload : cluster.workloads) {
    if (workload.origin.kind == "Pod" && workload.owner_kind.empty())
      report_claims(workload.origin, workload.pod.labels);
  }
  for (const auto& [replica_set, labels] : unowned_replica_sets_) report_claims(replica_set, labels);
}

}  // namespace kr::kube
