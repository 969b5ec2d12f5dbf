#include "driver/review/summary.hpp"

#include <algorithm>

#include "check/merge.hpp"
#include "driver/gate/causes.hpp"
#include "driver/gate/questions.hpp"
#include "driver/scores.hpp"
#include "kube/objects/faults.hpp"
#include "kube/objects/relations.hpp"
#include "kube/tables/excerpt.hpp"

namespace kr::review {
namespace {

using check::PropertyResult;
using check::Verdict;
using gate::blames;

// Several answers can name one workload, as when each of two rollouts hinders it.
void drop_repeats(PropertyResult& property) {
  for (trace::Timeline& run : std::exchange(property.timelines, {})) {
    if (!blames(property, gate::blamed_in(run))) property.timelines.push_back(std::move(run));
  }
  Names named;
  std::erase_if(property.undecided, [&](const Origin& workload) {
    return blames(property, workload) || !named.insert(kube::identity_of(workload)).second;
  });
}

// Advice is asked of every Service, those too whose outage fails the review.
void drop_advice_that_fails_anyway(std::vector<PropertyResult>& properties) {
  for (PropertyResult& advice : properties) {
    const auto failing = std::ranges::find_if(properties, [&](const PropertyResult& each) {
      return !each.is_advice && each.name == advice.name && each.question == advice.question;
    });
    if (!advice.is_advice || failing == properties.end()) continue;
    std::erase_if(advice.timelines, [&](const trace::Timeline& run) { return blames(*failing, gate::blamed_in(run)); });
  }
  std::erase_if(properties, [](const PropertyResult& each) {
    return each.is_advice && each.verdict == Verdict::Violated && each.timelines.empty() && each.undecided.empty();
  });
  for (PropertyResult& advice : properties) {
    if (advice.is_advice && advice.verdict == Verdict::Violated && advice.timelines.empty())
      advice.verdict = Verdict::Inconclusive;
  }
}

// What only describes the question is left out, as the review says that itself.
check::Result share_of(const Answer& answer) {
  check::Result share = answer.result;
  std::erase_if(share.assumptions, [&](const std::string& line) {
    return answer.question.is_advice || answer.question.settings.contains(line.substr(0, line.find('='))) ||
           std::ranges::count(answer.subject.assumptions, line) > 0;
  });
  const bool is_advice = std::ranges::any_of(share.properties, &PropertyResult::is_advice);
  if (is_advice) share.limits_reached.clear();
  // An inconclusive part must not be lost behind another's violation.
  for (PropertyResult& property : share.properties) {
    if (property.verdict != Verdict::Inconclusive || !property.undecided.empty() || !answer.subject.cluster) continue;
    for (const kube::Workload& workload : answer.subject.cluster->workloads)
      property.undecided.push_back(workload.origin);
  }
  return share;
}

const Answer* failing_answer_to(const char* question, const Answers& answers) {
  const auto found = std::ranges::find_if(
      answers, [&](const Answer& each) { return each.question.name == question && !each.question.is_advice; });
  return found == answers.end() ? nullptr : &*found;
}

// The workloads that it is violated by, or is undecided for. Nothing if that could be any.
std::optional<Names> suspects_in(const Answer& answer) {
  Names suspects;
  for (const PropertyResult& property : answer.result.properties) {
    if (property.verdict == Verdict::Holds) continue;
    if (property.undecided.empty() && property.timelines.empty()) return {};
    for (const Origin& workload : property.undecided) suspects.insert(kube::identity_of(workload));
    for (const trace::Timeline& run : property.timelines) {
      if (run.objects.empty() || !kube::is_workload_kind(run.objects.front().kind)) return {};
      suspects.insert(kube::identity_of(run.objects.front()));
    }
  }
  return answer.result.stopped.empty() ? std::optional(suspects) : std::nullopt;
}

NodeVerdict verdict_on(const Answer& drain, const Answer* install) {
  std::vector<gate::Finding> findings = gate::violations_in(drain.result);
  std::erase_if(findings, [&](const gate::Finding& finding) {
    return install != nullptr && std::ranges::any_of(install->result.properties, [&](const PropertyResult& each) {
             return each.name == finding.property.name && blames(each, finding.object);
           });
  });
  NodeVerdict verdict{drain.question.node, findings.empty() ? Verdict::Holds : Verdict::Violated};
  for (const gate::Cause& cause : gate::causes_of(findings)) {
    const gate::Finding& lead = findings[cause.front()];
    if (lead.object) verdict.workloads.push_back(*lead.object);
    if (verdict.why.empty()) verdict.why = gate::without_places(lead.run().outcome);
  }
  if (!findings.empty()) return verdict;
  for (const PropertyResult& property : drain.result.properties) {
    if (property.verdict != Verdict::Inconclusive && property.undecided.empty()) continue;
    verdict.verdict = Verdict::Inconclusive;
    verdict.workloads.insert(verdict.workloads.end(), property.undecided.begin(), property.undecided.end());
    if (verdict.why.empty()) verdict.why = property.note;
  }
  if (!drain.result.stopped.empty()) verdict = {verdict.node, Verdict::Inconclusive, {}, drain.result.stopped};
  return verdict;
}

}  // namespace

check::Result merged(const Answers& answers, const kube::Subject& subject) {
  check::Result total{.stats = {.exhaustive = true, .backend = "interpreter", .threads = 1, .parts = 0}};
  for (const Answer& answer : answers) {
    if (answer.result.error) return answer.result;
    check::merge_into(total, share_of(answer));
    total.stats.threads = std::max(total.stats.threads, answer.result.stats.threads);
  }
  std::ranges::stable_sort(total.properties, {}, [](const PropertyResult& each) {
    return std::pair(std::ranges::find(gate::kQuestions, each.question), each.is_advice);
  });
  std::ranges::for_each(total.properties, drop_repeats);
  drop_advice_that_fails_anyway(total.properties);
  for (const std::string& line : subject.assumptions) {
    if (line.starts_with("The input has no Nodes, so")) {
      total.assumptions.emplace_back(
          "Nodes are made up for each question, with room for all; real ones need --nodes FILE.");
    } else if (line != kube::describe_faults({})) {
      total.assumptions.push_back(line);
    }
  }
  total.warnings = subject.warnings;
  return total;
}

void advise(Answers& answers, Workshop& workshop, const std::function<bool(const gate::Finding&)>& matters,
            const std::function<std::optional<Budget::Limits>()>& limits) {
  const std::vector<gate::Finding> all = gate::violations_in(merged(answers, {}));
  std::vector<gate::Finding> findings;
  std::ranges::copy_if(all, std::back_inserter(findings), matters);
  const std::vector<gate::Cause> causes = gate::causes_of(findings);
  const auto tells_a_cause = [&](const PropertyResult& property, const trace::Timeline& run) {
    return std::ranges::any_of(causes, [&](const gate::Cause& cause) {
      const gate::Finding& lead = findings[cause.front()];
      return lead.property.name == property.name && lead.run().source == run.source &&
             gate::is_same_object(lead.object, gate::blamed_in(run));
    });
  };
  side_by_side(workshop, answers.size(), [&](size_t task) {
    Answer& answer = answers[task];
    if (!answer.question.node.empty() && std::ranges::none_of(all, [&](const gate::Finding& finding) {
          return finding.run().occasion == answer.question.occasion;
        }))
      return;
    if (const std::optional<Budget::Limits> left = limits(); left && !answer.question.is_advice)
      driver::try_loops_with_scores(answer.result, answer.subject, workshop.checker, *left);
    driver::advise(answer.result, answer.subject, workshop.checker, {limits(), 1, tells_a_cause});
  });
}

// Only a workload that some drain may harm needs a second look, node by node.
std::vector<NodeVerdict> verdicts_on_nodes(Reviewer& reviewer, Answers& answers, Budget& budget) {
  const Answer* any = failing_answer_to(gate::kDrain, answers);
  if (any == nullptr || !reviewer.questions().is_of_a_dump()) return {};
  const std::optional<Names> suspects = suspects_in(*any);
  std::vector<NodeVerdict> verdicts;
  std::vector<Question> questions;
  for (const kube::Node& node : reviewer.subject().cluster->nodes) {
    if (node.spare) continue;
    if (suspects && suspects->empty()) {
      verdicts.push_back({node.name, Verdict::Holds});
      continue;
    }
    questions.push_back(reviewer.questions().drain_of(node.name));
    if (suspects) questions.back().focus = {*suspects};
  }
  Answers drains = reviewer.ask(std::move(questions), budget);
  for (const Answer& drain : drains) verdicts.push_back(verdict_on(drain, failing_answer_to(gate::kInstall, answers)));
  // Between them they say all that the question about any node did, and may have settled more.
  if (!drains.empty() && std::ranges::all_of(drains, [](const Answer& each) { return each.result.stopped.empty(); }) &&
      !has_controller_over_all(*reviewer.subject().cluster)) {
    for (PropertyResult& property : answers[any - answers.data()].result.properties) {
      property.undecided.clear();
      if (property.verdict == Verdict::Inconclusive) property.verdict = Verdict::Holds;
    }
  }
  std::ranges::move(drains, std::back_inserter(answers));
  return verdicts;
}

gate::Gaps gaps_in(const check::Result& result) {
  gate::Gaps gaps;
  for (const PropertyResult& property : result.properties) {
    if (property.is_advice || property.verdict != Verdict::Violated) continue;
    const bool is_limited = property.basis == check::Basis::Exact && !result.limits_reached.empty() &&
                            property.kind != core::PropertyKind::Invariant;
    if (!property.undecided.empty()) {
      gaps.emplace(property.name, "it is undecided for " + kube::describe(property.undecided));
    } else if (is_limited) {
      gaps.emplace(property.name, "a scope limit may leave it open for other objects");
    } else if (property.name == gate::kUpdateIsAccepted) {
      gaps.emplace(property.name, "what follows a refused update was not searched");
    }
  }
  return gaps;
}

}  // namespace kr::review
