// A state as tables: the variables, and each cache beside its source.
#pragma once

#include "runs/explore/survey.hpp"

namespace kr::explore {

// The first row of each is its headings. Only the variables whose names begin with `prefix`, and of a row that has very
// many cells, only the first.
std::vector<Rows> variable_tables(const evaluate::Stepper& stepper, std::string_view prefix);

// Each process that is running, and the steps at which it waits.
Rows process_table(evaluate::Stepper& stepper);

struct Cache {
  std::string name;     // "kubelet[node-a].pod_cache"
  walk::Instance sync;  // The action that brings it up to date.
  Rows stale;           // Each cell that differs from its source, with both values.
};

// Less those whose source never changes.
std::vector<Cache> caches_in(evaluate::Stepper& stepper);
// All of it, with the source's value beside any cell that is stale.
std::vector<Rows> cache_tables(const evaluate::Stepper& stepper, const Cache& cache);

}  // namespace kr::explore
