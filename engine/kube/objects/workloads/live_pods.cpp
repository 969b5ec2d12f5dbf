#include "kube/objects/workloads/live_pods.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "kube/objects/pods/pod_health.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/dumps.hpp"
#include "kube/objects/workloads/hooks.hpp"

namespace kr::kube {
namespace {

void add_keys(const LabelSelector& selector, std::set<std::string>& keys) {
  for (const Requirement& requirement : selector.requirements.value_or(Term{})) keys.insert(requirement.key);
}

std::set<std::string> selected_keys(const Cluster& cluster) {
  std::set<std::string> keys;
  for (const DisruptionBudget& budget : cluster.budgets) add_keys(budget.selector, keys);
  for (const Workload& workload : cluster.workloads) {
    for (const PodTerm* term : terms_of(workload.pod)) add_keys(term->selector, keys);
  }
  return keys;
}

bool holds_more_than_it_asks(const Field& container_status, const Field& pod_spec) {
  Resources held = read_resources(container_status["resources"]["requests"]);
  raise_to(held, read_resources(container_status["allocatedResources"]));
  return !held.empty() && std::ranges::any_of(all_containers(pod_spec), [&](const Field& container) {
    const Resources asked = read_resources(container["resources"]["requests"]);
    return container["name"].text() == container_status["name"].text() &&
           std::ranges::any_of(asked, [&](const auto& each) { return amount_of(held, each.first) > each.second; });
  });
}

// Until that is done, the scheduler counts the larger of what it has and what it asks for.
bool is_being_resized(const Object& pod) {
  const Field status = pod.root["status"];
  const auto says_so = [](const Field& condition) {
    return condition["type"].text().starts_with("PodResize") && condition["status"].text() == "True";
  };
  const auto shows_it = [&](const Field& container) { return holds_more_than_it_asks(container, pod.root["spec"]); };
  return !status["resize"].empty() || std::ranges::any_of(status["conditions"].items(), says_so) ||
         std::ranges::any_of(container_statuses(status), shows_it);
}

// The injected sidecar of today's pods will be in tomorrow's too.
void pass_on_added_resources(Cluster& cluster) {
  std::map<size_t, const Workload*> live;
  for (const Workload& workload : cluster.workloads) {
    if (workload.of_app && !(workload.added_requests.empty() && workload.added_limits.empty()))
      live[workload.of_app->app] = &workload;
  }
  for (Workload& workload : cluster.workloads) {
    if (!workload.of_app || !workload.present.empty() || !live.contains(workload.of_app->app)) continue;
    const Workload& today = *live.at(workload.of_app->app);
    const auto pass_on = [&](const Resources& added, const std::string& prefix, Resources& own) {
      for (const auto& [resource, amount] : added) {
        own[resource] += amount;
        if (amount > 0 && !today.pod.unstated.contains(prefix + resource))
          workload.pod.unstated.erase(prefix + resource);
      }
    };
    pass_on(today.added_requests, "requests.", workload.pod.requests);
    pass_on(today.added_limits, "limits.", workload.pod.limits);
  }
}

class LivePods {
 public:
  LivePods(const std::vector<Object>& objects, const Owners& owners, const Survey& survey, Cluster& cluster,
           Notes& notes)
      : owners_(owners),
        survey_(survey),
        cluster_(cluster),
        notes_(notes),
        time_(objects),
        keys_(selected_keys(cluster)) {
    for (Workload& workload : cluster.workloads) {
      for (PresentPod& pod : workload.present) present_[{workload.origin.name_space, pod.name}] = {&pod, &workload};
      if (!workload.deleted_by.empty()) deleted_.insert(identity_of(workload.origin));
    }
    for (const Node& node : cluster.nodes) {
      if (node.lost) lost_nodes_.insert(node.name);
    }
  }

  void take(const Object& pod) {
    const auto found = present_.find({pod.origin.name_space, pod.origin.name});
    const bool is_in_touch = !lost_nodes_.contains(pod.root["spec"]["nodeName"].text());
    if (is_in_touch && time_.is_overdue(pod))
      doubt(pod, "it has long been Terminating, for a reason that is not modelled", pod.origin);
    if (found == present_.end()) {
      if (!has_finished(pod) && !pod.root["metadata"]["deletionTimestamp"]) take_unfollowed(pod);
      if (has_finished(pod)) doubt_finalizers(pod);
      return show_to_budgets(pod);
    }
    if (is_being_resized(pod)) doubt(pod, "it is being resized, which is not modelled", pod.origin);
    const auto [present, workload] = found->second;
    take_labels(pod, *present, *workload);
    if (is_in_touch && !present->terminating && !present->stuck) take_outlook(pod, *present, *workload);
  }

