#include "search/zone.hpp"

#include <boost/container_hash/hash.hpp>

namespace kr::search {
namespace {

Millis sum(Millis a, Millis b) { return a >= kUnbounded || b >= kUnbounded ? kUnbounded : a + b; }

}  // namespace

size_t hash_value(const Zone& zone) { return boost::hash_value(std::tie(zone.clocks_, zone.bounds_)); }

core::Range Zone::reading(int clock) const { return {-bound(0, index(clock)), bound(index(clock), 0)}; }

bool Zone::includes(const Zone& other) const {
  return clocks_ == other.clocks_ && std::ranges::equal(bounds_, other.bounds_, std::greater_equal());
}

void Zone::tighten_through(size_t via) {
  for (size_t i = 0; i < size(); ++i) {
    for (size_t j = 0; j < size(); ++j) bound(i, j) = std::min(bound(i, j), sum(bound(i, via), bound(via, j)));
  }
}

bool Zone::constrain(size_t i, size_t j, Millis most) {
  if (sum(bound(j, i), most) < 0) return false;
  if (most < bound(i, j)) {
    bound(i, j) = most;
    tighten_through(i);
    tighten_through(j);
  }
  return true;
}

Zone Zone::inherited_by(std::vector<Heir> heirs) const {
  std::ranges::sort(heirs, {}, &Heir::clock);
  Zone next;
  std::vector<size_t> sources{0};
  for (const Heir& heir : heirs) {
    next.clocks_.push_back(heir.clock);
    sources.push_back(heir.source ? index(*heir.source) : 0);
  }
  next.bounds_.clear();
  for (const size_t i : sources) {
    for (const size_t j : sources) next.bounds_.push_back(bound(i, j));
  }
  return next;
}

void Zone::let_time_pass() {
  for (size_t i = 1; i < size(); ++i) bound(i, 0) = kUnbounded;
}

void Zone::extrapolate(const std::vector<Ceilings>& ceilings) {
  const Zone before = *this;
  const auto ceiling = [&](size_t i) { return ceilings[clocks_[i - 1]]; };
  for (size_t i = 0; i < size(); ++i) {
    for (size_t j = 0; j < size(); ++j) {
      if (i == j) continue;
      if (i > 0 && std::max(before.bound(i, j), -before.bound(0, i)) > ceiling(i).after) {
        bound(i, j) = kUnbounded;
      } else if (j > 0 && -before.bound(0, j) > ceiling(j).within) {
        bound(i, j) = i > 0 ? kUnbounded : -ceiling(j).within - 1;
      }
    }
  }
  for (size_t via = 0; via < size(); ++via) tighten_through(via);
}

}  // namespace kr::search
