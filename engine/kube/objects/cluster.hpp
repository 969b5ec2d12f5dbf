// The manifests after Kubernetes' defaulting, reduced to what the library models. models/cluster.kr is its mirror.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/placement.hpp"
#include "kube/objects/pod_terms.hpp"
#include "kube/objects/policies.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {

// The most members that a symmetric type can have.
constexpr size_t kMostSlots = 64;

// Twice the nodes that Kubernetes supports, and its 150,000 pods with room for replacements and a rollout.
constexpr size_t kMostNodes = 10'000;
constexpr size_t kMostPods = 1'000'000;

struct PodTemplate {
  Labels labels;
  std::vector<Toleration> tolerations;
  Resources requests;
  NodeSelector selector;
  std::string node_name;
  Span node_name_span;
  std::vector<PodTerm> affinity;
  std::vector<PodTerm> anti_affinity;
  std::vector<Spread> spread;
  std::vector<HostPort> host_ports;
  Preferences preferences{};
  std::int64_t priority = 0;
  bool preempts = true;
  Millis grace_period = 0;
  std::string restart_policy;
  Millis active_deadline = kUnbounded;
  std::vector<std::string> images;  // Of its containers, and then of its init containers.
  bool always_pulls = false;
  bool best_effort = false;
  std::optional<bool> safe_to_evict;
  bool disk_volume = false;    // A hostPath or an emptyDir on disk that the autoscaler is not told to disregard.
  bool memory_volume = false;  // Likewise, an emptyDir in memory.
  bool local_volume = false;   // Either, whatever the autoscaler is told.
  bool do_not_disrupt = false;
  bool invites_eviction = false;   // By the descheduler's annotation.
  bool lacks_cpu_request = false;  // In some container.
  std::optional<WarmUp> warm_up{};
};

enum class Response : std::uint8_t { Count, Ignore, FailJob };

// What a podFailurePolicy can answer, by whether a container crashed and whether the pod was disrupted.
struct Responses {
  std::set<Response> plain{};
  std::set<Response> crashed{};
  std::set<Response> disrupted{};
  std::set<Response> both{};
};

struct Job {
  std::int64_t parallelism = 1;
  std::int64_t completions = 1;
  bool work_queue = false;
  bool keeps_pods = false;  // Its finished pods stay in the cluster.
  std::int64_t backoff_limit = 0;
  bool replaces_only_failed = false;
  Millis active_deadline = kUnbounded;
  bool has_failure_policy = false;
  Responses responses{};
  std::optional<size_t> cron_job{};
  size_t revision = 0;
  size_t slot = 0;
  bool is_template = false;
  std::int64_t succeeded = 0;
  std::int64_t failed = 0;
};

struct CronRevision {
  std::optional<size_t> applied_by;
  std::string concurrency;
  bool suspended = false;
  Millis shortest_gap = 0;
  Millis longest_gap = 0;
  Millis starting_deadline = kUnbounded;
};

struct CronJob {
  Origin origin;
  std::vector<CronRevision> revisions{};
  std::set<size_t> deleted_by{};
};

// What an event does to an app.
struct Change {
  size_t event = 0;
  std::optional<size_t> workload{};
  std::optional<std::int64_t> replicas{};
  bool deletes = false;
};

enum class AppKind : std::uint8_t { Deployment, ReplicaSet, StatefulSet, DaemonSet };

struct App {
  Origin origin;
  AppKind kind = AppKind::Deployment;
  std::optional<size_t> workload{};  // Its template, unless an event brings the app.
  std::int64_t replicas = 0;         // 0 for a DaemonSet.
  bool ordered = false;
  std::vector<Change> changes{};
  std::optional<Hpa> hpa{};
};

enum class Strategy : std::uint8_t { RollingUpdate, Recreate, OnDelete };

struct Template {
  size_t app = 0;
  Strategy strategy = Strategy::OnDelete;
  Amount max_surge{};
  Amount max_unavailable{};
  std::int64_t partition = 0;
  std::int64_t starting_replicas = 0;
};

struct DisruptionBudget {
  Origin origin;
  LabelSelector selector{};
  std::optional<Amount> min_available{};
  std::optional<Amount> max_unavailable{};
  bool always_allows_unready = false;
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
};

struct CustomResource {
  Origin origin;
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
};

// A pod that is there from the start.
struct PresentPod {
  std::string name;
  std::string node_name{};
  bool running = false;
  bool ready = false;
  bool stuck = false;  // A container is waiting for a reason that time alone does not mend.
  bool terminating = false;
  std::int64_t ordinal = 0;
  std::set<size_t> deleted_by{};
};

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
  std::int64_t spare_slots = 0;  // Beyond those that it is expected to need.
};

// What has room set aside on a node, and goes with it: a mirror Pod, or a DaemonSet or one of its Pods.
struct Daemon {
  Origin origin;
  PodTemplate pod;
  std::string daemon_set{};  // "namespace/name" of itself or its owner. Empty for a mirror Pod.
};

struct PodSlot {
  std::string name;
  size_t workload = 0;
  std::int64_t ordinal = 0;
  std::optional<PresentPod> start{};
};

struct Node {
  std::string name;
  Origin origin{};
  Labels labels{};
  std::vector<Taint> taints{};
  bool cordoned = false;
  Resources allocatable{};
  std::set<std::string> pressures{};  // The types of its conditions, such as DiskPressure.
  bool control_plane = false;
  bool scale_down_disabled = false;
  bool spare = false;
  size_t group = 0;
  std::optional<size_t> pool{};
  bool do_not_disrupt = false;
  bool lost = false;
};

struct Group {
  std::string name;
  bool declared = false;
  std::int64_t min_size = 0;
  std::int64_t max_size = 0;
  Span span{};  // Of the --nodes flag.
};

struct Autoscaler {
  std::int64_t release = kDefaultRelease;
  Origin origin{};  // Empty without a Deployment.
  Settings settings{};
  std::optional<Span> dynamic_delay{};
  std::vector<Group> declared_groups{};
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

enum class EventKind : std::uint8_t { Applies, Drains, Taints, Scales, Deletes };

struct ClusterEvent {
  std::string name;
  EventKind kind = EventKind::Applies;
  std::string node_name{};  // Empty for drain:any, and for an event that is not about a node.
  std::optional<Taint> taint{};
  Span span{};
  bool rolls = false;                 // drain:each
  std::optional<size_t> unselects{};  // A workload.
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
};

}  // namespace kr::kube
