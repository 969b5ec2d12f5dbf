// What users did to the manifests' workloads and budgets, as events of the library.
#pragma once

#include "kube/history/script.hpp"
#include "kube/scenario/recipe.hpp"

namespace kr::kube::history {

// In the order of the cluster's first events.
struct UserEdit {
  const WatchEvent* at;  // Null for a deletion that only frees a name: `outside` does the deleting.
  std::string what;
  Event event;
};

// Whether the real object is the one that the manifests call so.
bool is_made_from(const WatchEvent& event, const Origin& written);

// Gives the recipe these events in place of its own. A bare Pod or a budget leaves the manifests, and is created by
// one.
std::vector<UserEdit> take_edits(const History& history, Recipe& recipe);

void observe_edits(const std::vector<UserEdit>& edits, const Cluster& cluster, const History& history, Script& script);

}  // namespace kr::kube::history