  // The scheduler's terms do not see pods that only take room.
  void doubt_unseen_neighbours() {
    std::set<std::tuple<std::string, Labels, size_t>> asked;
    for (const Daemon& daemon : cluster_.daemons) {
      const Origin& origin = daemon.origin;
      if (origin.kind != "Pod" || present_.contains({origin.name_space, origin.name}) ||
          !asked.emplace(origin.name_space, daemon.pod.labels, daemon.pod.anti_affinity.size()).second)
        continue;
      for (const Workload& workload : cluster_.workloads) {
        const auto counts_it = [&](const PodTerm* term) {
          return term->selector.selects(origin.name_space, daemon.pod.labels);
        };
        const auto repels = [&](const PodTerm& term) { return matches(term.selector, workload); };
        if (std::ranges::none_of(terms_of(workload.pod), counts_it) &&
            std::ranges::none_of(daemon.pod.anti_affinity, repels))
          continue;
        doubt(origin,
              fmt::format("it only takes room, though an affinity or spread ties it to {} {}", workload.origin.kind,
                          workload.origin.name),
              workload.origin, Sway::Places);
      }
    }
  }

  // Admission gives many pods tolerations, most of them for taints that no node has.
  void doubt_added_tolerations() {
    std::vector<Taint> taints{{"node.kubernetes.io/unschedulable", "", "NoSchedule"}};
    for (const Node& node : cluster_.nodes) {
      std::ranges::copy_if(node.taints, std::back_inserter(taints),
                           [&](const Taint& taint) { return std::ranges::count(taints, taint) == 0; });
    }
    for (const Workload& workload : cluster_.workloads) {
      const auto is_newly_tolerated = [&](const Taint& taint) {
        return !tolerates(workload.pod, taint) &&
               std::ranges::any_of(workload.live_tolerations,
                                   [&](const Toleration& each) { return each.tolerates(taint); });
      };
      if (const auto taint = std::ranges::find_if(taints, is_newly_tolerated); taint != taints.end()) {
        doubt(
            workload.origin,
            fmt::format("its pods tolerate the taint {}, and its template does not, which is not modelled", taint->key),
            workload.origin, Sway::Places);
      }
    }
  }

 private:
  void doubt(const Origin& cause, std::string_view remark, const Origin& target, Sway sway) {
    notes_.influences.push_back({remark_on(cause, remark), {cause}, sway, {target}, {}, true});
  }
  void doubt(const Object& pod, std::string_view remark, const Origin& target, Sway sway = Sway::Hinders) {
    doubt(pod.origin, remark, target, sway);
  }

  // A drain deletes finished pods too, and waits for them to go.
  void doubt_finalizers(const Object& pod) {
    if (std::ranges::count(cluster_.events, EventKind::Drains, &ClusterEvent::kind) > 0 &&
        has_a_foreign_finalizer(pod.root))
      doubt(pod, "it has finished, but its finalizers can hold up a drain, which is not modelled", pod.origin);
  }

  void take_outlook(const Object& pod, PresentPod& present, const Workload& workload) {
    const Outlook outlook = time_.outlook_of(pod);
    if (outlook == Outlook::Unknown) {
      doubt(pod, "it is not Ready, and no Node's heartbeat shows for how long", pod.origin);
    } else if (outlook == Outlook::Stuck && present.node_name.empty()) {
      doubt(pod, "it has long had no node, perhaps for a reason that is not modelled", pod.origin);
    } else if (outlook == Outlook::Stuck && present.running && workload.job) {
      doubt(pod, "it has long been unready, and may never finish", pod.origin);
    } else if (outlook == Outlook::Stuck) {
      present.stuck = true;
      present.ready = false;
    }
  }

  // Operators label live pods, as with the role of a database's replica. Budgets go by each pod's labels, but the
  // scheduler's terms by its template's.
  void take_labels(const Object& pod, PresentPod& present, const Workload& workload) {
    Labels own = read_labels(pod.root["metadata"]["labels"]);
    // Its controller gives it these, though a dump that is written by hand may leave them out.
    for (const char* key :
         {"pod-template-hash", "controller-revision-hash", "job-name", "batch.kubernetes.io/job-name"}) {
      if (const auto label = workload.pod.labels.find(key); label != workload.pod.labels.end()) own.insert(*label);
    }
    Labels differing;
    std::ranges::set_symmetric_difference(own, workload.pod.labels, std::inserter(differing, differing.end()));
    if (std::ranges::none_of(differing, [&](const auto& label) { return keys_.contains(label.first); })) return;
    const auto tells_apart = [&](const LabelSelector& selector) {
      return selector.selects(pod.origin.name_space, own) != matches(selector, workload);
    };
    for (const Workload& other : cluster_.workloads) {
      if (std::ranges::none_of(terms_of(other.pod), [&](const PodTerm* term) { return tells_apart(term->selector); }))
        continue;
      const std::string remark = fmt::format(
          "an affinity or spread of {} {} reads a label that its template lacks, "
          "which is not modelled",
          other.origin.kind, other.origin.name);
      doubt(pod, remark, other.origin, Sway::Places);
    }
    if (std::ranges::any_of(cluster_.budgets, tells_apart, &DisruptionBudget::selector))
      present.own_labels = std::move(own);
  }

