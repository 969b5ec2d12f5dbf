#include "driver/slices/shortages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "driver/placement/sums.hpp"
#include "driver/slices/aims.hpp"
#include "kube/objects/relations.hpp"

namespace kr::slices {

using core::Int;
using placement::Answer;
using placement::Tally;

Shortages::Shortages(const std::vector<kube::Members>& families, const Removals& removals, Whole& whole,
                     Examiner& examiner, Budget& budget, Survey& survey)
    : families_(families),
      turnover_(removals.turnover()),
      whole_(whole),
      cluster_(whole.cluster()),
      examiner_(examiner),
      budget_(budget),
      survey_(survey),
      solver_(budget),
      homes_(cluster_),
      facts_(families.size()),
      family_of_(cluster_.workloads.size()) {
  for (size_t family = 0; family < families.size(); ++family) {
    for (const size_t workload : families[family]) family_of_[workload] = family;
  }
  for (size_t workload = 0; workload < family_of_.size(); ++workload) {
    tallies_.push_back(whole.tallies(workload, turnover_.grows));
    const bool may_lose_its_nodes = turnover_.has_a_remover() && !is_daemon_set(cluster_, cluster_.workloads[workload]);
    const bool has_volumes = homes_.confine(workload) || homes_.may_be_awaited(workload);
    if ((!tallies_.back().empty() || may_lose_its_nodes || has_volumes) &&
        !whole.is_true_of_pods("skips_the_scheduler", workload))
      doubts_[workload];
  }
}

bool Shortages::are_ruled_out_by_sums() {
  if (doubts_.empty() && std::ranges::all_of(tallies_, &std::vector<Tally>::empty)) return true;
  narrow_doubts(Moment::Any, true);
  return doubts_.empty() && !overfilled_node();
}

void Shortages::find_brief_ones(const FamilyTest& matters) {
  if (are_ruled_out_by_sums()) return;
  const bool may_overfill = overfilled_node().has_value();
  if (!may_overfill) concede_doubts(matters);
  learn({kNoPodComes, kPodsStayPut, kCountsStayUsual}, Shortage::Brief, may_overfill);
  std::erase_if(doubts_, [&](const auto& doubt) { return facts_of(doubt.first).contains(kNoPodComes); });
  narrow_doubts(Moment::Any, false);
  find_obstacle();
  mark_doubts(Shortage::Brief);
}

// A pod that waits reaches others by preempting them, by holding up their stage of a release, or by its weight.
void Shortages::concede_doubts(const FamilyTest& matters) {
  std::set<std::optional<size_t>> stages;
  for (const kube::Workload& workload : cluster_.workloads) stages.insert(stage_of(cluster_, workload));
  const auto holds_up_a_stage = [&](size_t workload) {
    const std::optional<size_t> own = stage_of(cluster_, cluster_.workloads[workload]);
    return std::ranges::any_of(stages, [&](const auto& stage) { return !comes_no_later(cluster_, stage, own); });
  };
  std::map<size_t, Answer> idle = std::exchange(doubts_, {});
  const auto take_up = [&](const auto& is_needed) {
    const size_t before = idle.size();
    for (size_t family = 0; family < families_.size(); ++family) {
      const kube::Members& members = families_[family];
      if (std::ranges::none_of(members, [&](size_t each) { return idle.contains(each); }) || !is_needed(family))
        continue;
      for (const size_t workload : members) doubts_.insert(idle.extract(workload));
    }
    return idle.size() < before;
  };
  take_up([&](size_t family) {
    return matters(family) || std::ranges::any_of(families_[family], [&](size_t workload) {
             return may_preempt(workload) || holds_up_a_stage(workload);
           });
  });
  while (take_up([&](size_t family) { return weighs_on_a_doubt(family); })) {
  }
  for (const auto& [workload, answer] : idle) {
    conceded_.push_back(workload);
    survey_.prospects[family_of_[workload]].around.shortage = Shortage::Lasting;
  }
}

std::vector<size_t> Shortages::workloads_that_may_wait() const {
  std::vector<size_t> workloads = conceded_;
  for (const auto& [workload, answer] : doubts_) workloads.push_back(workload);
  return workloads;
}

const Census& Shortages::census_of_all() {
  if (census_of_all_) return *census_of_all_;
  learn({kNoPodComes, kPodsStayPut, kCountsStayUsual}, Shortage::Brief, true);
  return census_of_all_.emplace(census_at(Moment::Any, all_zones(cluster_)));
}

void Shortages::find_lasting_ones(const std::set<size_t>& rescued) {
  std::erase_if(doubts_, [&](const auto& doubt) { return rescued.contains(doubt.first); });
  if (doubts_.empty()) return;
  learn({kCountsEndUpUsual, kNothingIsLeftBehind, kPodsEndUpGone}, Shortage::Lasting, false);
  do {
    narrow_doubts(Moment::InTheEnd, false);
  } while (learn_of_partners());
  mark_doubts(Shortage::Lasting);
  for (const auto& [workload, answer] : doubts_) {
    if (answer.placement)
      survey_.prospects[family_of_[workload]].aims.push_back(aim_at(*answer.placement, workload, whole_));
  }
}

bool Shortages::is_in_doubt(size_t family) const {
  return std::ranges::any_of(families_[family], [&](size_t workload) { return doubts_.contains(workload); });
}

std::string Shortages::name_of(size_t workload) const { return kube::describe({cluster_.workloads[workload].origin}); }

placement::Question Shortages::question_about(size_t workload, const Census& census) {
  return {workload,
          census.crowd_of[workload],
          tallies_[workload],
          whole_.reach(workload, turnover_.grows),
          is_daemon_set(cluster_, cluster_.workloads[workload]),
          census.crowds,
          census.closures};
}

bool Shortages::always(size_t workload, const Census& census,
                       const std::function<bool(const placement::Question&)>& is_true) {
  const bool is_placed_once =
      facts_of(workload).contains(kPodsStayPut) && !census.closures.has_strikes() && !turnover_.has_a_remover();
  return homes_.all_pass(question_about(workload, census), is_placed_once, is_true);
}

// While nothing is known, Z3 could only find what the facts may well rule out.
void Shortages::narrow_doubts(Moment moment, bool by_sums_alone) {
  std::map<size_t, Answer> left;
  for (const Zones& lost : zones_lost_together(whole_)) {
    const Census census = census_at(moment, lost);
    for (const auto& [workload, earlier] : doubts_) {
      if (left.contains(workload)) continue;
      budget_.announce(fmt::format("finding room for {}", name_of(workload)));
      budget_.check();
      Answer answer;
      const bool is_safe = always(workload, census, [&](const placement::Question& question) {
        answer = by_sums_alone ? Answer{is_sure_of_a_node(placement::Scene(question))} : solver_.answer(question);
        ++survey_.questions;
        return answer.is_safe;
      });
      const bool is_delayed =
          moment == Moment::Any && homes_.may_be_awaited(workload) && whole_.is_true("times_add_up");
      if (!is_safe || is_delayed) left[workload] = std::move(answer);
    }
  }
  doubts_ = std::move(left);
}

void Shortages::mark_doubts(Shortage shortage) {
  for (const auto& [workload, answer] : doubts_) survey_.prospects[family_of_[workload]].around.shortage = shortage;
}

// Whether its pods count in a tally of a workload that is in doubt.
bool Shortages::weighs_on_a_doubt(size_t family, Tally::Demand demand) const {
  const auto counts_it = [&](const Tally& tally) {
    return (demand == Tally::Demand::Nothing || tally.demand == demand) &&
           std::ranges::any_of(families_[family], [&](size_t workload) { return tally.weights[workload] > 0; });
  };
  return std::ranges::any_of(doubts_,
                             [&](const auto& doubt) { return std::ranges::any_of(tallies_[doubt.first], counts_it); });
}

void Shortages::learn(const std::vector<std::string>& names, Shortage if_in_doubt, bool of_all) {
  examiner_.searcher().side_by_side(families_.size(), [&](size_t family) {
    if (!of_all && !is_in_doubt(family) && !weighs_on_a_doubt(family)) return;
    budget_.announce(fmt::format("counting the pods of workload {} of {}", family + 1, families_.size()));
    const Surroundings& around = survey_.prospects[family].around;
    const Surroundings assumed = is_in_doubt(family) ? around.with(if_in_doubt) : around;
    facts_[family].merge(examiner_.facts(families_[family], assumed, names));
    if (std::ranges::count(names, kPodsStayPut) > 0 && !facts_[family].contains(kPodsStayPut) &&
        examiner_.loses_pods_only_to_drains(families_[family], assumed))
      facts_[family].insert(kOnlyDrainsTakePods);
  });
}

// Its slice starts with its stage of a release, which a pod in doubt may hold up.
bool Shortages::may_come_too_late(size_t family) const {
  const auto stage = [&](size_t workload) { return stage_of(cluster_, cluster_.workloads[workload]); };
  return std::ranges::any_of(families_[family], [&](size_t partner) {
    return std::ranges::any_of(
        doubts_, [&](const auto& doubt) { return !comes_no_later(cluster_, stage(partner), stage(doubt.first)); });
  });
}

// Pods that others must be near. Each is relied on only once it is sure of a node itself.
bool Shortages::learn_of_partners() {
  bool has_learnt = false;
  for (size_t family = 0; family < families_.size(); ++family) {
    if (is_in_doubt(family) || !weighs_on_a_doubt(family, Tally::Demand::AtLeastOne) || may_come_too_late(family) ||
        !partners_.insert(family).second)
      continue;
    facts_[family].merge(examiner_.facts(families_[family], survey_.prospects[family].around, {kPodsEndUpPlaced}));
    has_learnt = true;
  }
  return has_learnt;
}

// The nodes whose kubelet can have more pods than the scheduler has allowed for.
placement::NodeSet Shortages::exposed_nodes() {
  placement::NodeSet exposed(cluster_.nodes.size(), whole_.is_true("may_overbook"));
  for (size_t workload = 0; workload < tallies_.size(); ++workload) {
    if (whole_.is_true_of_pods("skips_the_scheduler", workload) && !facts_of(workload).contains(kNoPodComes))
      placement::add_to(exposed, whole_.reach(workload, turnover_.grows));
  }
  return exposed;
}

std::optional<Shortages::Overfilling> Shortages::overfilled_at_start() const {
  std::vector<std::vector<size_t>> residents(cluster_.nodes.size());
  for (const auto [workload, node] : starting_places(cluster_)) residents[node].push_back(workload);
  for (size_t node = 0; node < residents.size(); ++node) {
    for (const size_t workload : residents[node]) {
      for (const Tally& tally : tallies_[workload]) {
        Int others = -tally.weights[workload];
        for (const size_t resident : residents[node]) others += tally.weights[resident];
        if (tally.is_checked_by_kubelet && others > tally.bounds[node]) return Overfilling{workload, node};
      }
    }
  }
  return {};
}

std::optional<Shortages::Overfilling> Shortages::overfilled_node() {
  const placement::NodeSet exposed = exposed_nodes();
  if (std::ranges::count(exposed, true) == 0) return overfilled_at_start();
  const Census census = census_at(Moment::Any, all_zones(cluster_));
  for (size_t workload = 0; workload < tallies_.size(); ++workload) {
    if (facts_of(workload).contains(kNoPodComes)) continue;
    budget_.check();
    const placement::Question question = question_about(workload, census);
    const placement::Scene scene(question);
    for (size_t tally = 0; tally < question.tallies.size(); ++tally) {
      for (size_t node = 0; node < exposed.size() && question.tallies[tally].is_checked_by_kubelet; ++node) {
        if (exposed[node] && question.admitting[node] &&
            heaviest_load(scene, tally, node) > question.tallies[tally].bounds[node])
          return Overfilling{workload, node};
      }
    }
  }
  return overfilled_at_start();
}

// To take pods away helps only if they are of lower priority, and weigh against it.
bool Shortages::may_preempt(size_t workload) {
  const auto is_in_the_way = [&](const Tally& tally) {
    for (size_t other = 0; other < tally.weights.size(); ++other) {
      if (tally.weights[other] > 0 && whole_.is_true("outranks", {static_cast<Int>(workload), static_cast<Int>(other)}))
        return true;
    }
    return false;
  };
  return whole_.is_true_of_pods("may_preempt", workload) && std::ranges::any_of(tallies_[workload], is_in_the_way);
}

void Shortages::find_obstacle() {
  if (const std::optional<Overfilling> found = overfilled_node()) {
    survey_.obstacle = printable(fmt::format("the kubelet of {} may have no room for a pod of {}",
                                             cluster_.nodes[found->node].name, name_of(found->workload)));
  }
  for (const auto& [workload, answer] : doubts_) {
    if (!may_preempt(workload)) continue;
    if (survey_.obstacle.empty())
      survey_.obstacle = fmt::format("a pod of {} may have to preempt others", name_of(workload));
    if (answer.placement) survey_.aims.push_back(aim_at(*answer.placement, workload, whole_));
  }
}

}  // namespace kr::slices
