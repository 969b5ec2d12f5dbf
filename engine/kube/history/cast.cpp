#include "kube/history/cast.hpp"

#include <fmt/core.h>

#include "kube/history/templates.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube::history {
namespace {

Origin real_owner(const WatchEvent& event) {
  const Field owner = controller_of(event["metadata"]);
  return {owner["kind"].text(), owner["name"].text(), event.object.origin.name_space};
}

Stay stay_of(const Life& life, bool (*is_over)(const WatchEvent&)) {
  const auto end = std::ranges::find_if(life, is_over);
  if (end == life.end()) return {life.front().index};
  return {life.front().index, end->is_going() ? life.back().index : end->index};
}

// A Job keeps its slot until its last pod has ended. Those that had finished before the history began need none.
std::pair<std::vector<const Life*>, Seating> seat_jobs(const History& history, const Origin& cron_job, size_t spare) {
  std::vector<const Life*> jobs = history.of("Job");
  std::erase_if(jobs, [&](const Life* job) {
    return !is_same_name(real_owner(job->front()), cron_job) || job_is_over(job->front());
  });
  std::map<std::string, size_t> last_pod_ends;
  for (const Life* pod : history.of("Pod")) {
    size_t& end = last_pod_ends[controller_of(pod->front()["metadata"])["uid"].text()];
    end = std::max(end, stay_of(*pod, pod_is_over).to);
  }
  std::vector<Stay> stays;
  for (const Life* job : jobs) {
    Stay& stay = stays.emplace_back(stay_of(*job, job_is_over));
    stay.to = std::max(stay.to, last_pod_ends[job->front()["metadata"]["uid"].text()]);
  }
  return {jobs, seat(stays, spare)};
}

class Casting {
 public:
  Casting(const History& history, const std::vector<UserEdit>& edits, size_t spare, Cluster& cluster)
      : history_(history), spare_(spare), cluster_(cluster), templates_(cluster, edits) {}

  Cast run() {
    for (const CronJob& cron_job : cluster_.cron_jobs) {
      const auto [jobs, seating] = seat_jobs(history_, cron_job.origin, spare_);
      for (size_t i = 0; i < jobs.size(); ++i) job_slots_[jobs[i]] = seating.seats[i];
      cast_.first_reuse = std::min(cast_.first_reuse, seating.first_reuse);
    }
    for (const Life& life : history_.lives) {
      const std::string& kind = life.front().object.origin.kind;
      if (kind == "Job") add_job(life);
      if (kind == "ReplicaSet") add_replica_set(life);
      if (kind == "Pod") add_pod(life);
    }
    for (size_t workload = 0; workload < cluster_.workloads.size(); ++workload) add_slots(workload);
    if (cluster_.pods.size() > kMostSlots) {
      refuse("too-many-pods",
             fmt::format("this history needs {} pod slots, and the limit is {}", cluster_.pods.size(), kMostSlots), {},
             "give the manifests of fewer workloads at a time, or a shorter history");
    }
    return std::move(cast_);
  }

 private:
  void add_job(const Life& life) {
    const WatchEvent& first = life.front();
    if (job_is_over(first)) return;
    const std::optional<size_t> workload =
        job_slots_.contains(&life)
            ? templates_.workload_of(first, real_owner(first), first["spec"]["template"], job_slots_.at(&life))
            : templates_.workload_named(first);
    if (!workload) return;
    require_images(first, first["spec"]["template"], cluster_.workloads[*workload]);
    cast_.jobs.push_back({&life, *workload});
  }

  void add_replica_set(const Life& life) {
    // One that an earlier rollout has left behind is of no template that the model has, until a rollback to it.
    const auto first =
        std::ranges::find_if(life, [](const WatchEvent& each) { return each["spec"]["replicas"].integer() != 0; });
    if (first == life.end()) return;
    if (const auto workload = templates_.workload_of(*first, real_owner(*first), (*first)["spec"]["template"]))
      cast_.replica_sets.push_back({&life, *workload});
  }