  [[nodiscard]] bool is_cleared_away(const Object& pod) const {
    const Object* job = owners_.owner_of(pod);
    return job != nullptr && job->is("batch", "Job") &&
           (job->root["spec"]["ttlSecondsAfterFinished"] || deleted_.contains(identity_of(job->origin)));
  }

  // It runs, but its owner only takes room or is left out.
  void take_unfollowed(const Object& pod) {
    const std::string kind = controller_of(pod.root["metadata"])["kind"].text();
    if (kind == "Node" || pod.root["metadata"]["annotations"]["kubernetes.io/config.mirror"]) return;
    const Object* owner = owners_.owner_of(pod);
    const Object* cron_job = owner != nullptr && kind == "Job" ? owners_.owner_of(*owner) : nullptr;
    const PresentPod present = read_present_pod(pod);
    const bool is_lost = lost_nodes_.contains(present.node_name);
    const bool is_stuck = !is_lost && (present.stuck || time_.outlook_of(pod) == Outlook::Stuck);
    if ((is_stuck || is_lost) && cron_job != nullptr)
      doubt(pod, "it is stuck, but its CronJob is taken to start with no Jobs", cron_job->origin);
    if (is_stuck && owner != nullptr && kind == "DaemonSet")
      doubt(pod, "it is stuck, but its DaemonSet is not followed that far", owner->origin);
    // A CronJob's own pods stand for one that will finish.
    if (kind == "DaemonSet" || present.node_name.empty() || (cron_job != nullptr && !is_stuck)) return;
    Notes unheard;
    cluster_.daemons.push_back(
        {pod.origin, read_admitted_pod(pod.root, {pod, cluster_.kubernetes, unheard, {}, survey_})});
  }

  // It has no slot, but a budget's controller still finds it.
  void show_to_budgets(const Object& pod) {
    const Field metadata = pod.root["metadata"];
    const std::string owner = controller_of(metadata)["kind"].text();
    const bool has_no_scale = owner == "Job" || owner == "DaemonSet" || owner == "Node";
    const bool is_plain = has_no_scale || owner.empty();
    const bool is_replaced = has_finished(pod) && is_workload_kind(owner);
    if ((!is_plain && is_replaced) || metadata["deletionTimestamp"] || is_cleared_away(pod)) return;
    const Labels labels = read_labels(metadata["labels"]);
    for (DisruptionBudget& budget : cluster_.budgets) {
      if (!budget.selector.selects(pod.origin.name_space, labels)) continue;
      if (is_plain) {
        (has_no_scale ? budget.selects_unscaled_leftover : budget.selects_bare_leftover) = true;
      } else {
        doubt(pod, fmt::format("the budget {} counts it, though it is left out", budget.origin.name), pod.origin);
      }
    }
  }

  const Owners& owners_;
  const Survey& survey_;
  Cluster& cluster_;
  Notes& notes_;
  DumpTime time_;
  std::set<std::string> keys_;
  std::map<std::pair<std::string, std::string>, std::pair<PresentPod*, const Workload*>> present_;
  std::set<Identity> deleted_;
  std::set<std::string> lost_nodes_;
};

}  // namespace

void take_pods_as_they_are(const std::vector<Object>& objects, const Owners& owners, const Survey& survey,
                           Cluster& cluster, Notes& notes) {
  LivePods pods(objects, owners, survey, cluster, notes);
  for (const Object& object : objects) {
    if (object.is("", "Pod") && (object.is_stamped() || !is_hook(object))) pods.take(object);
  }
  pods.doubt_unseen_neighbours();
  pods.doubt_added_tolerations();
  pass_on_added_resources(cluster);
}

void describe_unready_pods(const std::vector<Workload>& workloads, Notes& notes) {
  std::vector<std::string> stuck;
  bool has_others = false;
  for (const Workload& workload : workloads) {
    for (const PresentPod& pod : workload.present) {
      if (pod.ready || pod.terminating) continue;
      if (pod.stuck) stuck.push_back(pod.name);
      // A bare Pod that has not started may be a plain manifest.
      has_others |= !pod.stuck && !is_broken(workload) && (pod.running || workload.origin.kind != "Pod");
    }
  }
  if (!stuck.empty()) {
    notes.assumptions.push_back(printable(
        fmt::format("Pods that keep crashing, cannot start or have long been unready never become Ready, unless "
                    "stuck_pods_recover=true, but their replacements are healthy: {}.",
                    abridged(stuck))));
  }
  if (has_others) {
    notes.assumptions.push_back(fmt::format("{} that are not Ready at the start are taken to become so.",
                                            stuck.empty() ? "Pods" : "Other pods"));
  }
}

}  // namespace kr::kube
