// What Z3 makes of expressions in the states of a run. A long run may have few distinct states, so it remembers.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "check/smt/encoding.hpp"

namespace kr::smt {

// Z3 takes far more memory for a state than the run does, so it is given one at a time. Ask state by state.
class Readings {
 public:
  Readings(Encoding& encoding, const core::Run& run) : encoding_(encoding), run_(run) {
    const auto precedes = [](const core::State* a, const core::State* b) { return *a < *b; };
    std::map<const core::State*, size_t, decltype(precedes)> distinct;
    for (const core::State& state : run.states)
      numbers_.push_back(distinct.try_emplace(&state, distinct.size()).first->second);
    known_.resize(distinct.size());
  }

  core::Int at(size_t state, core::Expr expr) {
    const size_t number = numbers_[state];
    if (const auto found = known_[number].find(expr); found != known_[number].end()) return found->second;
    if (!valuation_ || valued_ != number) valuation_ = encoding_.valuation(run_.states[state], {});
    valued_ = number;
    return known_[number][expr] = encoding_.value(*valuation_, expr);
  }

 private:
  Encoding& encoding_;
  const core::Run& run_;
  std::vector<size_t> numbers_;  // Equal states have the same.
  std::vector<std::unordered_map<core::Expr, core::Int>> known_;
  std::optional<z3::model> valuation_;
  size_t valued_ = 0;
};

}  // namespace kr::smt
