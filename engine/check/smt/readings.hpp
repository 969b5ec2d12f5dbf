// What Z3 makes of expressions in the states of a run. A long run has few distinct states, so it remembers.
#pragma once

#include <map>
#include <unordered_map>

#include "check/smt/encoding.hpp"

namespace kr::smt {

class Readings {
 public:
  Readings(Encoding& encoding, const core::Run& run) : encoding_(encoding) {
    for (const core::State& state : run.states) {
      auto entry = distinct_.find(state);
      if (entry == distinct_.end()) entry = distinct_.emplace(state, Known{encoding.valuation(state, {})}).first;
      in_order_.push_back(&entry->second);
    }
  }

  core::Int at(size_t state, core::Expr expr) {
    Known& known = *in_order_[state];
    const auto [entry, fresh] = known.values.try_emplace(expr);
    if (fresh) entry->second = encoding_.value(known.valuation, expr);
    return entry->second;
  }

 private:
  struct Known {
    z3::model valuation;
    std::unordered_map<core::Expr, core::Int> values{};
  };

  Encoding& encoding_;
  std::map<core::State, Known> distinct_;
  std::vector<Known*> in_order_;
};

}  // namespace kr::smt
