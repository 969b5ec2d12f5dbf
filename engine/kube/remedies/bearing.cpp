#include "kube/remedies/bearing.hpp"

#include <algorithm>
#include <map>

namespace kr::kube {
namespace {

// The fields of one object under some topics, the likeliest causes first.
class FieldList {
 public:
  FieldList(const Inventory& inventory, Topics topics) : inventory_(inventory), topics_(topics) {}

  void add_own(const Spot& object) {
    if (object.object().origin.kind == "PodDisruptionBudget") return add_budget(object);
    const Spot spec = object["spec"];
    const Spot pod = pod_template_in(object);
    if (!pod) return;
    if (about(topic::kImages)) add_broken_images(pod);
    if (about(topic::kPlacement)) add_placement(pod);
    add(topic::kCronJob, spec, {"concurrencyPolicy", "startingDeadlineSeconds", "suspend"});
    add(topic::kJob, job_spec_in(object),
        {"podFailurePolicy", "podReplacementPolicy", "backoffLimit", "activeDeadlineSeconds", "parallelism",
         "completions"});
    add(topic::kReplicas | topic::kEndpoints, spec, {"replicas"});
    add(topic::kRollout, spec, {"strategy", "updateStrategy", "podManagementPolicy"});
    add(topic::kRemoval, pod["metadata"]["annotations"], {kSafeToEvict});
    add(topic::kRemoval, pod["spec"], {"nodeName", "tolerations", "terminationGracePeriodSeconds"});
    const bool retries_in_place = pod["spec"]["restartPolicy"]->text() == "OnFailure";
    add(topic::kRestarts | (retries_in_place ? topic::kJob : 0), pod["spec"], {"restartPolicy"});
  }

  void add_budget(const Spot& budget) {
    add(topic::kBudgets, budget["spec"], {"minAvailable", "maxUnavailable", "unhealthyPodEvictionPolicy"});
  }

  void add_pod_terms(const Spot& pod_spec) {
    for (const char* kind : {"podAntiAffinity", "podAffinity"}) add(pod_spec["affinity"][kind][kRequiredTerms]);
    for (const Spot& constraint : pod_spec["topologySpreadConstraints"].items()) {
      if (constraint["whenUnsatisfiable"]->text() != "ScheduleAnyway") add(constraint);
    }
    for (const Spot& container : containers_in(pod_spec)) {
      for (const Spot& port : container["ports"].items()) {
        add(port[pod_spec["hostNetwork"]->boolean() ? "containerPort" : "hostPort"]);
      }
    }
  }

  std::vector<Citation> citations;

 private:
  [[nodiscard]] bool about(Topics topics) const { return (topics_ & topics) != 0; }

  void add(const Spot& spot) {
    if (spot->empty()) return;
    Citation citation = spot.cite();
    if (std::ranges::find(citations, citation) == citations.end()) citations.push_back(std::move(citation));
  }

  void add(Topics topics, const Spot& mapping, std::initializer_list<const char*> keys) {
    if (!about(topics)) return;
    for (const char* key : keys) add(mapping[key]);
  }

  void add_broken_images(const Spot& pod) {
    for (const Workload* workload : inventory_.workloads(pod.object().origin)) {
      for (const Spot& container : containers_in(pod["spec"])) {
        if (workload->never_ready || container["image"]->text() == workload->missing_image) add(container["image"]);
      }
    }
  }

  void add_placement(const Spot& pod) {
    const Spot spec = pod["spec"];
    add(topic::kPlacement, spec, {"nodeName", "nodeSelector", "os"});
    add(spec["securityContext"]["sysctls"]);
    add(spec["affinity"]["nodeAffinity"][kRequiredTerms]);
    add_pod_terms(spec);
    add(spec["tolerations"]);
    const PodTemplate read = inventory_.pod(pod);
    bool on_given_nodes = false;
    for (const Node* node : inventory_.nodes_for(read)) {
      for (const Spot& taint : inventory_.spots_of(*node, inventory_.taints_against(read, *node, pod.object().origin)))
        add(taint);
      for (const Spot& version : inventory_.versions(node->origin)) {
        if (node->cordoned) add(version["spec"]["unschedulable"]);
        on_given_nodes = true;
      }
    }
    // A made-up node has room for every pod.
    if (!on_given_nodes) return;
    add(spec["resources"]);
    for (const Spot& container : containers_in(spec)) {
      const Spot requests = container["resources"]["requests"];
      add(requests ? requests : container["resources"]["limits"]);
    }
  }

