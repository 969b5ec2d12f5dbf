#include "kube/history/pods.hpp"

#include <fmt/core.h>

#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/dumps.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube::history {
namespace {

// `Phase` in models/api.kr.
constexpr std::int64_t kAbsent = 0;
constexpr std::int64_t kPending = 1;
constexpr std::int64_t kRunning = 2;
constexpr std::int64_t kSucceeded = 3;
constexpr std::int64_t kFailed = 4;

using PodView = std::map<std::string, std::int64_t>;

const PodView& no_pod() {
  static const PodView view{{"phase", kAbsent}, {"node", kNone},    {"target", kNone},
                            {"ready", 0},       {"terminating", 0}, {"restarts", 0}};
  return view;
}

// One container stands for all, and a Job holds their sum against its limit.
std::int64_t restarts_of(const WatchEvent& pod) {
  std::int64_t total = 0;
  for (const Field& status : container_statuses(pod["status"])) total += status["restartCount"].integer().value_or(0);
  return total;
}

bool fails_to_pull(const WatchEvent& pod) {
  return std::ranges::any_of(container_statuses(pod["status"]), [](const Field& status) {
    const std::string reason = status["state"]["waiting"]["reason"].text();
    return reason == "ErrImagePull" || reason == "ImagePullBackOff";
  });
}

bool has_crashed(const WatchEvent& pod) {
  return std::ranges::any_of(container_statuses(pod["status"]), [](const Field& status) {
    const Field state = status["state"];
    return state["waiting"]["reason"].text() == "CrashLoopBackOff" || state["terminated"]["exitCode"].text("0") != "0";
  });
}

// For want of a node. A history does not show when a claim is made, bound or deleted, so any may hold a pod up.
bool is_unschedulable(const WatchEvent& pod) {
  const Field condition = pod.condition("PodScheduled", "False");
  const std::string message = condition["message"].text();
  return condition["reason"].text() == "Unschedulable" &&
         message.find("unbound immediate PersistentVolumeClaims") == std::string::npos &&
         message.find("persistentvolumeclaim \"") == std::string::npos;
}

bool is_doomed_by_a_taint(const WatchEvent& pod) {
  return pod.condition("DisruptionTarget")["reason"].text() == "DeletionByTaintManager";
}

std::string daemon_target(const WatchEvent& pod) {
  for (const Field& term : pod["spec"]["affinity"]["nodeAffinity"][kRequiredTerms]["nodeSelectorTerms"].items()) {
    for (const Field& field : term["matchFields"].items()) {
      for (const std::string& name : field["values"].texts()) return name;
    }
  }
  return pod["spec"]["nodeName"].text();
}

// For each pod that a budget has given up, the events that list it. Before 1.26 nothing else shows an eviction.
using Disruptions = std::multimap<std::string, size_t>;

Disruptions disruptions_in(const History& history) {
  Disruptions found;
  for (const Life* budget : history.of("PodDisruptionBudget")) {
    for (const WatchEvent& event : *budget) {
      for (const Field& pod : event["status"]["disruptedPods"].members())
        found.emplace(event.object.origin.name_space + "/" + pod.key(), event.index);
    }
  }
  return found;
}

// A controller lets go of a pod whose labels it no longer selects, and makes another.
void require_same_labels(const WatchEvent& before, const WatchEvent& now) {
  const Field labels = now["metadata"]["labels"];
  if (controller_of(now["metadata"]) && !labels.same_as(before["metadata"]["labels"])) {
    for (const Field& label : before["metadata"]["labels"].members()) {
      if (!label.same_as(labels[label.key()]))
        labels[label.key()].fail("unmodelled-edit", "changes, and a pod's labels are fixed in the model",
                                 "end the history before this edit");
    }
  }
}

class PodObserver {
 public:
  PodObserver(const Role& role, const Cluster& cluster, const Disruptions& disruptions, Script& script,
              PodSummary& summary)
      : role_(role),
        workload_(cluster.workloads[role.workload]),
        cluster_(cluster),
        disruptions_(disruptions),
        script_(script),
        summary_(summary),
        earlier_restarts_(role.present ? restarts_of(role.life->front()) : 0) {}

