#include "driver/slices/settling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/slices/removal_aims.hpp"

namespace kr::slices {
namespace {

using core::Int;

class Settling {
 public:
  Settling(const std::vector<kube::Members>& families, const Removals& removals, Shortages& shortages, Whole& whole,
           Examiner& examiner, Survey& survey)
      : families_(families),
        removals_(removals),
        shortages_(shortages),
        whole_(whole),
        examiner_(examiner),
        survey_(survey),
        drains_(families.size()) {}

  std::set<size_t> run() {
    examine_drains();
    endless_ = reason_to_give_up_for_ever();
    if (endless_.empty() && survey_.grows) endless_ = reason_to_order_for_ever();
    for (size_t family = 0; family < families_.size(); ++family) {
      Exposure& exposure = exposure_of(family);
      const bool is_stirred = exposure.to_evictions() || (exposure.nodes_go && has_daemons(family));
      exposure.is_endless = (is_stirred && !endless_.empty()) || is_true_of_any("may_be_descheduled_for_ever", family);
    }
    rule();
    return endless_.empty() ? rescued_ : std::set<size_t>();
  }

 private:
  // What a family does to the drains that would evict its pods.
  struct Drains {
    bool may_be_given_up = false;
    bool may_be_given_up_for_ever = false;
    bool may_hang = false;
    std::vector<steer::Aim> aims{};
  };

  Exposure& exposure_of(size_t family) { return survey_.prospects[family].around.exposure; }
  [[nodiscard]] std::string name_of(size_t workload) const {
    return kube::describe({whole_.cluster().workloads[workload].origin});
  }
  bool is_true_of_any(const std::string& name, size_t family) {
    return std::ranges::any_of(families_[family], [&](size_t each) { return whole_.is_true_of_pods(name, each); });
  }
  bool has_daemons(size_t family) { return is_true_of_any("is_daemon", family); }
  bool has_a_budget(size_t family) {
    return std::ranges::any_of(families_[family],
                               [&](size_t each) { return whole_.is_true("has_a_budget", {static_cast<Int>(each)}); });
  }
  template <class Test>
  [[nodiscard]] std::vector<size_t> families_where(const Test& test) const {
    std::vector<size_t> found;
    for (size_t family = 0; family < families_.size(); ++family) {
      if (test(family)) found.push_back(family);
    }
    return found;
  }

  bool is_alone_on_its_node(size_t family) {
    const Census& census = shortages_.census_of_all();
    const placement::Crowd& crowd = census.crowds[census.crowd_of[families_[family].front()]];
    return crowd.workloads.size() == families_[family].size() && crowd.has_one_mover_on_a_node();
  }

  bool may_be_slow(size_t family, bool is_alone) {
    return std::ranges::any_of(families_[family], [&](size_t workload) {
      return whole_.is_true("may_be_slow_to_drain", {whole_.slots_of(workload).front(), static_cast<Int>(is_alone)});
    });
  }

  void examine_refusals(size_t family) {
    const kube::Members& members = families_[family];
    const Surroundings& around = survey_.prospects[family].around;
    Drains& drains = drains_[family];
    drains.may_hang = !examiner_.bears_out(members, around, {kDrainsGetThrough});
    if (!whole_.is_true("has_autoscaler") || examiner_.bears_out(members, around, {kNoDrainIsRefusedForLong})) return;
    drains.may_be_given_up = true;
    drains.aims = examiner_.examine(members, around, {{kNoDrainIsRefusedForLong}, false, kStatesForASecondLook}).aims;
    Surroundings endless = around;
    endless.exposure.is_endless = true;
    drains.may_be_given_up_for_ever = !examiner_.bears_out(members, endless, {kLongRefusalsEnd});
  }

  void examine_drains() {
    const std::vector<size_t> guarded =
        families_where([&](size_t family) { return exposure_of(family).to_drains && has_a_budget(family); });
    std::set<size_t> slow;
    for (const size_t family : guarded) {
      const bool is_alone = is_alone_on_its_node(family);
      exposure_of(family).takes_one_pod = is_alone && whole_.is_true("drains_one_node_at_a_time");
      if (may_be_slow(family, is_alone)) slow.insert(family);
    }
    examiner_.searcher().side_by_side(guarded.size(), [&](size_t task) { examine_refusals(guarded[task]); });
    for (size_t family = 0; family < families_.size(); ++family) {
      Opinion race;
      if (whole_.is_true("has_autoscaler"))
        examiner_.examine_races(families_[family], survey_.prospects[family].races, {{kThePodHoldsUpNoDrain}}, race);
      if (race.finds_nothing() && !slow.contains(family)) continue;
      drains_[family].may_be_given_up = drains_[family].may_be_given_up_for_ever = true;
      exposure_of(family).takes_one_pod = false;
      std::ranges::move(race.aims, std::back_inserter(drains_[family].aims));
    }
  }

