// The changes that an operator would try first. They are chosen by what an object has: only a check says if one helps.
#pragma once

#include "kube/remedies/bearing.hpp"

namespace kr::kube {

struct Candidate {
  std::string description;
  Patch patch;                  // Empty for a diagnosis that has no usual remedy.
  std::vector<Spot> because{};  // The fields that it gets around.
  // Of the candidates with the same goal, the milder come first, and once one works the rest are not wanted.
  std::string goal{};
  Topics topics = 0;
  bool keeps_trigger_away = false;  // That is its purpose, so a property may then hold vacuously, or not apply.
  // Properties that it could buy its success with. They must hold too, even if they are not selected.
  std::vector<std::string> safeguards{};
  // It answers a trouble that the manifests show, of which `because` has the fields. The others are shots in the dark.
  bool is_a_diagnosis = false;
};

// The likeliest first. Each changes every version of an object that it applies to. They point into the inventory.
// `routing_lag` is how long proxies can go on sending to a pod that is deleted.
std::vector<Candidate> candidates_for(const Inventory& inventory, const Origin& blamed, Topics topics,
                                      Millis routing_lag);

// For a `reachable` that no run gets to, which blames no object.
std::vector<Candidate> candidates_to_reach(const Inventory& inventory, const std::string& property);

}  // namespace kr::kube
