// Candidates for pods that a webhook refuses while none of its own is Ready.
#include <algorithm>

#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

Edit excluding(const Spot& selector, const std::string& key, const std::string& value) {
  return appending(selector["matchExpressions"], {yaml_mapping({{"key", yaml_text(key)},
                                                                {"operator", yaml_text("NotIn")},
                                                                {"values", yaml_list({yaml_text(value)})}})});
}

// The label of its Service's selector that the fewest pods have.
Labels::value_type rarest_label(const Service& service, const Cluster& cluster) {
  const Term term = service.selector.requirements.value();
  const Requirement& rarest = *std::ranges::min_element(term, {}, [&](const Requirement& each) {
    return std::ranges::count_if(cluster.workloads,
                                 [&](const Workload& workload) { return matches({Term{each}}, workload); });
  });
  return {rarest.key, *rarest.values.begin()};
}

std::vector<Spot> spots_of(const Webhook& webhook, const Inventory& inventory) {
  std::vector<Spot> hooks;
  for (const Spot& version : inventory.versions(webhook.origin)) {
    std::ranges::copy_if(version["webhooks"].items(), std::back_inserter(hooks),
                         [&](const Spot& hook) { return hook["name"]->text() == webhook.name; });
  }
  return hooks;
}

Candidates remedies_for(const Webhook& webhook, const Inventory& inventory) {
  const Cluster& cluster = inventory.cluster();
  const std::string& name_space = webhook.backend.origin.name_space;
  Candidate by_namespace{"leave out the namespace of the webhook's own pods", {}};
  Candidate by_label{"leave out the webhook's own pods", {}};
  Candidate open{"admit pods while the webhook does not answer", {}};
  Candidate twice{"keep one of the webhook's pods running", {}};
  bool gates_itself = false;
  bool has_neighbours = false;
  for (const Workload& workload : cluster.workloads) {
    const bool serves = is_behind(webhook.backend, workload);
    gates_itself = gates_itself || (serves && matches(webhook.covers, workload));
    has_neighbours = has_neighbours || (!serves && workload.origin.name_space == name_space);
    if (!serves) continue;
    std::ranges::move(second_replica(inventory, workload.origin), std::back_inserter(twice.patch));
    std::ranges::move(budget_for_one(inventory, workload.origin), std::back_inserter(twice.patch));
  }
  for (const Spot& hook : spots_of(webhook, inventory)) {
    open.patch.push_back(setting(hook["failurePolicy"], yaml_text("Ignore")));
    open.because.push_back(hook["failurePolicy"]);
    if (!gates_itself) continue;
    const auto [key, value] = rarest_label(webhook.backend, cluster);
    by_namespace.patch.push_back(excluding(hook["namespaceSelector"], "kubernetes.io/metadata.name", name_space));
    by_label.patch.push_back(excluding(hook["objectSelector"], key, value));
  }
  if (!gates_itself) return {open};
  by_namespace.because = by_label.because = twice.because = open.because;
  return {has_neighbours ? by_label : by_namespace, open, twice};
}

}  // namespace

Candidates get_past_webhooks(const Patient& patient) {
  Candidates candidates;
  for (const Webhook& webhook : patient.inventory.cluster().webhooks) {
    const auto is_covered = [&](const Workload* own) { return matches(webhook.covers, *own); };
    if (std::ranges::any_of(patient.workloads(), is_covered))
      std::ranges::move(remedies_for(webhook, patient.inventory), std::back_inserter(candidates));
  }
  return candidates;
}

}  // namespace kr::kube::usual