  [[nodiscard]] std::optional<size_t> workload_of_job_pod(const WatchEvent& pod) const {
    const Origin owner = real_owner(pod);
    const std::string uid = controller_of(pod["metadata"])["uid"].text();
    for (const Role& job : cast_.jobs) {
      if (job.life->front()["metadata"]["uid"].text() == uid) return job.workload;
    }
    for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
      const Origin& origin = cluster_.workloads[index].origin;
      if (is_same_name(origin, owner)) return index;
      if (origin.kind == "CronJob" && !history_.has("Job") && origin.name_space == owner.name_space &&
          owner.name.starts_with(origin.name + "-")) {
        refuse("missing-history",
               fmt::format("{} is of CronJob {}, and there is no history of Jobs", pod.name(), origin.name),
               pod.object.root.span(), "add one with --history");
      }
    }
    return {};
  }

  std::optional<size_t> workload_of_pod(const WatchEvent& pod) {
    Origin owner = real_owner(pod);
    if (owner.kind == "Job") {
      if (const std::optional<size_t> workload = workload_of_job_pod(pod)) return workload;
    } else if (const auto workload = templates_.workload_of(pod, owner, pod.object.root)) {
      return workload;
    }
    const std::string suffix = "-" + pod["metadata"]["labels"]["pod-template-hash"].text();
    if (owner.kind != "ReplicaSet" || !owner.name.ends_with(suffix)) return templates_.workload_named(pod);
    owner = {"Deployment", owner.name.substr(0, owner.name.size() - suffix.size()), owner.name_space};
    return templates_.workload_of(pod, owner, pod.object.root);
  }

