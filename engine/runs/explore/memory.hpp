// Decides properties, from the states of earlier searches where those suffice.
//
// A search has left out the slots and actions that its goals did not need, has taken twins for one another, has
// followed only some clocks, and may have ended early. Each of these is weighed against the new property, and any doubt
// means a new search.
#pragma once

#include <list>

#include "check/explored.hpp"

namespace kr::explore {

struct Answer {
  check::Result result;
  bool recalled = false;
  std::string why_searched{};  // Why the states that were kept did not suffice, if there were any.
};

// For the models of one design. What it keeps refers to the budget, so every call must pass one at the same address.
class Memory {
 public:
  explicit Memory(check::Options options) : options_(std::move(options)) {}

  // As check::check, for these properties or else the defaults.
  Answer decide(const core::Model& model, const std::vector<std::string>& properties, Budget& budget);

 private:
  void keep(check::Explored explored);

  check::Options options_;
  std::list<check::Explored> kept_;  // The likeliest to be of use first.
};

}  // namespace kr::explore
