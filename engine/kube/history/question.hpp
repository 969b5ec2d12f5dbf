// From manifests and a history to a model's inputs, and the observations that a run of it has to match.
#pragma once

#include "base/observations.hpp"
#include "kube/history/stream.hpp"
#include "kube/scenario/recipe.hpp"

namespace kr::kube::history {

struct Question {
  Subject subject;  // With one part, and models/history.kr among its models.
  Observations observations;
  size_t events_followed = 0;
  // How many observations come before any slot is used a second time. A later one might need more spare slots.
  size_t without_reuse = 0;
};

// `spare` is the number of slots that each workload gets beyond what it needs at once. Throws InputError.
Question pose(Recipe recipe, const History& history, size_t spare);

}  // namespace kr::kube::history
