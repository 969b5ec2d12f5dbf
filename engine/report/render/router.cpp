#include "report/render/router.hpp"

#include <algorithm>
#include <climits>
#include <set>

namespace kr::drawing {
namespace {

constexpr int kChannel = 7;  // From one arrow to the next beside it.
constexpr int kRoom = 16;    // For a bend and a tip beside a card.

// Negative if `x` passes through the card.
int clearance(const Box& card, int x) { return std::max(card.left - x, x - card.right()); }

}  // namespace

std::vector<Point> Router::route(size_t from, size_t to) {
  const Box& source = cards_[from];
  const Box& target = cards_[to];
  std::set<std::pair<int, int>> between;
  for (size_t card = from + 1; card < to; ++card) between.emplace(cards_[card].left, cards_[card].right());

  const auto is_open = [&](int x) {
    const auto is_near_edge = [&](const Box& card) { return std::abs(clearance(card, x)) < kRoom; };
    const auto blocks = [&](const auto& card) { return x > card.first - kChannel && x < card.second + kChannel; };
    return !is_near_edge(source) && !is_near_edge(target) && std::ranges::none_of(between, blocks);
  };
  // An arrow should leave by a side, and come down just beside the lane of its target.
  const auto cost = [&](int x) {
    const int beside_lane = std::abs(x - target.centre().x);
    const bool leaves_below = clearance(source, x) < 0;
    const bool is_cramped = leaves_below && clearance(target, x) < 0 && target.top - source.bottom() < 2 * kRoom;
    const auto taken = taken_to_.find(x);
    return 2 * std::max(0, clearance(source, x)) + 3 * std::max(0, clearance(target, x)) + beside_lane / 4 +
           (beside_lane < kRoom ? 100 : 0) + (leaves_below ? 60 : 0) + (is_cramped ? 1000 : 0) +
           (taken != taken_to_.end() && taken->second > source.top ? 2000 : 0);
  };
  std::pair best{INT_MAX, left_};
  for (int x = left_; x <= right_; x += kChannel) {
    if (is_open(x)) best = std::min(best, {cost(x), x});
  }
  const int x = best.second;

  // Arrows leave below the middle of a side and arrive above it, so that the two never meet.
  const auto end_at = [&](const Box& card, int edge, int level) -> std::vector<Point> {
    if (clearance(card, x) < 0) return {{x, edge}};
    return {{x < card.left ? card.left : card.right(), level}, {x, level}};
  };
  std::vector<Point> points = end_at(source, source.bottom(), source.centre().y + kChannel);
  const std::vector<Point> arrival = end_at(target, target.top, target.centre().y - kChannel);
  points.insert(points.end(), arrival.rbegin(), arrival.rend());
  taken_to_[x] = points.back().y;
  return points;
}

}  // namespace kr::drawing