  void run() {
    const WatchEvent* previous = nullptr;
    if (role_.present) view_ = view_at_start();
    for (const WatchEvent& event : *role_.life) {
      if (pod_is_over(event)) {
        end(event);
        return check_aftermath();
      }
      if (previous != nullptr) require_same_labels(*previous, event);
      if (previous != nullptr && !event.is_going()) check_troubles(*previous, event);
      if (previous != nullptr && event.is_going() && !previous->is_going()) hint_at_start(event);
      change(event);
      previous = &event;
    }
    if (role_.abandoned == nullptr) return;
    Observation& observation = script_.add_after(*role_.abandoned, "takes the place of an older pod");
    clear(observation);
    observation.agent = Observation::Agent::Outside;
    observation.source = Observation::Source::Assumed;
    allow_outside(observation, "force_pod_deletion");
  }

 private:
  [[nodiscard]] Cell cell(const std::string& field) const { return pod_cell(role_.slot, field); }

  // A name that no node has gets a number that none has.
  [[nodiscard]] std::int64_t node_named(const std::string& name) const {
    return name.empty() ? kNone : std::ranges::find(cluster_.nodes, name, &Node::name) - cluster_.nodes.begin();
  }

  [[nodiscard]] bool readiness_matters() const {
    return cluster_.has_own_model || workload_.of_app ||
           std::ranges::any_of(cluster_.budgets,
                               [&](const DisruptionBudget& budget) { return matches(budget.selector, workload_); });
  }

  // The model does not follow the probes of a pod that is terminating.
  [[nodiscard]] bool is_ready(const WatchEvent& pod) const {
    if (pod.is_going()) return cluster_.has_own_model && view_.at("ready") == 1;
    return pod.condition("Ready") && readiness_matters();
  }

  [[nodiscard]] PodView view_at_start() const {
    const PresentPod& pod = cluster_.pods[role_.slot].start.value();
    return {{"phase", pod.running ? kRunning : kPending},
            {"node", node_named(pod.node_name)},
            {"target", is_daemon_set(cluster_, workload_) ? node_named(pod.node_name) : kNone},
            {"ready", pod.ready && (cluster_.has_own_model || !pod.terminating) && readiness_matters() ? 1 : 0},
            {"terminating", pod.terminating ? 1 : 0},
            {"restarts", 0}};
  }

  [[nodiscard]] PodView view_of(const WatchEvent& pod) const {
    const std::string phase = pod["status"]["phase"].text();
    return {{"phase", phase == "Unknown"   ? view_.at("phase")
                      : phase == "Running" ? kRunning
                                           : kPending},
            {"node", node_named(pod["spec"]["nodeName"].text())},
            {"target", is_daemon_set(cluster_, workload_) ? node_named(daemon_target(pod)) : kNone},
            {"ready", is_ready(pod) ? 1 : 0},
            {"terminating", pod.is_going() ? 1 : 0},
            {"restarts", restarts_of(pod) - earlier_restarts_}};
  }

  [[nodiscard]] static bool has_own_scheduler(const WatchEvent& pod) {
    return pod["spec"]["schedulerName"].text("default-scheduler") != "default-scheduler";
  }

  [[nodiscard]] std::string crash_advice() const {
    return script_.unless_allowed("container-crash", "a container that crashes");
  }

