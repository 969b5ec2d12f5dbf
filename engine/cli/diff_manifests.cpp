#include "cli/diff_manifests.hpp"

#include "cli/publisher.hpp"
#include "cli/review.hpp"
#include "cli/trace_files.hpp"
#include "cli/waiving.hpp"
#include "driver/gate/questions.hpp"
#include "driver/review/change.hpp"

namespace kr::cli {
namespace {

bool has_nothing_to_check(const InputError& error) { return error.diagnostic().code == "nothing-to-check"; }

// The first change to a folder has an old side with nothing in it.
std::unique_ptr<review::Reviewer> reviewer_of_the_old(const Arguments& before, review::Workshop& workshop) {
  try {
    return std::make_unique<review::Reviewer>(before.request, workshop);
  } catch (const InputError& error) {
    if (!has_nothing_to_check(error)) throw;
    return nullptr;
  }
}

report::DiffReport report_on(const Arguments& before, const Arguments& after) {
  const std::string& target = after.request.targets.front();
  return {before.request.targets.front(),
          target,
          {{.old_variant = "", .new_variant = "", .input = target, .verbose = after.verbose}}};
}

// Until the old side has answered, no violation is known to be new.
LastWords cut_short(const Arguments& before, const Arguments& after) {
  return [before, after](const report::CheckReport& so_far) {
    report::DiffReport report = report_on(before, after);
    report.variants[0].comparison.new_doubt = "the check was cut short: " + so_far.result.stopped;
    return publish(after, report, publish_early(after, to_text(report.variants[0]), {}));
  };
}

}  // namespace

bool asks_no_question(const Arguments& before, const Arguments& after, kube::DocumentCache& documents) {
  const kube::Request& request = after.request;
  if (!request.events.empty() || !request.faults.empty() || before.library != after.library) return false;
  const auto is_manifests_alone = [&](const Arguments& side) {
    try {
      const kube::Subject subject = read_recipes(side.request, documents).front().base;
      return subject.has_manifests && subject.models.empty() && subject.scenario.empty();
    } catch (const InputError& error) {
      if (!has_nothing_to_check(error) || &side == &after) throw;
      return true;
    }
  };
  return is_manifests_alone(before) && is_manifests_alone(after);
}

Exit diff_manifests(const Arguments& before, const Arguments& after, review::Workshop& workshop,
                    Supervisor& supervisor) {
  supervisor.if_cut_short(cut_short(before, after));
  const std::unique_ptr<review::Reviewer> old = reviewer_of_the_old(before, workshop);
  review::Reviewer reviewer(after.request, workshop);
  reviewer.synced_from = before.request;
  // The loss of a node or a zone is no regression, and costs the most.
  reviewer.wants_advice = [&](const review::Question& question) {
    return after.verbose || after.fails_on_advice || gate::kin_of(question.name) != gate::kNodeLoss;
  };
  std::vector<gate::Waiver> waivers =
      read_waivers(reviewer.subject(), after, property_names(workshop.checker.program_of(reviewer.subject())));
  review::ChangeReview change(old.get(), reviewer, after.request.targets.front());

  const auto matters = [&](const gate::Finding& finding) {
    return change.may_be_a_regression(finding) && needs_a_cause(waivers, finding);
  };
  std::optional<report::CheckReport> now = supervise_review(reviewer, workshop, after, supervisor, [&](Budget& budget) {
    change.search(budget);
    advise(change.answers, workshop, matters, limits_for_trials(after, supervisor));
    change.explain_the_old_side(workshop, limits_for_trials(after, supervisor));
    change.blame();
    return merged(change.answers, reviewer.subject());
  });
  if (!now) return Exit::BadInput;

  report::DiffReport report = report_on(before, after);
  report::VariantDiff& variant = report.variants[0];
  gate::match(waivers, now->result, {}, {.properties = true, .workloads = true});
  variant.comparison = change.compare(now->result);
  if (after.strict && !now->result.limits_reached.empty())
    variant.comparison.new_doubt = "it reaches a scope limit, with --strict";
  conclude(variant.comparison, waivers);
  if (old) {
    const kube::Subject& subject = old->subject();
    variant.comparison.premises = gate::changes_between({.ignored = subject.ignored}, {.ignored = now->ignored});
    variant.before = {.result = change.old_result,
                      .verdict = change.old_result.verdict(),
                      .ignored = subject.ignored,
                      .is_a_review = true};
  }
  variant.alterations = change.alterations().size();
  report.waivers = now->waivers = std::move(waivers);
  warn_of_lapsed(report.waivers, report.warnings);
  if (change.answers.empty()) warn(report.warnings.emplace_back(report::kIdenticalSides));
  std::vector<Delivery::File> traces = trace_files(after, *now);
  variant.after = std::move(now);
  return supervisor.outlet.close(publish(after, report, publish_early(after, to_text(variant), std::move(traces))));
}

}  // namespace kr::cli
