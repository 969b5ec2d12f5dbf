// From the answers of a review to one result, with advice where it is wanted.
#pragma once

#include "driver/advisor.hpp"
#include "driver/gate/findings.hpp"
#include "driver/review/reviewer.hpp"

namespace kr::review {

// It has one entry for each question and property, and another where that is only advice. The notes are `subject`'s.
check::Result merged(const Answers& answers, const kube::Subject& subject);

// Names the fields behind each violation. Of those that matter, the one that tells its cause gets a checked remedy too.
// `limits` gives what is left at any moment, or nothing if there are to be no trials.
void advise(Answers& answers, Workshop& workshop, const std::function<bool(const gate::Finding&)>& matters,
            const std::function<std::optional<Budget::Limits>()>& limits);

struct NodeVerdict {
  std::string node;
  check::Verdict verdict{};
  std::vector<Origin> workloads{};  // That block its drain, or else that it is undecided for.
  std::string why{};
};

// For a dump, whether each node can be drained. What fails with the cluster left as it is, is no node's fault.
std::vector<NodeVerdict> verdicts_on_nodes(Reviewer& reviewer, Answers& answers, Budget& budget);

// The violated properties that may have other offenders.
gate::Gaps gaps_in(const check::Result& result);

}  // namespace kr::review
