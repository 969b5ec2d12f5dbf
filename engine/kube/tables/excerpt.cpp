#include "kube/tables/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <functional>
#include <map>

#include "base/text.hpp"
#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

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

void take_events(const Cluster& whole, Excerpt& excerpt) {
  std::set<size_t> used;
  visit_events(excerpt.cluster, [&](size_t event) { return *used.insert(event).first; });
  std::vector<size_t> numbers;
  for (size_t event = 0; event < whole.events.size(); ++event) {
    numbers.push_back(excerpt.events.size());
    if (!used.contains(event) && !concerns_nodes(whole.events[event])) continue;
    excerpt.events.push_back(event);
    excerpt.cluster.events.push_back(whole.events[event]);
  }
  visit_events(excerpt.cluster, [&](size_t event) { return numbers[event]; });
}

// Copies the entry on first sight, and gives its new index.
template <typename Entry>
size_t carry_over(size_t index, const std::vector<Entry>& from, std::vector<Entry>& to, std::vector<size_t>& sources) {
  const size_t place = std::ranges::find(sources, index) - sources.begin();
  if (place == sources.size()) {
    sources.push_back(index);
    to.push_back(from[index]);
  }
  return place;
}

void take_workloads(const Cluster& whole, Excerpt& excerpt) {
  Cluster& taken = excerpt.cluster;
  for (const size_t index : excerpt.workloads) {
    Workload& workload = taken.workloads.emplace_back(whole.workloads[index]);
    if (workload.of_app) workload.of_app->app = carry_over(workload.of_app->app, whole.apps, taken.apps, excerpt.apps);
    if (workload.job && workload.job->cron_job)
      workload.job->cron_job = carry_over(*workload.job->cron_job, whole.cron_jobs, taken.cron_jobs, excerpt.cron_jobs);
  }
  const auto renumber = [&](std::optional<size_t>& workload) {
    if (workload) workload = std::ranges::lower_bound(excerpt.workloads, *workload) - excerpt.workloads.begin();
  };
  for (App& app : taken.apps) {
    renumber(app.workload);
    for (Change& change : app.changes) renumber(change.workload);
  }
}

bool is_behind(const Workload& workload, const Origin& object, const Cluster& cluster) {
  const auto is_its_budget = [&](const DisruptionBudget& budget) {
    return is_same_name(budget.origin, object) && matches_any_pod(budget.selector, workload);
  };
  const bool is_its_pod = object.kind == "Pod" && object.name_space == workload.origin.name_space &&
                          std::ranges::count(workload.present, object.name, &PresentPod::name) > 0;
  return is_its_pod || is_same_name(object, workload.origin) || std::ranges::any_of(cluster.budgets, is_its_budget);
}

}  // namespace

std::vector<Members> families_in(const Cluster& cluster, bool jobs_together) {
  const std::vector<Workload>& workloads = cluster.workloads;
  enum class Bond { App, CronJob, Jobs, Budget };
  boost::disjoint_sets_with_storage<> sets(workloads.size());
  std::map<std::pair<Bond, size_t>, size_t> first_with;
  for (size_t index = 0; index < workloads.size(); ++index) {
    const Workload& workload = workloads[index];
    const auto tie = [&](Bond bond, size_t which) {
      sets.union_set(first_with.emplace(std::pair(bond, which), index).first->second, index);
    };
    if (workload.of_app) tie(Bond::App, workload.of_app->app);
    if (workload.job && workload.job->cron_job) tie(Bond::CronJob, *workload.job->cron_job);
    if (workload.job && jobs_together) tie(Bond::Jobs, 0);
    for (size_t budget = 0; budget < cluster.budgets.size(); ++budget) {
      if (matches_any_pod(cluster.budgets[budget].selector, workload)) tie(Bond::Budget, budget);
    }
  }
  std::vector<Members> families;
  std::map<size_t, size_t> places;
  for (size_t index = 0; index < workloads.size(); ++index) {
    const auto [place, is_new] = places.emplace(sets.find_set(index), families.size());
    if (is_new) families.emplace_back();
    families[place->second].push_back(index);
  }
  return families;
}

Excerpt excerpt_of(const Cluster& whole, const Members& members) {
  Excerpt excerpt{.cluster = {.kubernetes = whole.kubernetes,
                              .pods_per_job = whole.pods_per_job,
                              .jobs_per_cronjob = whole.jobs_per_cronjob,
                              .jobs_per_cronjob_is_set = whole.jobs_per_cronjob_is_set,
                              .kubelet = whole.kubelet,
                              .starts_settled = whole.starts_settled,
                              .faults = whole.faults,
                              .groups = {Group{}}},
                  .workloads = members};
  take_workloads(whole, excerpt);
  for (size_t index = 0; index < whole.budgets.size(); ++index) {
    const auto is_covered = [&](const Workload& workload) {
      return matches_any_pod(whole.budgets[index].selector, workload);
    };
    if (std::ranges::any_of(excerpt.cluster.workloads, is_covered))
      carry_over(index, whole.budgets, excerpt.cluster.budgets, excerpt.budgets);
  }
  take_events(whole, excerpt);
  return excerpt;
}

std::vector<Origin> objects_of(const Cluster& cluster) {
  std::vector<Origin> objects;
  for (const Workload& workload : cluster.workloads) objects.push_back(workload.origin);
  for (const App& app : cluster.apps) {
    objects.push_back(app.origin);
    if (app.hpa) objects.push_back(app.hpa->origin);
  }
  for (const DisruptionBudget& budget : cluster.budgets) objects.push_back(budget.origin);
  for (const CronJob& cron_job : cluster.cron_jobs) objects.push_back(cron_job.origin);
  return objects;
}

std::string describe(const std::vector<Origin>& objects) {
  std::vector<std::string> names;
  std::set<std::tuple<std::string, std::string, std::string>> named;
  for (const Origin& object : objects) {
    if (named.emplace(object.kind, object.name_space, object.name).second)
      names.push_back(object.kind + " " + object.name);
  }
  return printable(abridged(names));
}

std::vector<Origin> workloads_behind(const std::vector<Origin>& objects, const Cluster& cluster) {
  std::vector<Origin> found;
  for (const Origin& object : objects) {
    const size_t before = found.size();
    for (const Workload& workload : cluster.workloads) {
      if (is_behind(workload, object, cluster)) found.push_back(workload.origin);
    }
    if (found.size() == before) {
      refuse("nothing-to-check", fmt::format("nothing to check: {} {} has no pods", object.kind, object.name), {},
             "choose a workload");
    }
  }
  return found;
}

}  // namespace kr::kube
