// A state as tables: the variables, and each cache beside its source.
#pragma once

#include "runs/explore/survey.hpp"

namespace kr::explore {

// The first row of each is its headings. Only the variables whose names begin with `prefix`.
std::vector<Rows> variable_tables(const core::Model& model, const core::State& state, std::string_view prefix);

// Each process that is running, and the steps at which it waits.
Rows process_table(const core::Model& model, const core::State& state);

struct Cache {
  std::string name;          // "kubelet[node-a].pod_cache"
  int sync;                  // The action that brings it up to date.
  Rows stale;                // Each cell that differs from its source, with both values.
  std::vector<Rows> tables;  // All of it, with the source's value beside any that is stale.
};

// Less those whose source never changes.
std::vector<Cache> caches_in(const core::Model& model, const core::State& state);

}  // namespace kr::explore
