#include "kube/history/templates.hpp"

#include <fmt/core.h>

#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube::history {
namespace {

std::string hash_in(const Labels& labels) {
  for (const char* key : {"pod-template-hash", "controller-revision-hash"}) {
    if (labels.contains(key)) return labels.at(key);
  }
  return {};
}

// Admission may have added others.
bool has_images_of(const Field& pod, const Workload& workload) {
  std::set<std::string> images;
  for (const Field& container : all_containers(pod["spec"])) images.insert(container["image"].text());
  return std::ranges::all_of(workload.pod.images, [&](const std::string& image) { return images.contains(image); });
}

[[noreturn]] void refuse_images(const WatchEvent& event, const Origin& owner) {
  refuse("foreign-history",
         fmt::format("{} lacks an image that the manifests or the history give {} {}", event.name(), owner.kind,
                     owner.name),
         event.object.root.span(),
         fmt::format("give the manifests as they were when the history began, and the history of each {} too",
                     owner.kind));
}

}  // namespace

void require_images(const WatchEvent& event, const Field& pod, const Workload& workload) {
  if (!has_images_of(pod, workload)) refuse_images(event, workload.origin);
}

size_t Templates::current_since(size_t workload, size_t index) const {
  const auto since = [&](std::optional<size_t> event) -> size_t {
    if (!event) return 1;
    const size_t at = edits_[*event].at->index;
    return at <= index ? at + 2 : 0;
  };
  const Workload& asked = cluster_.workloads[workload];
  if (asked.job && asked.job->cron_job)
    return since(cluster_.cron_jobs[*asked.job->cron_job].revisions[asked.job->revision].applied_by);
  const App* app = app_of(cluster_, asked);
  if (app == nullptr) return since(asked.applied_by);
  size_t latest = workload <= app->workload ? 1 : 0;
  for (const Change& change : app->changes) {
    if (change.workload == workload) latest = std::max(latest, since(change.event));
  }
  return latest;
}

std::optional<size_t> Templates::workload_named(const WatchEvent& event) const {
  std::optional<size_t> found;
  for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
    if (is_made_from(event, cluster_.workloads[index].origin) && current_since(index, event.index) > 0) found = index;
  }
  return found;
}

// A hash is known from a dump, or from the first object that had it. A new one is of the latest template that has the
// same images and no hash yet.
std::optional<size_t> Templates::workload_of(const WatchEvent& event, const Origin& owner, const Field& pod,
                                             size_t slot) {
  const std::string hash = hash_in(read_labels(pod["metadata"]["labels"]));
  bool is_ours = false;
  std::optional<std::tuple<bool, size_t, size_t>> best;
  for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
    const Workload& workload = cluster_.workloads[index];
    if (!is_same_name(workload.origin, owner) || (workload.job && workload.job->slot != slot)) continue;
    is_ours = true;
    if (!hash.empty() && (hash == hashes_[index] || hash == hash_in(workload.pod.labels))) return index;
    const size_t since = current_since(index, event.index);
    if (since > 0 && has_images_of(pod, workload))
      best = std::max(best, std::optional(std::tuple(hashes_[index].empty(), since, index)));
  }
  if (!is_ours) return {};
  if (!best) refuse_images(event, owner);
  const size_t workload = std::get<2>(*best);
  hashes_[workload] = hash;
  return workload;
}

}  // namespace kr::kube::history
