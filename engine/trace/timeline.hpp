// A run in words. It stands alone: showing it needs no model.
#pragma once

#include <string>
#include <vector>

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
};

struct Timeline {
  std::vector<Change> start;  // What sets this initial state apart, if the model has several.
  std::vector<Step> steps;
  std::string outcome;
  std::vector<Origin> objects;
};

}  // namespace kr::trace
