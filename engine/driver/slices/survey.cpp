// Each assumption about the nodes is tried, and dropped if the slices that are made under it do not bear it out. That
// is no circle: they stand for any run up to the first step that would break it.
#include "driver/slices/survey.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/slices/reliances.hpp"
#include "driver/slices/settling.hpp"
#include "driver/slices/shortages.hpp"

namespace kr::slices {
namespace {

class Surveyor {
 public:
  Surveyor(const std::vector<kube::Members>& families, const FamilyTest& is_judged, Whole& whole, Examiner& examiner,
           Budget& budget)
      : families_(families),
        is_judged_(is_judged),
        whole_(whole),
        examiner_(examiner),
        budget_(budget),
        reliances_(families, whole) {}

  Survey run() {
    if (whole_.cluster().overloads) {
      return {std::vector<Survey::Prospect>(families_.size()),
              "overload ties all workloads together, and the whole is too large to search"};
    }
    const bool has_nodes = whole_.spare_nodes().size() < whole_.cluster().nodes.size();
    assume(!has_nodes, has_nodes && anchors_hold());
    if (!survey_.grows && calls_for_a_node()) assume(true, is_anchored_);
    if (survey_.grows && removals_->may_lose_the_scaler(shortages_->workloads_that_may_wait()))
      survey_.obstacle = "a node may be needed while the controller that adds them has no running pod";
    if (survey_.obstacle.empty()) rule_out_lost_races();
    learn_of_reliances(false);
    if (!survey_.obstacle.empty()) {
      assign_races(Removals(whole_, true, false));
      shortages_->find_lasting_ones({});
    } else if (whole_.is_true("removes_nodes") || whole_.is_true("has_descheduler")) {
      shortages_->find_lasting_ones(settle(families_, *removals_, *shortages_, whole_, examiner_, survey_));
    } else {
      shortages_->find_lasting_ones({});
    }
    learn_of_reliances(true);
    survey_.has_every_race = true;
    return std::move(survey_);
  }

 private:
  bool anchors_hold() {
    const Removals removals(whole_, true, true);
    bool hold = removals.relies_on_anchors();
    examiner_.searcher().side_by_side(hold ? families_.size() : 0, [&](size_t family) {
      const kube::Members& members = families_[family];
      if (!hold || !removals.has_an_anchor(members)) return;
      budget_.announce(fmt::format("following the pods of workload {} of {}", family + 1, families_.size()));
      Surroundings around = removals.around(members).with(Shortage::Brief);
      around.reliance = reliances_.of(family);
      if (examiner_.facts(members, around, {kPodsStayPut}).empty()) hold = false;
    });
    return hold;
  }

  void assume(bool grows, bool is_anchored) {
    shortages_.reset();
    is_anchored_ = is_anchored;
    const Removals& removals = removals_.emplace(whole_, grows, is_anchored);
    survey_ = {.questions = survey_.questions, .grows = removals.turnover().grows};
    for (const kube::Members& family : families_) survey_.prospects.push_back({removals.around(family)});
    assign_reliances();
    assign_races(removals);
    const bool has_a_rearranger = !whole_.spare_nodes().empty() || whole_.is_true("has_empty_groups") ||
                                  whole_.is_true("removes_nodes") || whole_.is_true("has_descheduler");
    shortages_.emplace(families_, removals, whole_, examiner_, budget_, survey_).find_brief_ones([&](size_t family) {
      return is_judged_(family) || reliances_.bears_on_others(family) || has_a_rearranger;
    });
  }

  void assign_reliances() {
    for (size_t family = 0; family < families_.size(); ++family)
      survey_.prospects[family].around.reliance = reliances_.of(family);
  }

  // Until the rest is settled, any wait for a node may last, and evictions need not end.
  void learn_of_reliances(bool is_settled) {
    reliances_.learn(examiner_, [&](size_t family) {
      Surroundings around = survey_.prospects[family].around;
      if (is_settled) return around;
      if (around.shortage == Shortage::Brief) around.shortage = Shortage::Lasting;
      around.exposure.is_endless = around.exposure.to_evictions() || around.exposure.nodes_go;
      return around;
    });
    assign_reliances();
  }

  void assign_races(const Removals& removals) {
    for (size_t family = 0; family < families_.size(); ++family)
      survey_.prospects[family].races = removals.races_of(families_[family]);
    survey_.idle_races = removals.idle_races();
  }

  bool calls_for_a_node() {
    return std::ranges::any_of(shortages_->workloads_that_may_wait(), [&](size_t workload) {
      return whole_.is_true("has_empty_groups") || !removals_->supplies_for(workload).empty();
    });
  }

  void rule_out_lost_races() {
    std::vector<Opinion> opinions(families_.size());
    examiner_.searcher().side_by_side(families_.size(), [&](size_t family) {
      examiner_.examine_races(families_[family], survey_.prospects[family].races, {{kNoMachineGoesUnderThePod}},
                              opinions[family]);
    });
    const auto lost = std::ranges::find(opinions, false, &Opinion::finds_nothing);
    if (lost == opinions.end()) return;
    const size_t workload = families_[lost - opinions.begin()].front();
    survey_.obstacle = fmt::format("a machine may be deleted under a pod of {}",
                                   kube::describe({whole_.cluster().workloads[workload].origin}));
  }

  const std::vector<kube::Members>& families_;
  const FamilyTest& is_judged_;
  Whole& whole_;
  Examiner& examiner_;
  Budget& budget_;
  Reliances reliances_;
  Survey survey_;
  bool is_anchored_ = false;
  std::optional<Removals> removals_;
  std::optional<Shortages> shortages_;
};

}  // namespace

bool is_plainly_calm(Whole& whole, Examiner& examiner, Budget& budget) {
  const std::vector<kube::Members> families = whole.families();
  const Removals removals(whole, false, false);
  const Reliances reliances(families, whole);
  for (size_t family = 0; family < families.size(); ++family) {
    if (!removals.around(families[family]).are_calm() || reliances.of(family) != Reliance{}) return false;
  }
  Survey unused;
  return !whole.cluster().overloads &&
         Shortages(families, removals, whole, examiner, budget, unused).are_ruled_out_by_sums();
}

Survey survey(const std::vector<kube::Members>& families, const FamilyTest& is_judged, Whole& whole, Examiner& examiner,
              Budget& budget) {
  return Surveyor(families, is_judged, whole, examiner, budget).run();
}

}  // namespace kr::slices