  std::string reason_to_give_up_for_ever() {
    const auto cause = std::ranges::find_if(drains_, &Drains::may_be_given_up_for_ever);
    if (cause == drains_.end()) return {};
    return fmt::format("{} may make the autoscaler give up a drain again and again",
                       name_of(families_[cause - drains_.begin()].front()));
  }

  bool comes_to_rest(size_t family) {
    const Exposure& exposure = exposure_of(family);
    const auto is_steady = [&](size_t workload) {
      const bool is_scheduled = whole_.cluster().workloads[workload].job.value_or(kube::Job{}).cron_job.has_value();
      return !is_scheduled &&
             (!exposure.to_evictions() || whole_.is_true("only_replaces_pods", {static_cast<Int>(workload)}));
    };
    return std::ranges::all_of(families_[family], is_steady) && !drains_[family].may_hang &&
           !is_true_of_any("may_be_descheduled_for_ever", family) &&
           examiner_.bears_out(families_[family], survey_.prospects[family].around, whole_.texts_in("signs_of_rest"));
  }

  // By crowd.
  std::vector<bool> reliable_daemons(const std::vector<placement::Crowd>& crowds, const std::vector<size_t>& waiting) {
    std::vector<bool> reliable;
    reliable.reserve(crowds.size());
    for (const placement::Crowd& crowd : crowds) {
      const auto first = static_cast<Int>(crowd.workloads.front());
      reliable.push_back(crowd.is_daemon && !whole_.is_true("has_karpenter") && whole_.is_true("is_fixed", {first}) &&
                         std::ranges::count(waiting, first) == 0 && whole_.is_true("is_sure_to_be_made", {first}));
    }
    return reliable;
  }

  bool is_ever_moved_on(size_t workload, const placement::Question& question) {
    const auto is_left_there = [&](Int node) {
      return !question.admitting[node] || !removals_.turnover().removable[node] ||
             whole_.is_true("fills_a_node_like", {node, whole_.slots_of(workload).front()});
    };
    return whole_.is_true_of_pods("is_evicted_in_drains", workload) &&
           !std::ranges::all_of(whole_.spare_nodes(), is_left_there);
  }

  std::string reason_to_order_for_ever() {
    if (!whole_.is_true("orders_are_sure")) return "with these faults or settings, nodes may be ordered for ever";
    std::vector<char> rests(families_.size());
    examiner_.searcher().side_by_side(families_.size(),
                                      [&](size_t family) { rests[family] = comes_to_rest(family) ? 1 : 0; });
    if (const auto restless = std::ranges::find(rests, 0); restless != rests.end())
      return fmt::format("nodes may come and go with the pods of {}",
                         name_of(families_[restless - rests.begin()].front()));
    const Census& census = shortages_.census_of_all();
    const std::vector<size_t> waiting = shortages_.workloads_that_may_wait();
    for (const size_t workload : waiting) {
      std::string reason;
      bool is_rescued = true;
      const bool is_content = shortages_.always(workload, census, [&](const placement::Question& question) {
        std::vector<placement::Supply> supplies = removals_.supplies_for(workload);
        std::erase_if(supplies,
                      [&](const auto& supply) { return question.is_confined && !question.admitting[supply.node]; });
        if (question.needs_every_node || (is_beyond_help(question, supplies) && !whole_.is_true("has_empty_groups"))) {
          is_rescued = false;
        } else if (!is_sure_of_a_new_node(question, supplies, reliable_daemons(question.crowds, waiting))) {
          return false;
        } else if (is_ever_moved_on(workload, question) && !keeps_the_place_found(question)) {
          reason = fmt::format("the removal of a node may call for another, for a pod of {}", name_of(workload));
        }
        return reason.empty();
      });
      if (!reason.empty()) return reason;
      if (!is_content) return fmt::format("the nodes that can be added may not be enough for {}", name_of(workload));
      if (is_rescued) rescued_.insert(workload);
    }
    return {};
  }

  // A drain that is given up is in vain if it has evicted another pod first.
  Survey::Ruling on_evictions_in_vain() {
    const std::vector<size_t> evicted = families_where([&](size_t family) { return exposure_of(family).to_drains; });
    Survey::Ruling ruling{.list = "need_no_drain_given_up", .is_vacuous = evicted.empty()};
    std::set<size_t> victims;
    for (const size_t cause : families_where([&](size_t family) { return drains_[family].may_be_given_up; })) {
      for (const size_t victim : evicted) {
        if (victim == cause && exposure_of(cause).takes_one_pod) continue;
        if (victims.empty())
          ruling.doubt = fmt::format("{} may make the autoscaler give up a drain", name_of(families_[cause].front()));
        if (!victims.insert(victim).second) continue;
        for (const steer::Aim& aim : drains_[cause].aims)
          ruling.aims.push_back(with_an_eviction_in_vain(aim, families_[cause], families_[victim], whole_));
      }
    }
    ruling.families.assign(victims.begin(), victims.end());
    return ruling;
  }

