// The manifests after Kubernetes' defaulting, reduced to what the library models. models/cluster.kr is its mirror.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/guards/guard_specs.hpp"
#include "kube/objects/nodes/node_specs.hpp"
#include "kube/objects/pods/pod_spec.hpp"
#include "kube/objects/workloads/workload_specs.hpp"

namespace kr::kube {

// The most members that a symmetric type can have.
constexpr size_t kMostSlots = 64;

// Twice the nodes that Kubernetes supports, and its 150,000 pods with room for replacements and a rollout.
constexpr size_t kMostNodes = 10'000;
constexpr size_t kMostPods = 1'000'000;

struct CustomResource {
  Origin origin;
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
  std::set<size_t> reapplied_by{};
};

// A pod that is there from the start.
struct PresentPod {
  std::string name;
  std::string node_name{};
  bool running = false;
  bool ready = false;
  bool stuck = false;  // Time alone does not make it Ready.
  bool terminating = false;
  std::int64_t ordinal = 0;
  std::set<size_t> deleted_by{};
  std::optional<Labels> own_labels{};  // Only if a budget can tell them from its template's.
};

// What Helm or Argo CD waits for a Job or a bare Pod to come to.
enum class Awaited : std::uint8_t { Nothing, Ready, Succeeded };

// A Job, a bare Pod, one template of an app, or a slot for the Jobs of one revision of a CronJob.
struct Workload {
  Origin origin;
  PodTemplate pod;
  std::optional<Job> job{};
  std::string owner_kind{};
  std::string owner_name{};
  std::optional<size_t> applied_by{};
  std::optional<std::string> missing_image{};
  bool never_ready = false;
  std::optional<Template> of_app{};
  std::vector<PresentPod> present{};
  std::set<size_t> deleted_by{};
  std::int64_t spare_slots = 0;                // Beyond those that it is expected to need.
  std::vector<Toleration> live_tolerations{};  // Those that any of its live pods has.
  Resources added_requests{};  // The share of the pod's requests that its live pods have beyond their template's.
  Resources added_limits{};    // Likewise.
  Awaited awaited = Awaited::Nothing;
  std::set<size_t> awaited_by{};
  bool is_waited_on = false;         // Something besides its owner and its budgets looks at whether it is Ready.
  std::optional<Millis> pre_stop{};  // The shortest, of the containers behind a Service.
  std::vector<size_t> claims{};      // Those that all its pods have.
  std::map<std::int64_t, std::vector<size_t>> claims_by_ordinal{};
  bool is_template = false;  // Only a model of the user's creates its object.
};

// What has room set aside on a node, and goes with it: a DaemonSet or one of its Pods, a mirror Pod, or a Pod whose
// owner is left out.
struct Daemon {
  Origin origin;
  PodTemplate pod;
  std::string daemon_set{};          // "namespace/name" of itself or its owner. Empty for any other Pod.
  bool comes_with_the_node = false;  // It is a static Pod or a DaemonSet's, so a new node has one like it.
};

struct PodSlot {
  std::string name;
  size_t workload = 0;
  std::int64_t ordinal = 0;
  std::optional<PresentPod> start{};
};

struct Kubelet {
  Origin origin;
  Settings settings;
};

struct Fault {
  std::string name;
  bool allowed = false;
  std::optional<std::int64_t> most{};
};

enum class EventKind : std::uint8_t { Applies, Drains, Taints, Scales, Deletes, Installs };

struct ClusterEvent {
  std::string name;
  EventKind kind = EventKind::Applies;
  std::string node_name{};  // Empty for drain:any, and for an event that is not about a node.
  std::optional<Taint> taint{};
  Span span{};
  bool rolls = false;                 // drain:each
  std::optional<size_t> unselects{};  // A workload.
  std::optional<size_t> release{};    // Of which it is a stage.
  bool is_by_helm = false;
  bool may_be_held_up = false;  // In an excerpt: for good, by something that is left out.
  std::string name_space{};     // That it marks for deletion.
  std::set<size_t> follows{};   // Beyond the events that change the same entry of a table.
};

struct Cluster {
  std::int64_t kubernetes = kDefaultRelease;
  size_t pods_per_job = 0;  // 0 unless the user has chosen.
  size_t jobs_per_cronjob = 0;
  bool jobs_per_cronjob_is_set = false;
  bool has_own_model = false;
  std::optional<Autoscaler> autoscaler;
  std::optional<Kubelet> kubelet;
  std::optional<Descheduler> descheduler;
  std::vector<NodePool> pools;
  bool scores = false;          // The scheduler picks only among the best nodes.
  bool overloads = false;       // A node that is too full stops answering.
  bool starts_settled = false;  // Events wait until the apps have come up.
  std::vector<Fault> faults;
  std::vector<ClusterEvent> events;
  std::vector<App> apps;
  std::vector<DisruptionBudget> budgets;
  std::vector<CustomResource> customs;
  std::vector<CronJob> cron_jobs;
  std::vector<Workload> workloads;
  std::vector<Daemon> daemons;
  std::vector<PodSlot> pods;
  std::vector<Node> nodes;
  std::vector<Group> groups;
  std::vector<std::string> zones{};  // Under the fault zone-loss.

  bool follows_services = false;
  bool pre_stop_sleep_is_set = false;
  std::vector<Service> services{};
  std::vector<Quota> quotas{};
  std::vector<Webhook> webhooks{};
  Storage storage{};  // Until the claims have their sites.
  std::vector<Claim> claims{};
  std::vector<Site> sites{};

  // If not, a workload with no name fills the place, and never has a pod.
  [[nodiscard]] bool has_workloads() const { return !workloads.empty() && !workloads.front().origin.kind.empty(); }
};

template <typename Entry>
void mark_deleted(std::vector<Entry>& entries, const Origin& origin, size_t event) {
  for (Entry& entry : entries) {
    if (is_same_name(entry.origin, origin)) entry.deleted_by.insert(event);
  }
}

}  // namespace kr::kube
