#include "driver/slices/confirmer.hpp"

#include <algorithm>

#include "driver/exact/exact.hpp"
#include "driver/slices/aims.hpp"
#include "runs/steer/steer.hpp"

namespace kr::slices {

Confirmer::Confirmer(Whole& whole, const kube::Subject& subject, std::vector<std::string> properties, Budget& budget)
    : whole_(whole),
      properties_(std::move(properties)),
      objects_(subject.keeps_to_the_chosen() ? driver::objects_in_question(subject) : std::vector<Origin>()),
      effort_(subject.effort),
      budget_(budget) {}

bool Confirmer::has(const std::string& property, const std::optional<Origin>& blamed) const {
  const auto runs = runs_.find(property);
  return runs != runs_.end() && std::ranges::any_of(runs->second, [&](const trace::Timeline& run) {
           return !blamed || (!run.objects.empty() && is_same_name(run.objects.front(), *blamed));
         });
}

// A hang that a few steps bring about is likely. Far-fetched suspicions must not use up its allowance.
bool Confirmer::is_plain(const steer::Aim& aim) const {
  constexpr size_t kMostCues = 3;
  constexpr size_t kMostFailures = 4;
  return aim.blamed && aim.loop_start && aim.script.size() <= kMostCues && !runs_.contains(aim.property) &&
         effort_ == kube::Effort::Full && plain_failures_.count(aim.property) < kMostFailures;
}

// A run costs about as much as the cluster has pods, and a failure as much as several runs, each of which goes through
// every node of an upgrade. Until something is found, the verdict itself is at stake; after that, only the list of
// offenders.
bool Confirmer::is_spent(const std::string& property) const {
  constexpr size_t kAllowance = 12'000;
  constexpr size_t kCostOfFailure = 4;
  constexpr size_t kMostFailuresInHaste = 3;
  constexpr size_t kMostFailuresInARow = 6;
  const bool is_upgraded = std::ranges::any_of(whole_.cluster().events, &kube::ClusterEvent::rolls);
  const size_t cost_of_failure = kCostOfFailure + (is_upgraded ? whole_.cluster().nodes.size() : 0);
  const size_t cost = (attempts_ + cost_of_failure * failures_) * std::max<size_t>(whole_.cluster().pods.size(), 40);
  const bool is_at_stake = runs_.empty();
  if (effort_ != kube::Effort::Full && failures_ >= kMostFailuresInHaste) return true;
  return cost >= (is_at_stake ? 8 : 1) * kAllowance ||
         lately_failed_.count(property) >= (is_at_stake ? 2 : 1) * kMostFailuresInARow;
}

void Confirmer::keep(const std::string& property, trace::Timeline timeline) {
  const std::optional<Origin> blamed =
      timeline.objects.empty() ? std::nullopt : std::optional(timeline.objects.front());
  if (blamed && !objects_.empty() && !driver::is_among(*blamed, objects_)) return;
  if (has(property, blamed)) return;
  if (on_kept) on_kept(property, timeline);
  runs_[property].push_back(std::move(timeline));
}

bool Confirmer::confirm(const steer::Aim& aim) {
  if (has(aim.property, aim.blamed)) return true;
  if (is_spent(aim.property) && !is_plain(aim)) return false;
  constexpr size_t kFailuresAtFullEffort = 8;
  const steer::Effort effort = runs_.empty() && effort_ == kube::Effort::Full && failures_ < kFailuresAtFullEffort
                                   ? steer::Effort::Full
                                   : steer::Effort::Brief;
  steer::Findings findings = steer::steer(whole_.world(), aim, properties_, effort, budget_);
  ++attempts_;
  if (findings.all.empty()) {
    ++failures_;
    lately_failed_.insert(aim.property);
    if (is_plain(aim)) plain_failures_.insert(aim.property);
  } else {
    lately_failed_.erase(aim.property);
  }
  was_cut_short_ = was_cut_short_ || (findings.all.empty() && findings.met_a_limit);
  for (steer::Finding& finding : findings.all) keep(finding.property, std::move(finding.timeline));
  return has(aim.property, aim.blamed);
}

std::vector<std::string> Confirmer::pursue(const Opinion& opinion, const std::vector<steer::Aim>& placements) {
  for (const steer::Aim& suspected : opinion.aims) {
    const auto try_by_way_of = [&](steer::Aim aim) {
      aim.property = suspected.property;
      aim.blamed = suspected.blamed;
      confirm(aim);
    };
    // A placement is most likely the cause of what never ends.
    if (!suspected.loop_start) confirm(suspected);
    std::ranges::for_each(placements, try_by_way_of);
    if (suspected.loop_start) confirm(suspected);
    for (const steer::Aim& cause : opinion.causes) {
      try_by_way_of(cause);
      try_by_way_of(with_changes_first(cause));
    }
  }
  std::vector<std::string> open;
  for (const check::PropertyResult& property : opinion.result.properties) {
    if (property.verdict != check::Verdict::Holds && !bears_out(property, opinion)) open.push_back(property.name);
  }
  return open;
}

bool Confirmer::bears_out(const check::PropertyResult& property, const Opinion& opinion) const {
  const auto is_about_it = [&](const steer::Aim& aim) { return aim.property == property.name; };
  const auto is_settled = [&](const steer::Aim& aim) { return !is_about_it(aim) || has(aim.property, aim.blamed); };
  return std::ranges::any_of(opinion.aims, is_about_it) && std::ranges::all_of(opinion.aims, is_settled);
}

void Confirmer::adopt(const check::Result& partial) {
  for (const check::PropertyResult& property : partial.properties) {
    if (property.verdict == check::Verdict::Inconclusive || property.worst_case) continue;
    for (const trace::Timeline& timeline : property.timelines) keep(property.name, timeline);
  }
}

void Confirmer::attach_runs(check::PropertyResult& property) const {
  const auto runs = runs_.find(property.name);
  if (runs == runs_.end()) return;
  property.verdict = property.kind == core::PropertyKind::Reachable ? check::Verdict::Holds : check::Verdict::Violated;
  property.basis = check::Basis::Run;
  property.timelines = runs->second;
  std::ranges::stable_sort(property.timelines, {}, [](const trace::Timeline& run) {
    return std::pair(-run.worst_case.value_or(0), run.steps.size());
  });
  property.worst_case = property.timelines.front().worst_case;
  property.certified = property.vacuous = false;
  property.rests_on.clear();
  property.note.clear();
  property.proof.reset();
}

}  // namespace kr::slices
