// Bounds on how far one clock is ahead of another, held against a listing's zones.
#pragma once

#include <vector>

#include "search/zone.hpp"

namespace kr::reach {

// A clock is known by its action, or is search::Zone::kZero.
struct Lead {
  int ahead = search::Zone::kZero;
  int behind = search::Zone::kZero;
  Millis most = 0;
};

// For each zone, whether it has readings that keep to all the leads.
std::vector<bool> zones_within(const std::vector<search::Zone>& zones, const std::vector<Lead>& leads);

// Drops and loosens the leads, as far as still keeps these zones out. False if they do not do so to begin with.
bool loosen(std::vector<Lead>& leads, const std::vector<const search::Zone*>& zones);

}  // namespace kr::reach
