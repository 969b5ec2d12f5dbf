// `kuberace review`: the usual questions, with no need to choose one.
#include "cli/review.hpp"

#include "cli/publisher.hpp"
#include "cli/waiving.hpp"

namespace kr::cli {

std::function<std::optional<Budget::Limits>()> limits_for_trials(const Arguments& arguments,
                                                                 const Supervisor& supervisor) {
  return [&] { return arguments.remedies ? std::optional(supervisor.limits_left()) : std::nullopt; };
}

std::optional<report::CheckReport> supervise_review(review::Reviewer& reviewer, review::Workshop& workshop,
                                                    const Arguments& arguments, Supervisor& supervisor,
                                                    const std::function<check::Result(Budget&)>& work) {
  require_known(arguments.request.properties, property_names(workshop.checker.program_of(reviewer.subject())));
  reviewer.on_violation = [&](const check::PropertyResult& found) { supervisor.minutes.note_violation(found); };
  // Each question has had its own advice, and has heeded its own doubts.
  kube::Subject heading = reviewer.subject();
  heading.reload = {};
  heading.take_inventory = {};
  heading.doubts.clear();
  std::optional<report::CheckReport> report = supervisor.supervise(heading, arguments, workshop.checker, work);
  if (report) report->is_a_review = true;
  return report;
}

Exit run_review(const Arguments& arguments, Supervisor& supervisor) {
  const auto words_with = [&arguments](const std::vector<gate::Waiver>& waivers) -> LastWords {
    return [&arguments, waivers](report::CheckReport so_far) {
      so_far.is_a_review = true;
      apply_waivers(so_far, waivers, arguments, {});
      return publish(arguments, so_far);
    };
  };
  supervisor.if_cut_short(words_with({}));
  const Files files = library_of(arguments);
  review::Workshop workshop(files, arguments.options, {arguments.fails_on_advice, arguments.verbose});
  review::Reviewer reviewer(arguments.request, workshop);
  std::vector<gate::Waiver> waivers =
      read_waivers(reviewer.subject(), arguments, property_names(workshop.checker.program_of(reviewer.subject())));
  supervisor.if_cut_short(words_with(waivers));

  const auto matters = [&](const gate::Finding& finding) {
    return arguments.verbose || (!finding.property.is_advice && needs_a_cause(waivers, finding));
  };
  std::vector<review::NodeVerdict> nodes;
  std::optional<report::CheckReport> report =
      supervise_review(reviewer, workshop, arguments, supervisor, [&](Budget& budget) {
        review::Answers answers = reviewer.review({}, budget);
        nodes = verdicts_on_nodes(reviewer, answers, budget);
        advise(answers, workshop, matters, limits_for_trials(arguments, supervisor));
        return merged(answers, reviewer.subject());
      });
  if (!report) return Exit::BadInput;
  report->nodes = std::move(nodes);
  settle_waivers(*report, std::move(waivers), arguments, review::gaps_in(report->result), supervisor.outlet);
  return supervisor.outlet.close(publish(arguments, *report));
}

}  // namespace kr::cli
