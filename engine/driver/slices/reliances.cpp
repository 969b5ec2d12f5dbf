#include "driver/slices/reliances.hpp"

#include "driver/slices/census.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using core::Int;

// The properties of those names in models/slices/reliance.kr.
constexpr const char* kAlwaysProvides = "always_provides";
constexpr const char* kEndsUpProviding = "ends_up_providing";
constexpr const char* kProvidesThroughEvents = "provides_through_events";
constexpr const char* kEndsUpWithNoSurge = "ends_up_with_no_surge";
constexpr const char* kEndsUpWithItsSurgeAtMost = "ends_up_with_its_surge_at_most";

// Above any quota, and far enough below overflow to be added up.
constexpr Int kVast = Int{1} << 61;

Int capped(__int128 amount) { return static_cast<Int>(std::min<__int128>(amount, kVast)); }

template <class Test>
kube::Members workloads_where(const kube::Cluster& cluster, const Test& test) {
  kube::Members found;
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    if (test(cluster.workloads[index])) found.push_back(index);
  }
  return found;
}

// A slice has only some of a DaemonSet's pods, and of a CronJob's Jobs.
bool has_every_pod_in_its_slice(const kube::Workload& workload, const kube::Cluster& cluster) {
  return !is_daemon_set(cluster, workload) && !(workload.job && workload.job->cron_job);
}

}  // namespace

Reliances::Reliances(const std::vector<kube::Members>& families, Whole& whole)
    : families_(families), whole_(whole), cluster_(whole.cluster()), family_of_(cluster_.workloads.size()) {
  for (size_t family = 0; family < families.size(); ++family) {
    for (const size_t workload : families[family]) family_of_[workload] = family;
  }
  for (const kube::Webhook& webhook : cluster_.webhooks) add_webhook(webhook);
  for (size_t workload = 0; workload < family_of_.size(); ++workload) add_need(workload);
  for (size_t service = 0; service < cluster_.services.size(); ++service) add_service(service);
  if (cluster_.quotas.empty()) return;
  lasting_pods_.assign(family_of_.size(), kVast);
  for (size_t index = 0; index < cluster_.quotas.size(); ++index) {
    const kube::Quota& quota = cluster_.quotas[index];
    for (const size_t workload : quota.unstated) users_[index].insert(family_of_[workload]);
    if (!whole.is_true("may_ever_fill", {static_cast<Int>(index)})) continue;
    for (const auto& [workload, cost] : quota.costs) users_[index].insert(family_of_[workload]);
  }
}

// A provider's slice starts with its stage, so it speaks only for the time from then on.
void Reliances::depend(size_t family, bool is_on_a_webhook, const kube::Members& providers,
                       std::initializer_list<std::optional<size_t>> stages) {
  if (std::ranges::all_of(providers, [&](size_t workload) { return family_of_[workload] == family; })) return;
  std::map<size_t, kube::Members> by_family;
  for (const size_t workload : providers) {
    const auto has_come_by = [&](std::optional<size_t> stage) {
      return comes_no_later(cluster_, stage_of(cluster_, cluster_.workloads[workload]), stage);
    };
    if (family_of_[workload] != family && std::ranges::any_of(stages, has_come_by))
      by_family[family_of_[workload]].push_back(workload);
  }
  dependences_.emplace(family, Dependence{is_on_a_webhook, provisions_by(by_family)});
}

std::vector<size_t> Reliances::provisions_by(const std::map<size_t, kube::Members>& by_family) {
  std::vector<size_t> found;
  for (const auto& [provider, workloads] : by_family) {
    found.push_back(std::ranges::find(provisions_, workloads, &Provision::workloads) - provisions_.begin());
    if (found.back() == provisions_.size()) provisions_.push_back({provider, workloads});
  }
  return found;
}

// A slice knows it by name, so there must be no other version or part of it.
void Reliances::add_service(size_t service) {
  const kube::Service& shared = cluster_.services[service];
  const auto is_it = [&](const kube::Service& other) { return is_same_name(other.origin, shared.origin); };
  std::map<size_t, kube::Members> by_family;
  for (const size_t workload : workloads_where(cluster_, [&](const auto& each) { return is_behind(shared, each); }))
    by_family[family_of_[workload]].push_back(workload);
  if (by_family.size() > 1 && cluster_.starts_settled && std::ranges::count_if(cluster_.services, is_it) == 1)
    shared_services_[service] = provisions_by(by_family);
}

void Reliances::add_webhook(const kube::Webhook& webhook) {
  const kube::Members servers =
      workloads_where(cluster_, [&](const auto& each) { return is_behind(webhook.backend, each); });
  for (const size_t covered :
       workloads_where(cluster_, [&](const auto& each) { return matches(webhook.covers, each); }))
    depend(family_of_[covered], true, servers, {webhook.applied_by, stage_of(cluster_, cluster_.workloads[covered])});
}

void Reliances::add_need(size_t workload) {
  const std::optional<Origin>& need = cluster_.workloads[workload].pod.conduct.need;
  if (!need) return;
  depend(family_of_[workload], false,
         workloads_where(cluster_, [&](const auto& each) { return is_same_name(each.origin, need.value()); }),
         {stage_of(cluster_, cluster_.workloads[workload])});
}

// An app's pods are taken to be of its most costly template.
Int Reliances::lasting_use(size_t family, const kube::Quota& quota) const {
  __int128 use = 0;
  std::map<size_t, Int> of_apps;
  for (const size_t workload : families_[family]) {
    if (!quota.costs.contains(workload)) continue;
    const Int own = capped(__int128{quota.costs.at(workload)} * lasting_pods_[workload]);
    if (const std::optional<kube::Template>& of_app = cluster_.workloads[workload].of_app) {
      of_apps[of_app->app] = std::max(of_apps[of_app->app], own);
    } else {
      use += own;
    }
  }
  for (const auto& [app, own] : of_apps) use += own;
  return capped(use);
}

