#include "driver/slices/examiner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/merge.hpp"
#include "driver/slices/census.hpp"
#include "driver/slices/removal_aims.hpp"
#include "kube/objects/relations.hpp"

namespace kr::slices {
namespace {

using check::Verdict;

// The one scope limit that needs no leave from the user.
constexpr std::int64_t kMostChanging = 20;

constexpr const char* kTiesNodesTogether = "it ties the pods of a DaemonSet together, on any number of nodes";

// Evictions multiply the states of a large app, and no family is judged until every fact is in. To lack one is sound.
std::optional<std::uint64_t> states_for_a_fact(const Surroundings& around) {
  return around.exposure.to_evictions() ? std::optional<std::uint64_t>(500'000) : std::nullopt;
}

std::set<std::string> those_that_hold(const check::Result& result) {
  std::set<std::string> names;
  for (const check::PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Holds) names.insert(property.name);
  }
  return names;
}

}  // namespace

bool Opinion::finds_nothing() const {
  return !lacks_slots && those_that_hold(result).size() == result.properties.size();
}

Examiner::Examiner(Whole& whole, Searcher& searcher)
    : whole_(whole), searcher_(searcher), cutter_(whole.cluster(), whole.strikes()) {}

bool Examiner::is_drained_pod_by_pod(const kube::Members& family) {
  return whole_.is_true("is_drained_pod_by_pod", {static_cast<core::Int>(family.front())});
}

// Counting takes three searches where naming takes one, and each thing that can befall a pod multiplies the states of
// every named one.
bool Examiner::is_worth_counting(const kube::Members& family, const Surroundings& around) {
  size_t slots = 0;
  bool is_upset = around.exposure.to_evictions();
  for (const size_t workload : family) {
    if (!whole_.is_true("can_be_counted", {static_cast<core::Int>(workload)})) return false;
    slots += whole_.slots_of(workload).size();
    is_upset = is_upset || whole_.is_true("has_eventful_pods", {static_cast<core::Int>(workload)});
  }
  return (counts_always || is_drained_pod_by_pod(family) || slots > (is_upset ? 1 : 4)) &&
         cutter_.has_only_nameless_pods(family);
}

void Examiner::consult(const Slice& slice, const kube::Members& family, const Searcher::Request& request,
                       Opinion& opinion) {
  if (slice.lacks_nodes) {
    for (const std::string& name : request.properties)
      check::merge_into(opinion.result, {.properties = {{.name = name, .note = kTiesNodesTogether}}});
    return;
  }
  const Outcome& outcome = searcher_.search(slice, request);
  check::merge_into(opinion.result, outcome.result);
  opinion.lacks_slots = opinion.lacks_slots || outcome.lacks_slots;
  opinion.is_too_large =
      opinion.is_too_large || (outcome.result.stats.states == 0 && !outcome.result.properties.empty());
  for (const Suspicion& suspicion : outcome.suspicions)
    std::ranges::move(with_real_removals(aim_at(suspicion, slice, family, whole_), family, *slice.turnover, whole_),
                      std::back_inserter(opinion.aims));
  if (!slice.limit.empty()) {
    opinion.result.limits_reached.push_back(
        fmt::format("A rollout or an HPA of over {} pods is searched at that many: {}", kMostChanging, slice.limit));
  }
}

std::vector<steer::Aim> Examiner::lasting_harms(const Outcome& outcome, const Slice& slice,
                                                const kube::Members& family) const {
  std::vector<steer::Aim> harms;
  for (const Suspicion& suspicion : outcome.suspicions) {
    if (suspicion.loop_start) harms.push_back(aim_at(suspicion, slice, family, whole_));
  }
  return harms;
}

// Returns the pod's lasting harms.
std::vector<steer::Aim> Examiner::learn_fate(const Life& life, const kube::Members& family, Fate& fate) {
  const Outcome& outcome =
      searcher_.search(life.slice, {{"pods_stay_ready", "no_pod_is_lost", "replicas_converge", "terminations_end"}});
  const std::set<std::string> facts = those_that_hold(outcome.result);
  fate.may_falter = fate.may_falter || !facts.contains("pods_stay_ready");
  fate.may_be_lost = fate.may_be_lost || !facts.contains("no_pod_is_lost");
  fate.may_linger = fate.may_linger || !facts.contains("terminations_end");
  if (!facts.contains("replicas_converge")) {
    // A pod that stays unready, and never was Ready, is either the dump's or has the life of a new pod.
    if (life.unready_pods > 0 && facts.contains("pods_stay_ready")) {
      fate.stuck_at_start += life.unready_pods;
    } else {
      fate.may_stay_unready = true;
    }
  }
  return lasting_harms(outcome, life.slice, family);
}

Opinion Examiner::by_counting(const kube::Members& family, const Surroundings& around,
                              const Searcher::Request& request) {
  Opinion opinion{.is_counted = true, .is_coarse = true};
  std::vector<Fate> fates;
  for (const size_t workload : family) {
    Fate& fate = fates.emplace_back();
    const bool is_scaled_down = whole_.is_true("may_be_scaled_down", {static_cast<core::Int>(workload)});
    for (const Life& life : cutter_.lives(workload, around, is_scaled_down)) {
      std::ranges::move(learn_fate(life, family, fate), std::back_inserter(opinion.causes));
      consult(life.slice, family, request, opinion);
    }
  }
  const bool counts_to_a_number = whole_.lists_any("counts_to_a_fixed_number", request.properties);
  const auto most_changing = counts_to_a_number ? std::nullopt : std::optional(kMostChanging);
  consult(cutter_.counted(family, around, fates, most_changing, is_drained_pod_by_pod(family)), family, request,
          opinion);
  return opinion;
}

Opinion Examiner::by_naming(const kube::Members& family, const Surroundings& around, const Searcher::Request& request,
                            bool is_a_second_look) {
  const kube::Cluster& cluster = whole_.cluster();
  const bool gains_by_nodes = is_daemon_set(cluster, cluster.workloads[family.front()]) &&
                              whole_.lists_any("gains_by_nodes", request.properties);
  const bool sums = whole_.lists_any("sums_over_nodes", request.properties) || (gains_by_nodes && is_a_second_look);
  Opinion opinion{.is_coarse = gains_by_nodes && !sums};
  for (const Slice& slice : cutter_.named(family, around, sums)) consult(slice, family, request, opinion);
  return opinion;
}

Opinion Examiner::look_again(const kube::Members& family, const Surroundings& around,
                             const std::vector<std::string>& properties, bool is_for_the_user) {
  return by_naming(family, around, {properties, is_for_the_user, kStatesForASecondLook}, true);
}

Opinion Examiner::node_by_node(const kube::Members& family, const Surroundings& around,
                               const Searcher::Request& request) {
  const Slice slice = cutter_.daemons(family, around, true);
  const Outcome& held_up = searcher_.search(slice, {{"each_node_gets_done"}});
  Opinion opinion{.causes = lasting_harms(held_up, slice, family), .is_coarse = true};
  consult(cutter_.daemons(family, around, held_up.lacks_slots || those_that_hold(held_up.result).empty()), family,
          request, opinion);
  return opinion;
}

Opinion Examiner::job_by_job(const kube::Members& family, const Surroundings& around,
                             const Searcher::Request& request) {
  Searcher::Request of_schedule = request;
  of_schedule.properties = whole_.listed_in("about_schedules", request.properties);
  Searcher::Request of_jobs = request;
  std::erase_if(of_jobs.properties,
                [&](const std::string& name) { return whole_.lists_any("about_schedules", {name}); });
  Opinion opinion{.is_coarse = true};
  bool jobs_end = true;
  for (const size_t workload : family) {
    if (whole_.cluster().workloads[workload].job.value().slot > 0) continue;
    const Slice slice = cutter_.job_slot(workload, around);
    consult(slice, family, of_jobs, opinion);
    if (of_schedule.properties.empty()) continue;
    const Outcome& ending = searcher_.search(slice, {{"each_job_ends"}});
    jobs_end = jobs_end && !ending.lacks_slots && !those_that_hold(ending.result).empty();
  }
  if (!of_schedule.properties.empty()) consult(cutter_.schedule(family, jobs_end), family, of_schedule, opinion);
  return opinion;
}

Opinion Examiner::examine(const kube::Members& family, const Surroundings& around, const Searcher::Request& request) {
  if (is_worth_counting(family, around)) return by_counting(family, around, request);
  if (cutter_.is_lone_cron_job(family) && whole_.is_true("jobs_can_be_taken_apart"))
    return job_by_job(family, around, request);
  const bool has_many_nodes = counts_always || whole_.cluster().nodes.size() > 2;
  if (has_many_nodes && cutter_.is_rollout_of_daemons(family) &&
      !whole_.lists_any("sums_over_nodes", request.properties))
    return node_by_node(family, around, request);
  return by_naming(family, around, request, false);
}

std::set<std::string> Examiner::facts(const kube::Members& family, const Surroundings& around,
                                      const std::vector<std::string>& asked) {
  const Opinion opinion = examine(family, around, {asked, false, states_for_a_fact(around)});
  return opinion.lacks_slots ? std::set<std::string>() : those_that_hold(opinion.result);
}

// Each drain begins when the cluster is quiet. An app that never changes is then as it was before the first, but that
// its pods are where a new one can be; and one drain of counted pods may already evict any number.
bool Examiner::loses_pods_only_to_drains(const kube::Members& family, const Surroundings& around) {
  const auto is_fixed = [&](size_t workload) {
    return whole_.cluster().workloads[workload].of_app &&
           whole_.is_true("is_fixed", {static_cast<core::Int>(workload)});
  };
  if (!whole_.is_true("has_nothing_but_an_upgrade") || around.exposure.to_evictions() || around.exposure.nodes_go ||
      !(std::ranges::all_of(family, is_fixed) || is_worth_counting(family, around)))
    return false;
  return Examiner(whole_, searcher_, cutter_.with_one_drain(), counts_always)
      .facts(family, around, {kPodsStayPut})
      .contains(kPodsStayPut);
}

bool Examiner::bears_out(const kube::Members& family, const Surroundings& around,
                         const std::vector<std::string>& properties) {
  const Opinion opinion = examine(family, around, {properties, false, states_for_a_fact(around)});
  return opinion.finds_nothing() ||
         (opinion.is_coarse && look_again(family, around, properties, false).finds_nothing());
}

void Examiner::examine_races(const kube::Members& family, const std::vector<Race>& races,
                             const Searcher::Request& request, Opinion& opinion) {
  const size_t known = opinion.aims.size();
  for (const Race& race : request.properties.empty() ? std::vector<Race>() : races)
    consult(cutter_.race(race.workload, race.node, race.racer), family, request, opinion);
  for (size_t index = opinion.aims.size(); index-- > known;) {
    const std::vector<steer::Aim> longer = with_a_real_newcomer(opinion.aims[index], family, whole_);
    opinion.aims.insert(opinion.aims.begin() + static_cast<std::ptrdiff_t>(index), longer.begin(), longer.end());
  }
}

}  // namespace kr::slices
