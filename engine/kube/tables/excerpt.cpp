#include "kube/tables/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <functional>
#include <map>

#include "base/text.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/storage/claims.hpp"

namespace kr::kube {
namespace {

std::optional<size_t> brought_by(const Cluster& cluster, const Workload& workload) {
  if (workload.job && workload.job->cron_job)
    return cluster.cron_jobs[*workload.job->cron_job].revisions[workload.job->revision].applied_by;
  const App* app = app_of(cluster, workload);
  if (app == nullptr) return workload.applied_by;
  const std::optional<size_t> index = &workload - cluster.workloads.data();
  const auto change = std::ranges::find(app->changes, index, &Change::workload);
  return app->workload == index || change == app->changes.end() ? app->installed_by : change->event;
}

using Renumbering = std::function<std::optional<size_t>(size_t)>;

void renumber(std::set<size_t>& indices, const Renumbering& number_of) {
  for (const size_t index : std::exchange(indices, {})) {
    if (const std::optional<size_t> number = number_of(index)) indices.insert(*number);
  }
}

// Replaces each reference to an event that changes an object by what `visit` makes of it, or drops it.
void visit_events(Cluster& cluster, const Renumbering& visit) {
  const auto one = [&](std::optional<size_t>& event) {
    if (event) event = visit(*event);
  };
  const auto both = [&](auto& objects) {
    for (auto& object : objects) {
      one(object.applied_by);
      renumber(object.deleted_by, visit);
    }
  };
  both(cluster.workloads);
  both(cluster.budgets);
  both(cluster.customs);
  both(cluster.services);
  both(cluster.quotas);
  both(cluster.webhooks);
  for (CustomResource& custom : cluster.customs) renumber(custom.reapplied_by, visit);
  for (Claim& claim : cluster.claims) renumber(claim.deleted_by, visit);
  for (Workload& workload : cluster.workloads) {
    for (PresentPod& pod : workload.present) renumber(pod.deleted_by, visit);
  }
  for (App& app : cluster.apps) {
    one(app.installed_by);
    for (Change& change : app.changes) change.event = visit(change.event).value();
  }
  for (CronJob& cron_job : cluster.cron_jobs) {
    renumber(cron_job.deleted_by, visit);
    for (CronRevision& revision : cron_job.revisions) one(revision.applied_by);
  }
}

// Until then the excerpt has no pods, so the stages up to it need no steps. But only its stage makes a bare Pod.
std::optional<size_t> opening_stage(const Cluster& whole, const Members& members) {
  std::optional<size_t> first;
  for (const size_t index : members) {
    const std::optional<size_t> stage = stage_of(whole, whole.workloads[index]);
    const bool comes_by_an_event = !stage && brought_by(whole, whole.workloads[index]);
    if (comes_by_an_event) continue;
    if (whole.workloads[index].origin.kind == "Pod") return {};
    if (!stage || (first && whole.events[*first].release != whole.events[*stage].release)) return {};
    first = std::min(*stage, first.value_or(*stage));
  }
  return first;
}

void take_events(const Cluster& whole, Excerpt& excerpt) {
  const std::optional<size_t> opening = opening_stage(whole, excerpt.workloads);
  std::map<size_t, size_t> numbers;
  visit_events(excerpt.cluster, [&](size_t event) -> std::optional<size_t> {
    if (comes_no_later(whole, event, opening)) return {};
    return numbers.emplace(event, 0).first->first;
  });
  for (size_t event = 0; event < whole.events.size(); ++event) {
    if (!numbers.contains(event) && !concerns_nodes(whole.events[event])) continue;
    numbers[event] = excerpt.events.size();
    excerpt.events.push_back(event);
    ClusterEvent& taken = excerpt.cluster.events.emplace_back(whole.events[event]);
    taken.may_be_held_up = taken.release || std::ranges::any_of(taken.follows, [&](size_t earlier) {
                             return whole.events[earlier].release.has_value();
                           });
  }
  const auto number_of = [&](size_t event) {
    return numbers.contains(event) ? std::optional(numbers.at(event)) : std::nullopt;
  };
  visit_events(excerpt.cluster, number_of);
  for (Workload& workload : excerpt.cluster.workloads) renumber(workload.awaited_by, number_of);
  for (App& app : excerpt.cluster.apps) renumber(app.awaited_by, number_of);
  for (ClusterEvent& event : excerpt.cluster.events) renumber(event.follows, number_of);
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
  const auto find = [&](std::optional<size_t>& workload) {
    if (workload) workload = std::ranges::lower_bound(excerpt.workloads, *workload) - excerpt.workloads.begin();
  };
  for (App& app : taken.apps) {
    find(app.workload);
    for (Change& change : app.changes) find(change.workload);
  }
}

void take_quotas(const Cluster& whole, Excerpt& excerpt) {
  for (size_t index = 0; index < whole.quotas.size(); ++index) {
    const Quota& quota = whole.quotas[index];
    std::map<size_t, std::int64_t> costs;
    std::set<size_t> unstated;
    for (size_t member = 0; member < excerpt.workloads.size(); ++member) {
      if (const auto cost = quota.costs.find(excerpt.workloads[member]); cost != quota.costs.end())
        costs[member] = cost->second;
      if (quota.unstated.contains(excerpt.workloads[member])) unstated.insert(member);
    }
    if (costs.empty() && unstated.empty()) continue;
    Quota& taken = excerpt.cluster.quotas[carry_over(index, whole.quotas, excerpt.cluster.quotas, excerpt.quotas)];
    taken.costs = std::move(costs);
    taken.unstated = std::move(unstated);
  }
}

void take_services_and_webhooks(const Cluster& whole, Cluster& taken) {
  const auto behind = [](const Service& service, const Cluster& cluster) {
    return std::ranges::count_if(cluster.workloads, [&](const Workload& each) { return is_behind(service, each); });
  };
  std::set<Identity> serving;
  for (const Service& service : whole.services) {
    if (behind(service, taken) > 0) serving.insert(identity_of(service.origin));
  }
  std::ranges::copy_if(whole.services, std::back_inserter(taken.services),
                       [&](const Service& service) { return serving.contains(identity_of(service.origin)); });
  std::ranges::copy_if(whole.webhooks, std::back_inserter(taken.webhooks), [&](const Webhook& webhook) {
    return std::ranges::any_of(taken.workloads, [&](const Workload& each) { return matches(webhook.covers, each); }) &&
           behind(webhook.backend, taken) == behind(webhook.backend, whole);
  });
}

void take_claims(const Cluster& whole, Cluster& taken) {
  std::vector<size_t> sources;
  for (Workload& workload : taken.workloads) {
    renumber_claims(workload, [&](size_t index) -> std::optional<size_t> {
      if (!whole.claims[index].is_followed()) return {};
      return carry_over(index, whole.claims, taken.claims, sources);
    });
  }
  for (Claim& claim : taken.claims) {
    claim.site = 0;
    claim.options = {0};
    claim.waits_for_pod = true;
    claim.obstacle.clear();
    taken.sites = {{"a volume"}};
  }
}

std::vector<const Service*> switched_services(const Cluster& cluster) {
  std::vector<const Service*> switched;
  for (const Service& service : cluster.services) {
    if (service.applied_by || !service.deleted_by.empty()) switched.push_back(&service);
  }
  return switched;
}

// The first of each name. One that is applied again has to find that name free.
std::map<Identity, size_t> deleted_bare_pods(const Cluster& cluster) {
  std::map<Identity, size_t> pods;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Workload& workload = cluster.workloads[index];
    if (workload.origin.kind == "Pod" && !workload.deleted_by.empty())
      pods.emplace(identity_of(workload.origin), index);
  }
  return pods;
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
  enum class Bond { App, CronJob, Jobs, Budget, Claim, Service, PodName };
  const std::vector<const Service*> switched = switched_services(cluster);
  boost::disjoint_sets_with_storage<> sets(workloads.size());
  std::map<std::pair<Bond, size_t>, size_t> first_with;
  const std::map<Identity, size_t> deleted_pods = deleted_bare_pods(cluster);
  for (size_t index = 0; index < workloads.size(); ++index) {
    const Workload& workload = workloads[index];
    const auto tie = [&](Bond bond, size_t which) {
      sets.union_set(first_with.emplace(std::pair(bond, which), index).first->second, index);
    };
    if (workload.of_app) tie(Bond::App, workload.of_app->app);
    if (workload.job && workload.job->cron_job) tie(Bond::CronJob, *workload.job->cron_job);
    if (const auto first = deleted_pods.find(identity_of(workload.origin)); first != deleted_pods.end())
      tie(Bond::PodName, first->second);
    if (workload.job && jobs_together) tie(Bond::Jobs, 0);
    for (size_t budget = 0; budget < cluster.budgets.size(); ++budget) {
      if (matches_any_pod(cluster.budgets[budget].selector, workload)) tie(Bond::Budget, budget);
    }
    for (const size_t claim : all_claims_of(workload)) {
      if (cluster.claims[claim].is_followed()) tie(Bond::Claim, claim);
    }
    for (const Service* service : switched) {
      const auto is_its_namesake = [&](const Service* other) { return is_same_name(other->origin, service->origin); };
      if (is_behind(*service, workload))
        tie(Bond::Service, std::ranges::find_if(switched, is_its_namesake) - switched.begin());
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
                              .groups = {Group{}},
                              .zones = whole.zones,
                              .pre_stop_sleep_is_set = whole.pre_stop_sleep_is_set},
                  .workloads = members};
  take_workloads(whole, excerpt);
  for (size_t index = 0; index < whole.budgets.size(); ++index) {
    const auto is_covered = [&](const Workload& workload) {
      return matches_any_pod(whole.budgets[index].selector, workload);
    };
    if (std::ranges::any_of(excerpt.cluster.workloads, is_covered))
      carry_over(index, whole.budgets, excerpt.cluster.budgets, excerpt.budgets);
  }
  take_quotas(whole, excerpt);
  take_services_and_webhooks(whole, excerpt.cluster);
  take_claims(whole, excerpt.cluster);
  take_events(whole, excerpt);
  return excerpt;
}

std::optional<size_t> stage_of(const Cluster& cluster, const Workload& workload) {
  const std::optional<size_t> event = brought_by(cluster, workload);
  return event && cluster.events[*event].kind == EventKind::Installs ? event : std::nullopt;
}

bool comes_no_later(const Cluster& cluster, std::optional<size_t> stage, std::optional<size_t> other) {
  return !stage || (other && *stage <= *other && cluster.events[*stage].release == cluster.events[*other].release);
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