void Reliances::add_quota(size_t index, size_t family, Reliance& reliance) const {
  const kube::Quota& quota = cluster_.quotas[index];
  Int share = 0;
  for (const size_t other : users_.at(index)) share = capped(share + (other == family ? 0 : lasting_use(other, quota)));
  Int one_pod = 0;
  bool can_follow = true;
  for (const size_t workload : families_[family]) {
    if (quota.costs.contains(workload)) one_pod = std::max(one_pod, quota.costs.at(workload));
    if (quota.unstated.contains(workload)) one_pod = kVast;
    can_follow = can_follow && has_every_pod_in_its_slice(cluster_.workloads[workload], cluster_);
  }
  const bool ends_up_with_room = lasting_use(family, quota) + one_pod + share <= quota.hard;
  const bool is_followed = !ends_up_with_room && can_follow && share < kVast;
  if (is_followed) reliance.others_shares[index] = share;
  if (is_followed && users_.at(index).size() == 1) return;
  reliance.refusals =
      std::max(reliance.refusals, ends_up_with_room || is_followed ? Shortage::Brief : Shortage::Lasting);
}

Reliance Reliances::of(size_t family) const {
  Reliance reliance;
  for (const auto& [quota, users] : users_) {
    if (users.contains(family)) add_quota(quota, family, reliance);
  }
  for (const auto& [service, provisions] : shared_services_) {
    const auto is_own = [&](size_t provision) { return provisions_[provision].family == family; };
    const auto stands_in = [&](size_t provision) {
      return !is_own(provision) && provisions_[provision].outlasts_events;
    };
    if (std::ranges::any_of(provisions, is_own) && std::ranges::any_of(provisions, stands_in))
      reliance.served_elsewhere.insert(kube::identity_of(cluster_.services[service].origin));
  }
  const auto [first, last] = dependences_.equal_range(family);
  std::for_each(first, last, [&](const auto& entry) {
    Shortage least = Shortage::Lasting;
    for (const size_t provision : entry.second.provisions) least = std::min(least, provisions_[provision].shortage);
    Shortage& hindrance = entry.second.is_on_a_webhook ? reliance.refusals : reliance.unmet_needs;
    hindrance = std::max(hindrance, least);
  });
  return reliance;
}

bool Reliances::bears_on_others(size_t family) const {
  return std::ranges::count(provisions_, family, &Provision::family) > 0 ||
         std::ranges::any_of(users_, [&](const auto& quota) { return quota.second.contains(family); });
}

void Reliances::learn(Examiner& examiner, const std::function<Surroundings(size_t family)>& around) {
  learn_of_uses(examiner, around);
  while (learn_of_provisions(examiner, around)) {
  }
}

// What it keeps of a quota for good, however often it is refused.
void Reliances::learn_of_uses(Examiner& examiner, const std::function<Surroundings(size_t family)>& around) {
  std::set<size_t> users;
  for (const auto& [quota, families] : users_) users.insert(families.begin(), families.end());
  const std::vector<size_t> asked(users.begin(), users.end());
  examiner.searcher().side_by_side(asked.size(), [&](size_t task) {
    const kube::Members& family = families_[asked[task]];
    Surroundings refusing = around(asked[task]);
    refusing.reliance = {.refusals = Shortage::Lasting, .unmet_needs = of(asked[task]).unmet_needs};
    const Facts facts =
        examiner.facts(family, refusing, {kEndsUpWithNoSurge, kEndsUpWithItsSurgeAtMost, kPodsEndUpGone});
    const bool is_gone = facts.contains(kPodsEndUpGone) && refusing.shortage != Shortage::Lasting;
    for (const size_t workload : family) {
      const std::initializer_list<Int> arguments{static_cast<Int>(workload), facts.contains(kEndsUpWithNoSurge) ? 1 : 0,
                                                 facts.contains(kEndsUpWithItsSurgeAtMost) ? 1 : 0,
                                                 refusing.turnover->grows ? 1 : 0};
      const Int pods = is_gone ? 0 : whole_.number("most_lasting_pods", arguments);
      if (pods < whole_.number("countless")) lasting_pods_[workload] = std::min(lasting_pods_[workload], pods);
    }
  });
}

bool Reliances::learn_of_provisions(Examiner& examiner, const std::function<Surroundings(size_t family)>& around) {
  std::vector<Surroundings> known;
  for (const Provision& provision : provisions_) {
    known.push_back(around(provision.family));
    known.back().reliance = of(provision.family);
    known.back().reliance.served_elsewhere.clear();
    known.back().reliance.relied_on = provision.workloads;
  }
  bool has_learnt = false;
  examiner.searcher().side_by_side(provisions_.size(), [&](size_t task) {
    Provision& provision = provisions_[task];
    if (provision.shortage == Shortage::Absent) return;
    const Facts facts = examiner.facts(families_[provision.family], known[task],
                                       {kAlwaysProvides, kEndsUpProviding, kProvidesThroughEvents});
    provision.outlasts_events = provision.outlasts_events || facts.contains(kProvidesThroughEvents);
    const Shortage shown = facts.contains(kAlwaysProvides)    ? Shortage::Absent
                           : facts.contains(kEndsUpProviding) ? Shortage::Brief
                                                              : Shortage::Lasting;
    has_learnt = has_learnt || shown < provision.shortage;
    provision.shortage = std::min(provision.shortage, shown);
  });
  return has_learnt;
}

}  // namespace kr::slices