  void check_troubles(const WatchEvent& before, const WatchEvent& now) {
    if (is_unschedulable(now) && !is_unschedulable(before) && !has_own_scheduler(now)) {
      script_.check_at(now, "is marked Unschedulable", {cell("unschedulable"), 1});
      ++summary_.changes;
    }
    if (fails_to_pull(now) && !fails_to_pull(before) && !(role_.present && fails_to_pull(role_.life->front()))) {
      script_.check_at(now, "cannot pull an image", {cell("pull_failed"), 1}).advice =
          script_.unless_allowed("image-pull", "an image that is not in missing_images and yet fails to pull");
    }
    if (is_doomed_by_a_taint(now) && !is_doomed_by_a_taint(before))
      script_.check_at(now, "is to leave its tainted node", {cell("must_leave"), 1});
    if (has_crashed(now) && !has_crashed(before) && restarts_of(now) == restarts_of(before))
      script_.check_at(now, "has a container that crashed", {cell("crashed"), 1}).advice = crash_advice();
  }

  // A kubelet that later shows a container must have started it before it saw the deletion.
  void hint_at_start(const WatchEvent& deletion) {
    const auto shows_a_start = [&](const WatchEvent& later) {
      const std::string phase = later["status"]["phase"].text();
      return phase == "Running" || phase == "Succeeded" ||
             (phase == "Failed" && workload_.job && later["metadata"]["finalizers"].empty() &&
              cluster_.kubernetes < release(1, 25));
    };
    if (view_.at("phase") == kPending && std::ranges::any_of(*role_.life, shows_a_start))
      script_.check_at(deletion, "is deleted", {cell("started"), 1}).source = Observation::Source::Hint;
  }

  void change(const WatchEvent& pod) {
    const PodView now = view_of(pod);
    const PodView before = std::exchange(view_, now);
    if (now == before) return;
    const bool is_new = before.at("phase") == kAbsent;
    const auto differs = [&](const char* field) { return !is_new && now.at(field) != before.at(field); };
    Observation* observation = is_new ? &script_.changes_at(pod, "is created") : nullptr;
    if (differs("node") || differs("target")) observation = &bind(pod);
    if (differs("phase")) observation = &script_.changes_at(pod, "is " + pod["status"]["phase"].text("Pending"));
    if (differs("terminating")) {
      observation = &go(pod, "is deleted", "delete_pod_gracefully");
    } else if (differs("ready")) {
      observation = &script_.changes_at(pod, now.at("ready") == 1 ? "is Ready" : "is no longer Ready");
      if (now.at("ready") == 0) observation->advice = "the model's pods stop being Ready only by a fault: see --fault";
    }
    if (differs("restarts")) {
      observation = &script_.changes_at(pod, fmt::format("has the restart count {}, after {}", restarts_of(pod),
                                                         before.at("restarts") + earlier_restarts_));
      if (now.at("restarts") > before.at("restarts")) observation->advice = crash_advice();
    }
    if (observation == nullptr) throw InternalError("a change of a pod has no description");
    for (const auto& [field, value] : now) {
      if (value != before.at(field)) observation->changes.push_back({cell(field), value});
    }
    summary_.most_restarts = std::max(summary_.most_restarts, now.at("restarts"));
    if (!is_new || workload_.origin.kind != "Pod") ++summary_.changes;
  }

  Observation& bind(const WatchEvent& pod) {
    const std::string node = pod["spec"]["nodeName"].text();
    Observation& observation = script_.changes_at(pod, node.empty() ? "has no node" : "is bound to " + node);
    if (node_named(node) == std::ssize(cluster_.nodes))
      observation.advice = "neither the manifests nor the history have a Node of that name";
    if (has_own_scheduler(pod)) {
      observation.agent = Observation::Agent::Outside;
      allow_outside(observation, "bind");
      summary_.bound_by_others.insert(role_.workload);
    }
    return observation;
  }

  [[nodiscard]] bool was_given_up_by_a_budget(const WatchEvent& pod) const {
    const auto [first, last] = disruptions_.equal_range(qualified_name(pod.object.origin));
    return std::any_of(first, last, [&](const Disruptions::value_type& listed) {
      return listed.second > role_.life->front().index && listed.second < pod.index;
    });
  }