  const Inventory& inventory_;
  Topics topics_;
};

// Where its selector allows no node, each of them is one that it has turned down.
std::vector<Origin> nodes_that_matter(const Inventory& inventory, const Origin& workload) {
  std::vector<Origin> found;
  for (const Workload* own : inventory.workloads(workload)) {
    const std::vector<const Node*> allowed = inventory.nodes_for(own->pod);
    for (const Node& node : inventory.cluster().nodes) {
      if (node.spare || inventory.versions(node.origin).empty()) continue;
      if (allowed.empty() || std::ranges::find(allowed, &node) != allowed.end()) found.push_back(node.origin);
    }
  }
  return found;
}

// Its pods get nowhere, however many there are and wherever they go.
bool is_doomed(const PodTemplate& pod) {
  const Conduct& conduct = pod.conduct;
  return !pod.refusal.empty() || !pod.start_obstacle.empty() || conduct.has_a_blind_probe ||
         conduct.probes.latest_kill <= conduct.ready_after;
}

constexpr Topics kEveryTopic = ~Topics{0};

Topics usual_topics(const std::string& property) {
  using namespace topic;
  constexpr Topics kJobEnds = kJob | kPlacement | kImages | kStart | kVolumes;
  constexpr Topics kComingUp = kPlacement | kReplicas | kRollout | kImages | kStart | kVolumes;
  constexpr Topics kChurn = kPlacement | kJob | kRemoval;
  static const std::map<std::string, Topics> table{
      {"backoff_limit_respected", kJob | kPlacement},
      {"cronjob_lists_its_jobs", kJob | kCronJob},
      {"cronjob_never_overlaps", kJob},
      {"cronjob_runs_latest_template", kJobEnds | kCronJob},
      {"daemons_cover_nodes", kPlacement | kStart | kVolumes},
      {"evictions_stop", kPlacement | kReplicas},
      {"hpa_minimum_respected", kReplicas},
      {"no_needless_replicas", kRollout},
      {"nodes_stay_up", kPlacement | kReplicas},
      {"nominations_respected", kPlacement},
      {"protected_pods_left_alone", kRemoval},
      {"replica_count_never_swings", kRollout},
      {"replica_count_settles", kRollout},
      {"replicas_stay_available", kBudgets | kReplicas | kRollout},
      {"disruption_budget_respected", kBudgets | kReplicas | kRollout},
      {"drained_node_stays_empty", kDrain},
      {"drain_completes", kBudgets | kDrain | kReplicas | kPlacement | kRollout | kImages | kStart | kVolumes},
      {"hooks_finish", kJobEnds & ~kJob},
      {"job_finishes", kJobEnds | kCronJob},
      {"job_finishes_in_time", kJobEnds | kCronJob},
      {"job_keeps_its_count", kJob},
      {"job_succeeds", kJobEnds},
      {"kubelet_request_rate", kRestarts},
      {"node_count_settles", kPlacement | kReplicas | kRemoval},
      {"no_eviction_in_vain", kBudgets | kDrain | kRemoval},
      {"no_pod_churn", kChurn},
      {"no_pod_on_deleted_node", kRemoval},
      {"no_pod_on_unready_node", kRemoval},
      {"no_surplus_nodes", kPlacement},
      {"one_pod_per_identity", kRemoval},
      {"pod_creation_rate", kChurn},
      {"pods_get_scheduled", kPlacement | kReplicas | kRollout | kVolumes},
      {"pods_terminate_gracefully", kRemoval},
      {"progress_deadline_met", kProgress},
      {"replicas_converge", kComingUp},
      {"requests_reach_live_pods", kRouting},
      {"restart_count_exact", kRestarts},
      {"restart_count_monotonic", kRestarts},
      {"restart_rate", kRestarts},
      {"rollout_completes", kComingUp},
      {"running_pods_stay_admitted", kPlacement},
      {"scheduled_pods_fit", kPlacement},
      {"services_stay_available", kEndpoints | kBudgets},
      {"spread_is_kept", kSkew | kRollout},
      {"status_update_rate", kRestarts},
      {"tolerant_pods_stay", kRemoval},
  };
  const auto found = table.find(property);
  return found == table.end() ? kEveryTopic : found->second;
}

}  // namespace

Topics topics_of(const std::string& property, const Inventory& inventory, const Origin& blamed) {
  using namespace topic;
  const Topics topics = usual_topics(property);
  const std::vector<const Workload*> templates = inventory.workloads(blamed);
  const bool is_about_starting = (topics & (kStart | kDrain)) == kStart;
  if (!is_about_starting || templates.empty() || !is_doomed(templates.back()->pod)) return topics;
  return topics & ~(kPlacement | kReplicas | kRollout);
}

std::vector<Origin> related_objects(const Inventory& inventory, const Origin& blamed, Topics topics) {
  std::vector<Origin> related;
  const auto add = [&](const std::vector<Origin>& origins) {
    for (const Origin& origin : origins) {
      const auto is_it = [&](const Origin& other) { return is_same_name(origin, other); };
      if (!is_it(blamed) && std::ranges::none_of(related, is_it)) related.push_back(origin);
    }
  };
  std::vector<Origin> workloads = inventory.workloads_under(blamed);
  add(workloads);
  workloads.push_back(blamed);
  for (const Origin& workload : workloads) {
    if ((topics & topic::kBudgets) == 0) break;
    for (const Origin& budget : inventory.budgets_over(workload)) {
      add({budget});
      add(inventory.workloads_under(budget));
    }
  }
  if ((topics & topic::kPlacement) == 0) return related;
  for (const Origin& workload : workloads) add(inventory.neighbours(workload));
  for (const Origin& workload : workloads) add(nodes_that_matter(inventory, workload));
  for (const Origin& workload : workloads) add(inventory.rivals(workload));
  return related;
}

std::vector<Citation> bearing_fields(const Inventory& inventory, const Origin& blamed, Topics topics) {
  FieldList list(inventory, topics);
  std::vector<Origin> own = inventory.workloads_under(blamed);
  own.insert(own.begin(), blamed);
  for (const Origin& object : own) {
    for (const Origin& budget : inventory.budgets_over(object)) {
      for (const Spot& version : inventory.versions(budget)) list.add_budget(version);
    }
    for (const Spot& version : inventory.versions(object)) list.add_own(version);
  }
  if ((topics & topic::kPlacement) == 0) return list.citations;
  for (const Origin& neighbour : inventory.neighbours(blamed)) {
    for (const Spot& version : inventory.versions(neighbour)) list.add_pod_terms(pod_template_in(version)["spec"]);
  }
  return list.citations;
}

}  // namespace kr::kube