  // Only the first real pod of a name can be the one in the manifests.
  std::optional<size_t> workload_having(const WatchEvent& pod) {
    const Origin& real = pod.object.origin;
    for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
      const Workload& workload = cluster_.workloads[index];
      if (workload.origin.name_space == real.name_space &&
          std::ranges::count(workload.present, real.name, &PresentPod::name) > 0) {
        return met_.insert(qualified_name(real)).second ? std::optional(index) : std::nullopt;
      }
    }
    return {};
  }

  void add_pod(const Life& life) {
    const WatchEvent& first = life.front();
    if (const std::optional<size_t> workload = workload_having(first))
      return cast_.pods.push_back({.life = &life, .workload = *workload, .present = true});
    if (pod_is_over(first)) return;
    const std::optional<size_t> workload = workload_of_pod(first);
    if (!workload) {
      cast_.strangers += life.back()["spec"]["nodeName"].empty() ? 0 : 1;
      return;
    }
    require_images(first, first.object.root, cluster_.workloads[*workload]);
    const bool is_scheduled = first.condition("PodScheduled") && !first["spec"]["nodeName"].empty();
    if (first.is_going() || is_scheduled || first["status"]["phase"].text("Pending") != "Pending") {
      refuse("late-history", fmt::format("the history begins after {} was created", first.name()),
             first.object.root.span(),
             "start the watches before applying the manifests, or give a dump of the cluster from when they started");
    }
    cast_.pods.push_back({&life, *workload});
  }

  void add_slots(size_t workload) {
    std::vector<Role*> roles;
    for (Role& role : cast_.pods) {
      if (role.workload == workload) roles.push_back(&role);
    }
    const App* app = app_of(cluster_, cluster_.workloads[workload]);
    const size_t first = cluster_.pods.size();
    for (const PresentPod& pod : cluster_.workloads[workload].present)
      cluster_.pods.push_back({pod.name, workload, pod.ordinal, pod});
    if (app != nullptr && app->kind == AppKind::StatefulSet) return seat_by_ordinal(workload, *app, roles, first);
    seat_in_turn(workload, roles, first);
    // With a slot to spare, a refusal can say that the controller would have made a pod.
    const Workload& owner = cluster_.workloads[workload];
    if (cluster_.pods.size() == first || (owner.origin.kind != "Pod" && cluster_.pods.size() - first == roles.size()))
      cluster_.pods.push_back(
          {owner.origin.kind == "Pod" ? owner.origin.name : "a new pod of " + owner.owner_name, workload});
  }

  void seat_by_ordinal(size_t workload, const App& app, const std::vector<Role*>& roles, size_t first) {
    const auto slot_for = [&](const std::string& name) {
      const auto begin = cluster_.pods.begin() + static_cast<std::ptrdiff_t>(first);
      const auto slot = static_cast<size_t>(std::ranges::find(begin, cluster_.pods.end(), name, &PodSlot::name) -
                                            cluster_.pods.begin());
      if (slot == cluster_.pods.size())
        cluster_.pods.push_back(
            {name, workload, parse_integer(name.substr(name.rfind('-') + 1)).value_or(0) - app.first_ordinal});
      return slot;
    };
    for (Role* role : roles) role->slot = slot_for(role->life->front().object.origin.name);
    for (std::int64_t ordinal = 0; ordinal < std::clamp<std::int64_t>(most_replicas(app), 1, kMostSlots); ++ordinal)
      slot_for(fmt::format("{}-{}", app.origin.name, app.first_ordinal + ordinal));
  }

  // With no kubelet to remove them, the pods of a hot loop pile up without end.
  void abandon_oldest(const std::vector<Role*>& tenants, std::vector<Stay>& stays) {
    const size_t most_kept = spare_ + 5;
    std::multimap<size_t, size_t> lingering;
    for (size_t i = 0; i < tenants.size(); ++i) {
      if (tenants[i] != nullptr && stays[i].to == kNever && tenants[i]->life->back().is_going())
        lingering.emplace(tenants[i]->life->back().index, i);
    }
    if (lingering.size() <= most_kept) return;
    auto oldest = lingering.begin();
    for (auto newest = std::next(oldest, static_cast<std::ptrdiff_t>(most_kept)); newest != lingering.end();
         ++newest, ++oldest) {
      tenants[oldest->second]->abandoned = &tenants[newest->second]->life->back();
      stays[oldest->second].to = newest->first;
      cast_.first_reuse = std::min(cast_.first_reuse, newest->first);
    }
  }

  // The pods in the manifests come first, and have their slots already.
  void seat_in_turn(size_t workload, const std::vector<Role*>& roles, size_t first) {
    std::vector<Role*> tenants(cluster_.pods.size() - first);
    for (Role* role : roles) {
      const std::vector<PresentPod>& present = cluster_.workloads[workload].present;
      const auto pod = std::ranges::find(present, role->life->front().object.origin.name, &PresentPod::name);
      (role->present ? tenants[pod - present.begin()] : tenants.emplace_back()) = role;
    }
    std::vector<Stay> stays;
    for (const Role* role : tenants) {
      stays.push_back(role == nullptr ? Stay{} : stay_of(*role->life, pod_is_over));
      if (role != nullptr && role->present) stays.back().from = 0;
    }
    abandon_oldest(tenants, stays);
    const Seating seating = seat(stays, spare_);
    cast_.first_reuse = std::min(cast_.first_reuse, seating.first_reuse);
    for (size_t i = 0; i < tenants.size(); ++i) {
      if (tenants[i] == nullptr) continue;
      tenants[i]->slot = first + seating.seats[i];
      if (tenants[i]->slot == cluster_.pods.size())
        cluster_.pods.push_back({tenants[i]->life->front().object.origin.name, workload});
    }
  }

  const History& history_;
  size_t spare_;
  Cluster& cluster_;
  Templates templates_;
  std::map<const Life*, size_t> job_slots_;
  std::set<std::string> met_;
  Cast cast_;
};

}  // namespace

bool pod_is_over(const WatchEvent& pod) {
  const std::string phase = pod["status"]["phase"].text();
  return pod.deleted || phase == "Succeeded" || phase == "Failed" ||
         (pod.is_going() && pod["metadata"]["deletionGracePeriodSeconds"].integer() == 0);
}

bool job_is_over(const WatchEvent& job) {
  return job.is_going() || job.condition("Complete") || job.condition("Failed");
}

size_t slots_for_cron_jobs(const History& history, const std::vector<Object>& written, size_t spare) {
  size_t most = 1;
  for (const Object& object : written) {
    if (object.is("batch", "CronJob")) most = std::max(most, seat_jobs(history, object.origin, spare).second.count);
  }
  return std::min(most, kMostSlots + 1);
}

Cast cast_roles(const History& history, const std::vector<UserEdit>& edits, size_t spare, Cluster& cluster) {
  return Casting(history, edits, spare, cluster).run();
}

}  // namespace kr::kube::history
