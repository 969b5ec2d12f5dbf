#include "kube/history/seating.hpp"

#include <algorithm>
#include <set>

namespace kr::kube::history {
namespace {

size_t most_at_once(const std::vector<Stay>& stays) {
  std::multiset<size_t> ends;
  size_t most = 0;
  for (const Stay& stay : stays) {
    ends.erase(ends.begin(), ends.lower_bound(stay.from));
    ends.insert(stay.to);
    most = std::max(most, ends.size());
  }
  return most;
}

}  // namespace

Seating seat(const std::vector<Stay>& stays, size_t spare) {
  Seating seating{.count = std::min(stays.size(), most_at_once(stays) + spare)};
  std::vector<size_t> free_from;
  for (const Stay& stay : stays) {
    if (free_from.size() < seating.count) {
      seating.seats.push_back(free_from.size());
      free_from.push_back(stay.to);
      continue;
    }
    const auto longest_free = std::ranges::min_element(free_from);
    seating.seats.push_back(longest_free - free_from.begin());
    seating.first_reuse = std::min(seating.first_reuse, stay.from);
    *longest_free = stay.to;
  }
  return seating;
}

}  // namespace kr::kube::history
