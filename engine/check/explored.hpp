// The states of a search that is over, kept so that later questions about the same model need no search of their own.
#pragma once

#include <memory>

#include "check/result.hpp"
#include "search/space.hpp"

namespace kr::check {

// Its levels are whole, and hold no error and no state in which time stops. They are all the levels if the stats say
// that it was exhaustive. The space still refers to the budget that it was searched under.
struct Explored {
  std::unique_ptr<search::Problem> problem;
  std::unique_ptr<search::Backends> backends;
  std::unique_ptr<search::Space> space;
  std::vector<bool> tracked;  // The families whose clocks it followed.
  Stats stats;
  std::vector<std::string> limits_reached;
  bool time_was_stopped = false;  // By a cut step whose clock it followed.
};

// For a `reachable` of which a whole search has found no witness, `limited` if that met a scope limit.
void mark_unreached(bool limited, PropertyResult& result);

// For any other property against which nothing was found, by a search in which a cut step stopped time.
void mark_time_stopped(PropertyResult& result);

// As check(). Sets `kept` unless it is cut short or the model goes wrong.
Result check_and_keep(const core::Model& model, const Options& options, Budget& budget, std::optional<Explored>& kept);

}  // namespace kr::check
