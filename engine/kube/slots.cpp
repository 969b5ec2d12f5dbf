#include "kube/slots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

// The namespace settles most clashes. A Pod named like a Job's slot, or a shared generateName, needs a number.
void make_names_distinct(std::vector<PodSlot>& slots, const std::vector<Workload>& workloads) {
  std::map<std::string, std::set<std::string>> namespaces;
  for (const PodSlot& slot : slots) namespaces[slot.name].insert(workloads[slot.workload].origin.name_space);
  std::set<size_t> clashing;
  for (const PodSlot& slot : slots) {
    if (namespaces[slot.name].size() > 1) clashing.insert(slot.workload);
  }
  std::map<std::string, int> uses;
  for (PodSlot& slot : slots) {
    if (clashing.contains(slot.workload)) slot.name.insert(0, workloads[slot.workload].origin.name_space + "/");
    if (const int use = ++uses[slot.name]; use > 1) slot.name += fmt::format("#{}", use);
  }
}

}  // namespace

std::vector<PodSlot> pod_slots(const Cluster& cluster, Notes& notes) {
  const std::vector<Workload>& workloads = cluster.workloads;
  std::vector<PodSlot> slots;
  for (size_t index = 0; index < workloads.size(); ++index) {
    const Workload& workload = workloads[index];
    if (!workload.job) {
      slots.push_back({workload.origin.name, index});
      continue;
    }
    // One more than it wants: a replacement starts while the old pod is still terminating.
    const std::int64_t wanted = std::min(workload.job->parallelism, workload.job->completions);
    const size_t count = cluster.pods_per_job > 0 ? cluster.pods_per_job : std::min<size_t>(wanted + 1, 3);
    if (std::cmp_less(count, wanted)) {
      const std::string warning = printable(fmt::format(
          "{} {} runs {} pods at once, and only {} are followed; to follow them all, use --set pods_per_job={}",
          workload.origin.kind, workload.origin.name, wanted, count, wanted));
      if (std::ranges::count(notes.warnings, warning) == 0) notes.warnings.push_back(warning);
    }
    for (size_t i = 0; i < count; ++i) {
      slots.push_back({with_suffix(workload.owner_name, std::to_string(i)), index});
    }
  }
  if (slots.size() > kMostSlots) {
    refuse("too-many-pods",
           fmt::format("these Jobs and Pods need {} pod slots, and the limit is {}", slots.size(), kMostSlots), {},
           "check fewer workloads at a time, or lower pods_per_job or jobs_per_cronjob with --set");
  }
  make_names_distinct(slots, workloads);
  return slots;
}

}  // namespace kr::kube
