// The objects that make pods or guard them. models/tables/workloads.kr is their mirror.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/pods/pod_terms.hpp"
#include "kube/objects/scalers/policies.hpp"

namespace kr::kube {

enum class Response : std::uint8_t { Count, Ignore, FailJob, FailIndex };

// What a podFailurePolicy can answer, by whether a container crashed and whether the pod was disrupted.
struct Responses {
  std::set<Response> plain{};
  std::set<Response> crashed{};
  std::set<Response> disrupted{};
  std::set<Response> both{};
};

// How many indexes have succeeded when a successPolicy is met, which depends on which ones they are.
struct SuccessPolicy {
  std::int64_t fewest_successes = 0;
  std::int64_t most_successes = 0;
};

struct Job {
  bool suspended = false;
  bool work_queue = false;
  bool keeps_pods = false;  // Its finished pods stay in the cluster.
  bool indexed = false;
  bool replaces_only_failed = false;
  bool has_failure_policy = false;
  std::int64_t parallelism = 1;
  std::int64_t completions = 1;
  std::int64_t backoff_limit = 0;
  std::optional<std::int64_t> limit_per_index{};
  std::optional<std::int64_t> max_failed_indexes{};
  std::optional<SuccessPolicy> success_policy{};
  Millis active_deadline = kUnbounded;
  Responses responses{};
  std::optional<size_t> cron_job{};
  size_t revision = 0;
  size_t slot = 0;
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
  std::int64_t first_ordinal = 0;  // It only names a StatefulSet's pods. Their ordinals here count from it.
  std::vector<Change> changes{};
  std::optional<Hpa> hpa{};
  std::optional<size_t> installed_by{};  // These two are stages of its release.
  std::set<size_t> awaited_by{};
  bool is_template = false;
  std::int64_t spare_replicas = 0;  // Room for a model of the user's to ask for more than any manifest does.
};

enum class Strategy : std::uint8_t { RollingUpdate, Recreate, OnDelete };

struct Template {
  size_t app = 0;
  Strategy strategy = Strategy::OnDelete;
  Amount max_surge{};
  Amount max_unavailable{};
  std::int64_t partition = 0;
  std::int64_t starting_replicas = 0;
  Millis min_ready = 0;
  Millis progress_deadline = kUnbounded;
};

struct DisruptionBudget {
  Origin origin;
  LabelSelector selector{};
  std::optional<Amount> min_available{};
  std::optional<Amount> max_unavailable{};
  bool always_allows_unready = false;
  bool selects_unscaled_leftover = false;
  bool selects_bare_leftover = false;
  std::optional<size_t> applied_by{};
  std::set<size_t> deleted_by{};
};

}  // namespace kr::kube
