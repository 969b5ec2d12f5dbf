// One case of a liveness property or a rate, laid out for the search.
#pragma once

#include "search/problem.hpp"

namespace kr::temporal {

struct Question {
  enum Bit { kAwaited, kPremise, kAssuming, kFirstStep };

  // The goals are over the problem's model. The steps of `marked` are those that a rate counts, or across which an
  // `eventually always` is false. Adds a probe to the problem.
  Question(search::Problem& problem, core::Claim asked, const core::Goal& awaited, const core::Goal& premise,
           const core::Goal& assuming, const core::Goal& marked)
      : claim(asked), always_triggered(premise.state == core::kTrue) {
    core::Probe conditions{awaited.state, premise.state, assuming.state};
    for (const auto& [action, when] : marked.steps) {
      marked_actions.push_back(action);
      conditions.push_back(when);
    }
    probe = problem.add_probe(std::move(conditions));
  }

  core::Claim claim;
  bool always_triggered;
  size_t probe = 0;
  std::vector<int> marked_actions;  // In step with the probe's bits from kFirstStep.
};

}  // namespace kr::temporal
