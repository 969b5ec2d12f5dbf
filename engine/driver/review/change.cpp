#include "driver/review/change.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/exact/exact.hpp"
#include "driver/gate/causes.hpp"
#include "driver/gate/questions.hpp"
#include "driver/review/reach.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/workloads/hooks.hpp"
#include "kube/remedies/alterations.hpp"
#include "kube/tables/excerpt.hpp"

namespace kr::review {
namespace {

using check::PropertyResult;
using check::Verdict;
using gate::Change;
using gate::Finding;

// An empty `property` stands for any that can fail a review.
std::optional<Finding> violation_in(const check::Result& result, std::string_view question, std::string_view property,
                                    const std::optional<Origin>& object) {
  for (const PropertyResult& each : result.properties) {
    if (each.verdict != Verdict::Violated || each.question != question ||
        (property.empty() ? each.is_advice : each.name != property))
      continue;
    if (each.timelines.empty() && !object) return gate::split(each).front();
    for (const trace::Timeline& run : each.timelines) {
      if (!gate::is_same_object(gate::blamed_in(run), object)) continue;
      return Finding{{.name = each.name,
                      .kind = each.kind,
                      .verdict = each.verdict,
                      .timelines = {run},
                      .basis = each.basis,
                      .question = each.question,
                      .is_advice = each.is_advice},
                     object};
    }
  }
  return {};
}

// Why the result cannot say that the object keeps the property. Empty if it can.
std::string doubt_in(const check::Result& result, std::string_view question, const Finding& finding) {
  if (!result.stopped.empty()) return "the check was cut short: " + result.stopped;
  for (const PropertyResult& each : result.properties) {
    if (each.question != question || each.name != finding.property.name) continue;
    const bool names_none = each.verdict == Verdict::Inconclusive && (each.undecided.empty() || !finding.object);
    if (names_none || (finding.object && driver::is_among(*finding.object, each.undecided)))
      return each.note.empty() ? "it is undecided" : each.note;
  }
  return {};
}

bool has_workload(const kube::Cluster& cluster, const std::optional<Origin>& object) {
  return std::ranges::any_of(cluster.workloads,
                             [&](const kube::Workload& each) { return gate::is_same_object(each.origin, object); });
}

std::vector<Origin> workloads_under(const Origin& object, const kube::Cluster& cluster) {
  std::vector<Origin> workloads{object};
  for (const kube::Members& family :
       kube::is_workload_kind(object.kind) ? std::vector<kube::Members>() : families_in(cluster, false)) {
    const std::vector<Origin> objects = objects_of(excerpt_of(cluster, family).cluster);
    if (driver::is_among(object, objects)) workloads.insert(workloads.end(), objects.begin(), objects.end());
  }
  return workloads;
}

// If it has more, the question that can fail a review has covered its Services.
bool has_one_replica(const Origin& workload, const kube::Cluster& cluster) {
  return std::ranges::any_of(cluster.apps, [&](const kube::App& app) {
    return is_same_name(app.origin, workload) && app.kind != kube::AppKind::DaemonSet && fewest_replicas(app) < 2;
  });
}

Change broken_unless(const std::string& doubt, const Finding& finding) {
  if (doubt.empty()) return {Change::Kind::Broken, finding};
  return {Change::Kind::Undecided, finding, "it is violated, but that may not be new: on the old side, " + doubt};
}

}  // namespace

ChangeReview::ChangeReview(Reviewer* before, Reviewer& after, std::string target)
    : before_(before),
      after_(after),
      target_(std::move(target)),
      alterations_(
          alterations_between(before != nullptr ? before->objects() : std::vector<kube::Object>(), after.objects())),
      reach_(before != nullptr ? reach_of(alterations_, before->subject(), after.subject()) : std::nullopt) {}

void ChangeReview::search(Budget& budget) {
  std::optional<Focus> focus;
  if (reach_) focus = {*reach_, true};
  if (reach_ && reach_->empty() && alterations_.empty()) return;
  std::vector<Question> change;
  if (before_ != nullptr && !alterations_.empty() && !after_.questions().is_of_a_dump()) {
    Question& question = change.emplace_back(after_.questions().change_to(target_));
    question.focus = focus;
    for (const kube::Object& object : focus ? after_.objects() : std::vector<kube::Object>()) {
      if (is_hook(object)) question.focus.value().workloads.insert(kube::identity_of(object.origin));
    }
  }
  // After a new image, say, the others are hindered just as they were.
  if (focus && are_alike_to_the_model(before_->subject(), after_.subject())) focus->adds_the_hindered = false;
  answers = after_.review(focus, budget, std::move(change));
  new_result_ = merged(answers, after_.subject());
  if (before_ != nullptr && !new_result_.error) search_the_old_side(std::move(focus), budget);
}

// It has to answer only for what has changed, and for what fails now.
void ChangeReview::search_the_old_side(std::optional<Focus> focus, Budget& budget) {
  for (const Answer& answer : answers) {
    for (const Finding& finding : gate::violations_in(answer.result)) {
      if (!finding.object || !focus) continue;
      if (answer.question.rolled_out) focus->workloads.insert(kube::identity_of(*answer.question.rolled_out));
      for (const Origin& workload : workloads_under(*finding.object, *after_.subject().cluster))
        focus->workloads.insert(kube::identity_of(workload));
    }
  }
  if (focus) focus->adds_the_hindered = false;
  before_->wants_advice = [&](const Question& question) {
    return std::ranges::any_of(new_result_.properties, [&](const PropertyResult& now) {
      return now.verdict != Verdict::Holds && gate::kin_of(now.question) == gate::kin_of(question.name) &&
             std::ranges::count(question.properties, now.name) > 0;
    });
  };
  old_answers_ = before_->review(focus, budget);
  old_result = merged(old_answers_, before_->subject());
}

// An outage that takes the place of a hang is the lesser evil, and often the very remedy.
bool ChangeReview::had_a_service_that_stayed(const Finding& finding) const {
  const std::string& question = finding.property.question;
  return before_ != nullptr && finding.object && finding.property.name == kServicesStayAvailable &&
         gate::kin_of(question) != gate::kNodeLoss &&
         !services_over(*finding.object, *before_->subject().cluster).empty() &&
         !violation_in(old_result, question == gate::kChange ? gate::kRollout : question, {}, finding.object) &&
         !violation_in(old_result, gate::kInstall, {}, finding.object);
}

bool ChangeReview::leaves_a_service_without_pods(const Origin& workload) const {
  const kube::Cluster& now = *after_.subject().cluster;
  const std::vector<Origin> served = services_over(workload, *before_->subject().cluster);
  return std::ranges::any_of(now.services, [&](const kube::Service& service) {
    return driver::is_among(service.origin, served) && !driver::is_among(service.origin, services_over(workload, now));
  });
}

// A rollout that hangs fails the diff even if the last one could have too. An outage does not, if every rollout had it.
Change ChangeReview::judge_the_rollout(const Finding& finding) const {
  const std::string& name = finding.property.name;
  const std::optional<Origin>& object = finding.object;
  const std::optional<Finding> from_the_start = violation_in(old_result, gate::kInstall, {}, object);
  if (from_the_start && name != gate::kUpdateIsAccepted &&
      (violation_in(new_result_, gate::kInstall, {}, object) || !has_workload(*after_.subject().cluster, object)))
    return {Change::Kind::StillFailing, finding};
  if (name != kServicesStayAvailable || !object || leaves_a_service_without_pods(*object) ||
      !violation_in(new_result_, gate::kRollout, name, object))
    return {Change::Kind::Broken, finding};
  if (violation_in(old_result, gate::kRollout, name, object)) return {Change::Kind::StillFailing, finding};
  if (!had_a_service_that_stayed(finding)) return {Change::Kind::Advised, finding};
  return broken_unless(doubt_in(old_result, gate::kRollout, finding), finding);
}

Change ChangeReview::judge(const Finding& finding) const {
  const PropertyResult& property = finding.property;
  if (property.question == gate::kChange) return judge_the_rollout(finding);
  if (const std::optional<Finding> earlier =
          violation_in(old_result, property.question, property.name, finding.object)) {
    const bool has_a_new_cause =
        finding.object && !property.is_advice &&
        gate::are_other_causes(gate::fields_behind(earlier->run()), gate::fields_behind(finding.run()));
    return has_a_new_cause ? Change{Change::Kind::Broken, finding} : gate::still_failing(*earlier, finding);
  }
  // The review of the old side does not ask whether an upgrade takes down a Service of one replica.
  if (property.question == gate::kUpgrade && property.name == kServicesStayAvailable &&
      violation_in(old_result, gate::kDrain, property.name, finding.object))
    return {Change::Kind::StillFailing, finding};
  if (property.is_advice && !had_a_service_that_stayed(finding)) return {Change::Kind::Advised, finding};
  const bool is_new = before_ == nullptr || (finding.object && kube::is_workload_kind(finding.object->kind) &&
                                             !has_workload(*before_->subject().cluster, finding.object));
  return broken_unless(is_new ? "" : doubt_in(old_result, property.question, finding), finding);
}

bool ChangeReview::may_be_a_regression(const Finding& finding) const {
  const Change change = judge(finding);
  return change.kind == Change::Kind::Broken || (change.earlier && !finding.property.is_advice);
}

void ChangeReview::explain_the_old_side(Workshop& workshop,
                                        const std::function<std::optional<Budget::Limits>()>& limits) {
  const auto fails_otherwise_now = [&](const Finding& was) {
    const std::optional<Finding> now = violation_in(new_result_, was.property.question, was.property.name, was.object);
    return now && !was.property.is_advice && gate::still_failing(was, *now).earlier;
  };
  if (std::ranges::none_of(gate::violations_in(old_result), fails_otherwise_now)) return;
  advise(old_answers_, workshop, fails_otherwise_now, limits);
  old_result = merged(old_answers_, before_->subject());
}

void ChangeReview::blame() {
  if (before_ == nullptr) return;
  const kube::Cluster& old = *before_->subject().cluster;
  for (Answer& answer : answers) {
    for (PropertyResult& property : answer.result.properties) {
      for (trace::Timeline& run : property.timelines) {
        run.advice.alterations = alterations_behind(property.name, run, alterations_, old, *after_.subject().cluster);
      }
    }
  }
}

// Advice that is left open matters only where it could be an outage that is new.
void ChangeReview::add_what_is_left_open(const PropertyResult& property, gate::Comparison& comparison) const {
  if (property.verdict != Verdict::Inconclusive && property.undecided.empty()) return;
  Finding open{property};
  open.property.timelines.clear();
  open.property.verdict = Verdict::Inconclusive;
  std::erase_if(open.property.undecided, [&](const Origin& workload) {
    const Finding outage{{.name = property.name, .question = property.question}, workload};
    return property.is_advice &&
           (!has_one_replica(workload, *after_.subject().cluster) || !had_a_service_that_stayed(outage) ||
            violation_in(old_result, property.question, property.name, workload));
  });
  if (property.is_advice && open.property.undecided.empty()) return;
  const std::string whom = open.property.undecided.empty() ? "" : " for " + kube::describe(open.property.undecided);
  const std::string why = property.note.empty() ? "" : ": " + property.note;
  if (comparison.new_doubt.empty()) comparison.new_doubt = fmt::format("{} is left open{}{}", property.name, whom, why);
  comparison.changes.push_back(
      {Change::Kind::Undecided, std::move(open), fmt::format("on the new side{}{}", whom, why)});
}

void ChangeReview::add_what_is_fixed(const check::Result& result, gate::Comparison& comparison) const {
  for (const Finding& was : gate::violations_in(old_result)) {
    const PropertyResult& property = was.property;
    const bool was_judged = !reach_ || (was.object && reach_->contains(kube::identity_of(*was.object)));
    if (property.is_advice || !was_judged || violation_in(result, property.question, property.name, was.object) ||
        !doubt_in(result, property.question, was).empty())
      continue;
    comparison.changes.push_back({Change::Kind::Fixed, was});
  }
}

gate::Comparison ChangeReview::compare(const check::Result& result) const {
  gate::Comparison comparison;
  if (!result.stopped.empty()) comparison.new_doubt = "the check was cut short: " + result.stopped;
  for (const PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Holds) comparison.changes.push_back({Change::Kind::Unchanged, {property}});
    for (const Finding& finding :
         property.verdict == Verdict::Violated ? gate::split(property) : std::vector<Finding>()) {
      const Change& change = comparison.changes.emplace_back(judge(finding));
      const bool is_waived = !finding.property.timelines.empty() && finding.run().waived;
      if (change.kind == Change::Kind::Undecided && !is_waived) comparison.old_doubt = change.why;
    }
    add_what_is_left_open(property, comparison);
  }
  for (const auto& [property, why] : gaps_in(result)) {
    if (comparison.new_doubt.empty()) comparison.new_doubt = fmt::format("{} is left open: {}", property, why);
  }
  add_what_is_fixed(result, comparison);
  return comparison;
}

}  // namespace kr::review