  // The pod's first deletion. One that a controller has signed cannot be a user's.
  Observation& go(const WatchEvent& pod, const std::string& what, const std::string& by_a_user) {
    const std::string reason = pod.condition("DisruptionTarget")["reason"].text();
    if (reason == "EvictionByEvictionAPI" || (reason.empty() && was_given_up_by_a_budget(pod))) {
      Observation& observation = script_.changes_at(pod, "is evicted");
      allow_outside(observation, "request_eviction");
      if (!cluster_.budgets.empty()) observation.advice = "an eviction has to stay within the pod's budget";
      return observation;
    }
    if (!reason.empty()) return script_.changes_at(pod, fmt::format("{} ({})", what, reason));
    Observation& observation = script_.changes_at(pod, what);
    allow_outside(observation, by_a_user);
    return observation;
  }

  // The model has let go of the pod by now, and never takes one up again.
  void check_aftermath() {
    const Life& life = *role_.life;
    for (auto before = std::ranges::find_if(life, pod_is_over), now = before + 1; now != life.end(); before = now++) {
      const std::string phase = (*before)["status"]["phase"].text();
      const bool has_finished = phase == "Succeeded" || phase == "Failed";
      if ((has_finished && (*now)["status"]["phase"].text() != phase) || !pod_is_over(*now) ||
          !(*now)["spec"]["nodeName"].same_as((*before)["spec"]["nodeName"])) {
        return script_.impossible_at(*now, "changes its phase or node after its end", cell("outcome"));
      }
    }
  }

  void clear(Observation& observation) const {
    for (const auto& [field, value] : no_pod()) observation.changes.push_back({cell(field), value});
  }

  // The model may remove a pod in the step that ends it, where a real cluster first shows its last phase.
  void end(const WatchEvent& pod) {
    const std::string phase = pod["status"]["phase"].text();
    const bool was_terminating = view_.at("terminating") == 1;
    std::vector<std::int64_t> outcomes;
    Observation* observation = nullptr;
    if (phase == "Succeeded" || phase == "Failed") {
      observation = &script_.changes_at(pod, "has " + phase);
      outcomes.push_back(phase == "Failed" ? kFailed : kSucceeded);
      if (was_terminating || pod.condition("DisruptionTarget")["reason"].text() == "DeletionByPodGC")
        outcomes.push_back(kAbsent);
      if (phase == "Failed" && was_terminating) observation->conditions.push_back({cell("failure_shows"), 1});
      if (phase == "Failed" && has_crashed(pod)) observation->advice = crash_advice();
    } else {
      observation = was_terminating ? &script_.changes_at(pod, "is removed")
                                    : &go(pod, "is deleted at once", "force_pod_deletion");
      if (was_terminating) allow_outside(*observation, "force_pod_deletion");
      // With a grace period of 0, the model's pod still waits for its kubelet.
      if (workload_.pod.grace_period == 0) observation->side_effects = {{cell("terminating"), 1}};
      outcomes.push_back(kAbsent);
      if (!pod["metadata"]["finalizers"].empty()) outcomes.push_back(kFailed);
    }
    clear(*observation);
    observation->conditions.push_back({cell("outcome"), 0, outcomes});
    ++summary_.changes;
  }

  const Role& role_;
  const Workload& workload_;
  const Cluster& cluster_;
  const Disruptions& disruptions_;
  Script& script_;
  PodSummary& summary_;
  std::int64_t earlier_restarts_;  // The model counts those of a dump's pod from 0.
  PodView view_ = no_pod();
};

}  // namespace

PodSummary observe_pods(const History& history, const Cast& cast, const Cluster& cluster, Script& script) {
  for (size_t slot = 0; slot < cluster.pods.size(); ++slot) {
    for (const auto& [field, value] : no_pod()) script.follow(pod_cell(slot, field));
  }
  const Disruptions disruptions = disruptions_in(history);
  PodSummary summary;
  for (const Role& role : cast.pods) PodObserver(role, cluster, disruptions, script, summary).run();
  return summary;
}

}  // namespace kr::kube::history
