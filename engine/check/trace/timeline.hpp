// A run in words. It stands alone: showing it needs no model.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/advice.hpp"
#include "base/data.hpp"
#include "base/units.hpp"

namespace kr::trace {

struct Change {
  std::string variable;
  std::string value;
};

struct Step {
  std::string actor;   // "kubelet[node-a]"
  std::string action;  // "bind"; for the start of a process, or a watch, its name
  std::string id;      // "scheduler.schedule[etl-0].bind": the one instance that was taken
  Millis time = 0;
  std::string text;
  std::string stale;  // Set if the actor would have done otherwise with a fresh cache.
  std::vector<Change> changes;
  int count = 0;  // From 1, for the steps that a rate counts.
  // Earlier steps, from 0: those that a stale view has missed, and those that this step of a cache catches up with.
  std::vector<size_t> lacks{};
  std::vector<size_t> delivers{};
  bool background = false;      // It has to do only with other objects than those that the run is about.
  std::vector<size_t> needs{};  // The earlier steps that it depends on, if the timeline has `grounds`.
  bool unforced = false;        // No fairness makes it happen, as with a fault.
};

struct Source;

struct Timeline {
  std::vector<Change> start;  // What sets this initial state apart, if the model has several.
  std::vector<Change> state;  // The first value of each variable that some step changes.
  std::vector<Step> steps;
  std::string outcome;
  std::vector<Origin> objects;  // The one that is blamed, if any, and then those that have to do with it.
  Advice advice{};
  bool waived = false;
  // Of a review: the check that it comes from, and when it happens, as in "when a node is drained".
  std::shared_ptr<const Source> source{};
  std::string occasion{};
  bool shortest = true;  // False if a shorter run to the same end may exist.

  // The steps from here on repeat for ever. If there are none, the run ends at rest.
  std::optional<size_t> loop_start;
  Millis round_time = 0;                   // The least that a round takes.
  std::optional<size_t> waiting_from;      // How many steps had been taken when the wait that is too long began.
  std::optional<std::int64_t> worst_case;  // What this run comes to, for a rate or a deadline.
  // The steps that the outcome depends on at first hand. Unset if dependence was not worked out.
  std::optional<std::vector<size_t>> grounds{};
};

}  // namespace kr::trace