  Survey::Ruling on_cordons() {
    Survey::Ruling ruling{.list = "need_cordons_to_stay", .is_vacuous = true};
    if (!removals_.takes_any_node() || !whole_.is_true("autoscaler_may_lift_a_cordon")) return ruling;
    ruling.doubt = "the autoscaler may call off the removal of the node that is drained";
    std::vector<size_t> guarded;
    for (const size_t family :
         families_where([&](size_t each) { return exposure_of(each).to_drains && has_a_budget(each); }))
      std::ranges::copy(families_[family], std::back_inserter(guarded));
    std::vector<size_t> nodes = removals_.takeable();
    std::erase_if(nodes, [&](size_t node) { return !whole_.is_true("can_be_drained_now", {static_cast<Int>(node)}); });
    ruling.aims = aims_at_a_lifted_cordon(nodes, guarded, whole_);
    return ruling;
  }

  static Survey::Ruling on_families(const char* list, std::vector<size_t> families, const std::string& doubt) {
    return {list, families.empty() ? "" : doubt, std::move(families)};
  }

  void rule() {
    const bool is_idle = !removals_.takes_any_node() && !survey_.grows;
    const auto hanging = std::ranges::find_if(drains_, &Drains::may_hang);
    std::string leak = endless_;
    if (leak.empty() && hanging != drains_.end())
      leak = fmt::format("a budget may keep a pod of {} on its node",
                         name_of(families_[hanging - drains_.begin()].front()));
    const bool has_surplus = survey_.grows && !whole_.is_true("orders_are_exact");
    survey_.rulings = {
        {.list = "need_nodes_to_settle", .doubt = endless_, .is_vacuous = is_idle && whole_.number("closures") == 0},
        {.list = "need_drains_to_end", .doubt = leak, .is_vacuous = !removals_.takes_any_node()},
        {.list = "need_exact_orders",
         .doubt = has_surplus ? "a node on order may not suit the pod for which the next is" : "",
         .is_vacuous = !survey_.grows},
        {.list = "need_a_removal", .doubt = removals_.takes_any_node() ? "a node may be removed" : ""},
        {.list = "triggered_by_any_step", .is_vacuous = !removals_.takes_any_node()},
        {.list = "triggered_by_a_protected_pod", .is_vacuous = !whole_.is_true("has_a_protected_pod")},
        on_cordons(),
        on_evictions_in_vain(),
        on_families("need_evictions_to_end", families_where([&](size_t family) {
                      return exposure_of(family).is_endless && exposure_of(family).to_evictions();
                    }),
                    endless_.empty() ? "the descheduler may never be content" : endless_)};
    const auto is_hurried = [&](size_t family) { return is_true_of_any("may_lose_its_grace", family); };
    if (std::vector<size_t> hurried = families_where(is_hurried); !hurried.empty())
      survey_.rulings.push_back({"need_whole_grace_periods", "the descheduler may cut it short", std::move(hurried)});
    const auto is_cut = [&](size_t family) { return is_true_of_any("may_have_its_hook_cut", family); };
    if (std::vector<size_t> cut = families_where(is_cut); !cut.empty())
      survey_.rulings.push_back({"need_whole_hooks", "an eviction may cut its preStop hook short", std::move(cut)});
    if (whole_.is_true("removes_nodes")) survey_.account.push_back(account_of_nodes(is_idle));
  }

  [[nodiscard]] std::string account_of_nodes(bool is_idle) const {
    if (is_idle) return "No node can be removed, and none is ever needed.";
    if (!endless_.empty()) return fmt::format("Nodes were taken to come and go for ever, as {}.", endless_);
    return survey_.grows ? "Any number of nodes may be added, but in the end no removal calls for another."
                         : "No node is ever needed, so their removal comes to an end.";
  }

  const std::vector<kube::Members>& families_;
  const Removals& removals_;
  Shortages& shortages_;
  Whole& whole_;
  Examiner& examiner_;
  Survey& survey_;
  std::vector<Drains> drains_;  // By family.
  std::set<size_t> rescued_;
  std::string endless_;  // Why the removal of nodes may be.
};

}  // namespace

std::set<size_t> settle(const std::vector<kube::Members>& families, const Removals& removals, Shortages& shortages,
                        Whole& whole, Examiner& examiner, Survey& survey) {
  return Settling(families, removals, shortages, whole, examiner, survey).run();
}

}  // namespace kr::slices
