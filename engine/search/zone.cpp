#include "search/zone.hpp"

#include <boost/container_hash/hash.hpp>

namespace kr::search {
namespace {

Millis sum(Millis a, Millis b) { return a >= kUnbounded || b >= kUnbounded ? kUnbounded : a + b; }

}  // namespace

size_t hash_value(const Zone& zone) { return boost::hash_value(std::tie(zone.clocks_, zone.bounds_)); }

void Zone::write(std::vector<std::uint64_t>& words) const {
  words.push_back(clocks_.size());
  words.insert(words.end(), clocks_.begin(), clocks_.end());
  words.insert(words.end(), bounds_.begin(), bounds_.end());
}

Zone Zone::read(const std::vector<std::uint64_t>& words, size_t& at) {
  Zone zone;
  for (size_t left = words.at(at++); left > 0; --left) zone.clocks_.push_back(static_cast<int>(words.at(at++)));
  zone.bounds_.resize(zone.size() * zone.size());
  for (Millis& bound : zone.bounds_) bound = static_cast<Millis>(words.at(at++));
  return zone;
}

core::Range Zone::reading(int clock) const { return {-bound(0, index(clock)), bound(index(clock), 0)}; }

Millis Zone::lead(int ahead, int behind) const {
  if (ahead == behind) return 0;
  if (ahead != kZero && !has(ahead)) return kUnbounded;
  return bound(has(ahead) ? index(ahead) : 0, has(behind) ? index(behind) : 0);
}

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
