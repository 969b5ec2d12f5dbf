#include "cli/replay_part.hpp"

#include <algorithm>
#include <set>

#include "kube/tables/excerpt.hpp"

namespace kr::cli {
namespace {

// The workloads that the trace names, by an object or a pod, with those that have an owner or a budget in common.
kube::Members part_of(const trace::Timeline& trace, const kube::Cluster& cluster) {
  std::set<std::string> words;
  for (const trace::Step& step : trace.steps) {
    for (std::string& word : replay::words_in(step.id)) words.insert(std::move(word));
  }
  std::set<size_t> named;
  for (const kube::PodSlot& pod : cluster.pods) {
    if (words.contains(pod.name)) named.insert(pod.workload);
  }
  const auto is_named = [&](size_t workload) {
    return named.contains(workload) || std::ranges::any_of(trace.objects, [&](const Origin& object) {
             return is_same_name(object, cluster.workloads[workload].origin);
           });
  };
  kube::Members members;
  for (const kube::Members& family : families_in(cluster, false)) {
    if (std::ranges::any_of(family, is_named)) std::ranges::copy(family, std::back_inserter(members));
  }
  std::ranges::sort(members);
  return members;
}

}  // namespace

std::vector<replay::Renumbering> numberings_of(const trace::Saved& saved, const kube::Subject& subject) {
  std::vector<replay::Renumbering> numberings(1);
  if (saved.source.start || !subject.may_be_sliced) return numberings;
  const kube::Members members = part_of(saved.timeline, *subject.cluster);
  if (members.empty() || members.size() == subject.cluster->workloads.size()) return numberings;
  const kube::Excerpt part = excerpt_of(*subject.cluster, members);
  numberings.insert(numberings.begin(), {{"Workload", part.workloads},
                                         {"App", part.apps},
                                         {"Budget", part.budgets},
                                         {"CronJob", part.cron_jobs},
                                         {"Event", part.events}});
  return numberings;
}

std::optional<Setting> replica_cap_of(const trace::Saved& saved, const kube::Subject& subject) {
  if (saved.source.start || !subject.cluster || subject.settings.contains(kReplicaCap)) return {};
  const std::vector<kube::Fault>& faults = subject.cluster->faults;
  const auto is_endless_crash = [](const kube::Fault& fault) {
    return fault.allowed && !fault.most && (fault.name == "container-crash" || fault.name == "node-reboot");
  };
  if (std::ranges::any_of(faults, is_endless_crash)) return Setting{"1"};
  return Setting{std::ranges::any_of(faults, &kube::Fault::allowed) || subject.cluster->events.size() > 1 ? "2" : "3"};
}

}  // namespace kr::cli
