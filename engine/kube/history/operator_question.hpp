// From an operator's model and a history of its objects to the observations that a run has to match.
#pragma once

#include "kube/history/question.hpp"

namespace kr::kube::history {

// For a recipe that has operators. Throws InputError.
Question pose_for_operators(Recipe recipe, const History& history);

}  // namespace kr::kube::history
