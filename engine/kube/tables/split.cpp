#include "kube/tables/split.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <functional>
#include <map>

#include "kube/objects/relations.hpp"
#include "kube/tables/room.hpp"
#include "kube/tables/victims.hpp"

namespace kr::kube {
namespace {

class Ties {
 public:
  explicit Ties(const Cluster& cluster) : workloads_(cluster.workloads), sets_(workloads_.size()) {}

  void tie_all(const std::function<bool(size_t)>& is_tied) {
    std::optional<size_t> first;
    for (size_t index = 0; index < workloads_.size(); ++index) {
      if (!is_tied(index)) continue;
      if (!first) first = index;
      sets_.union_set(*first, index);
    }
  }

  std::vector<Members> sets() {
    std::vector<Members> found;
    std::map<size_t, size_t> places;
    for (size_t index = 0; index < workloads_.size(); ++index) {
      const auto [place, is_new] = places.emplace(sets_.find_set(index), found.size());
      if (is_new) found.emplace_back();
      found[place->second].push_back(index);
    }
    return found;
  }

 private:
  const std::vector<Workload>& workloads_;
  boost::disjoint_sets_with_storage<> sets_;
};

bool have_one_owner(const Workload& a, const Workload& b) {
  if (a.of_app && b.of_app) return a.of_app->app == b.of_app->app;
  return a.job && b.job && a.job->cron_job && a.job->cron_job == b.job->cron_job;
}

// Checked alone, a workload may go to nodes that others would have filled. If it always finds some node, that adds no
// finding: the others could have come later. Pods that are there from the start could not, so then it must also make
// no difference where it goes, because nothing moves it from there.
bool needs_no_rivals(const Cluster& cluster, Room& room, size_t index, bool has_occupants) {
  const Workload& workload = cluster.workloads[index];
  const bool in_place = starts_in_place(cluster, workload);
  const bool stays = !can_be_dislodged(cluster, workload);
  if (in_place && stays) return true;
  if (!workload.pod.node_name.empty() || !room.is_ample_around(index)) return false;
  if (stays || !has_occupants) return true;
  const auto is_unsafe = [&](const Node& node) { return can_reach(workload, node) && drives_out(node, workload.pod); };
  std::int64_t blows = std::ranges::count_if(cluster.events, concerns_nodes);
  for (const Fault& fault : cluster.faults) {
    if (fault.allowed) blows += fault.name == "node-loss" ? fault.most.value_or(kMostSlots) : std::int64_t{kMostSlots};
  }
  return in_place && blows == 1 && std::ranges::none_of(cluster.nodes, is_unsafe);
}

// Whether any pod can stay away for as long as a run of the others needs.
bool all_can_come_late(const Cluster& cluster, const Settings& settings) {
  return !settings.contains("reaction_time") &&
         std::ranges::all_of(cluster.workloads, [](const Workload& workload) { return workload.present.empty(); });
}

// Through the autoscaler, other pods can keep a node, call off its removal, or make that a drain which takes a newcomer
// along. The first two only delay. The third can happen without them too, on nodes that no one pod makes needed. What
// must be ruled out is a scale-up, so some node must always be left that suits every pod.
bool autoscaler_ties_nothing(const Cluster& cluster, const Settings& settings) {
  const auto goes_anywhere = [&](const Workload& workload) {
    const PodTemplate& pod = workload.pod;
    return terms_of(pod).empty() && pod.host_ports.empty() && pod.node_name.empty() &&
           std::ranges::all_of(cluster.nodes, [&](const Node& node) { return is_open_to(workload, node); });
  };
  const auto is_made_up = [](const Node& node) { return node.origin.kind.empty(); };
  return all_can_come_late(cluster, settings) && !settings.contains("min_nodes") &&
         !settings.contains("utilization_threshold") && cluster.groups.size() == 1 &&
         std::ranges::count(cluster.nodes, false, &Node::spare) > 1 && std::ranges::all_of(cluster.nodes, is_made_up) &&
         std::ranges::all_of(cluster.workloads, goes_anywhere) &&
         std::ranges::none_of(cluster.faults, &Fault::allowed) && std::ranges::none_of(cluster.events, concerns_nodes);
}

// The scheduler can count room as free that a kubelet does not, and then it matters who else is on the node.
bool can_overbook(const Cluster& cluster, const Settings& settings) {
  return settings.contains("early_terminal_phase") || allowed_fault(cluster, "api-error") != nullptr;
}

// A pod that lacks room even for a moment takes it from another.
bool can_preempt(const Cluster& cluster, size_t index, const std::function<bool(size_t)>& competes) {
  const Workload& preemptor = cluster.workloads[index];
  if (starts_in_place(cluster, preemptor) && !can_be_dislodged(cluster, preemptor)) return false;
  for (size_t other = 0; other < cluster.workloads.size(); ++other) {
    if (competes(other) && outranks(preemptor, cluster.workloads[other])) return true;
  }
  return false;
}

void tie_by_resources(const Cluster& cluster, const Settings& settings, Ties& ties) {
  const bool has_occupants = !all_can_come_late(cluster, settings);
  Room room(cluster);
  std::vector<std::optional<bool>> is_independent(cluster.workloads.size());
  for (size_t node = 0; node < cluster.nodes.size(); ++node) {
    for (const auto& request : room.most_requested(node)) {
      if (request.second <= room.on(node, request.first)) continue;
      const auto competes = [&](size_t index) {
        return room.reaches(index, node) && amount_of(cluster.workloads[index].pod.requests, request.first) > 0;
      };
      for (size_t index = 0; index < cluster.workloads.size(); ++index) {
        if (!competes(index)) continue;
        if (!is_independent[index]) is_independent[index] = needs_no_rivals(cluster, room, index, has_occupants);
        if (is_independent[index] == true && !can_overbook(cluster, settings) && !can_preempt(cluster, index, competes))
          continue;
        ties.tie_all(competes);
        break;
      }
    }
  }
}

// Replaces each reference to an event by what `visit` makes of it.
void visit_events(Cluster& cluster, const std::function<size_t(size_t)>& visit) {
  const auto one = [&](std::optional<size_t>& event) {
    if (event) event = visit(*event);
  };
  const auto each = [&](std::set<size_t>& events) {
    std::set<size_t> visited;
    for (const size_t event : events) visited.insert(visit(event));
    events = std::move(visited);
  };
  const auto both = [&](auto& objects) {
    for (auto& object : objects) {
      one(object.applied_by);
      each(object.deleted_by);
    }
  };
  both(cluster.workloads);
  both(cluster.budgets);
  both(cluster.customs);
  for (Workload& workload : cluster.workloads) {
    for (PresentPod& pod : workload.present) each(pod.deleted_by);
  }
  for (App& app : cluster.apps) {
    for (Change& change : app.changes) change.event = visit(change.event);
  }
  for (CronJob& cron_job : cluster.cron_jobs) {
    each(cron_job.deleted_by);
    for (CronRevision& revision : cron_job.revisions) one(revision.applied_by);
  }
}

void take_events(const Cluster& whole, Cluster& part) {
  std::set<size_t> used;
  visit_events(part, [&](size_t event) { return *used.insert(event).first; });
  std::vector<size_t> numbers;
  for (size_t event = 0; event < whole.events.size(); ++event) {
    numbers.push_back(part.events.size());
    if (used.contains(event) || concerns_nodes(whole.events[event])) part.events.push_back(whole.events[event]);
  }
  visit_events(part, [&](size_t event) { return numbers[event]; });
}

// Copies the entry on first sight, and gives its new index.
template <typename Entry>
size_t carry_over(size_t index, const std::vector<Entry>& from, std::vector<Entry>& to,
                  std::map<size_t, size_t>& moved) {
  const auto [place, is_new] = moved.emplace(index, to.size());
  if (is_new) to.push_back(from[index]);
  return place->second;
}

void take_workloads(const Cluster& whole, const Members& members, Cluster& part) {
  std::map<size_t, size_t> apps;
  std::map<size_t, size_t> cron_jobs;
  for (const size_t index : members) {
    Workload& workload = part.workloads.emplace_back(whole.workloads[index]);
    if (workload.of_app) workload.of_app->app = carry_over(workload.of_app->app, whole.apps, part.apps, apps);
    if (workload.job && workload.job->cron_job) {
      workload.job->cron_job = carry_over(*workload.job->cron_job, whole.cron_jobs, part.cron_jobs, cron_jobs);
    }
  }
  const auto renumber = [&](std::optional<size_t>& workload) {
    if (workload) workload = std::ranges::lower_bound(members, *workload) - members.begin();
  };
  for (App& app : part.apps) {
    renumber(app.workload);
    for (Change& change : app.changes) renumber(change.workload);
  }
}

}  // namespace

bool can_tie_workloads(const std::string& parameter) {
  static const std::set<std::string> parameters{"early_terminal_phase", "min_nodes",
                                                "overload_threshold",   "reaction_time",
                                                "scheduler_scores",     "terminated_pod_gc_threshold",
                                                "utilization_threshold"};
  return parameters.contains(parameter);
}

std::vector<Members> independent_sets(const Cluster& cluster, const Settings& settings) {
  const std::vector<Workload>& workloads = cluster.workloads;
  Ties ties(cluster);
  for (size_t index = 0; index < workloads.size(); ++index) {
    const Workload& one = workloads[index];
    const std::vector<const PodTerm*> terms = terms_of(one.pod);
    ties.tie_all([&](size_t other) {
      const auto is_matched = [&](const PodTerm* term) { return matches(term->selector, workloads[other]); };
      return other == index || have_one_owner(one, workloads[other]) || std::ranges::any_of(terms, is_matched) ||
             (!one.pod.host_ports.empty() && !keys_kept_apart(one, workloads[other]).empty());
    });
  }
  for (const DisruptionBudget& budget : cluster.budgets) {
    ties.tie_all([&](size_t index) { return matches(budget.selector, workloads[index]); });
  }
  tie_by_resources(cluster, settings, ties);
  if (settings.contains("terminated_pod_gc_threshold")) {
    ties.tie_all([&](size_t index) { return workloads[index].job.has_value(); });
  }
  if (is_indivisible(cluster) || (cluster.autoscaler && !autoscaler_ties_nothing(cluster, settings)))
    ties.tie_all([](size_t) { return true; });
  return ties.sets();
}

Cluster restricted_to(const Cluster& cluster, const Members& members) {
  Cluster part{.kubernetes = cluster.kubernetes,
               .pods_per_job = cluster.pods_per_job,
               .jobs_per_cronjob = cluster.jobs_per_cronjob,
               .jobs_per_cronjob_is_set = cluster.jobs_per_cronjob_is_set,
               .has_own_model = cluster.has_own_model,
               .autoscaler = cluster.autoscaler,
               .kubelet = cluster.kubelet,
               .descheduler = cluster.descheduler,
               .pools = cluster.pools,
               .scores = cluster.scores,
               .overloads = cluster.overloads,
               .starts_settled = cluster.starts_settled,
               .faults = cluster.faults,
               .daemons = cluster.daemons,
               .nodes = cluster.nodes,
               .groups = cluster.groups};
  take_workloads(cluster, members, part);
  const bool takes_strays = members.front() == 0;
  if (takes_strays) part.customs = cluster.customs;
  for (const DisruptionBudget& budget : cluster.budgets) {
    const auto is_covered = [&](const Workload& workload) { return matches(budget.selector, workload); };
    if (std::ranges::any_of(part.workloads, is_covered) ||
        (takes_strays && std::ranges::none_of(cluster.workloads, is_covered))) {
      part.budgets.push_back(budget);
    }
  }
  take_events(cluster, part);
  return part;
}

}  // namespace kr::kube
