// The changes that an operator would try first. They are chosen by what an object has: only a check says if one helps.
#pragma once

#include "kube/remedies/bearing.hpp"

namespace kr::kube {

struct Candidate {
  std::string description;
  Patch patch;
  std::vector<Spot> because{};  // The fields of other objects that it gets around.
  // Of the candidates with the same goal, the milder come first, and once one works the rest are not wanted.
  std::string goal{};
  Topics topics = 0;
  bool keeps_trigger_away = false;  // That is its purpose, so a property may then hold vacuously.
};

// The likeliest first. Each changes every version of an object that it applies to. They point into the inventory.
std::vector<Candidate> candidates_for(const Inventory& inventory, const Origin& blamed);

}  // namespace kr::kube
