// The states that the search has met, each with the number of observations behind it, and which to expand next.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/layout.hpp"

namespace kr::conform {

class Frontier {
 public:
  using Id = std::uint32_t;
  static constexpr int kStart = -1;  // The parent is then the number of an initial state.
  static constexpr int kNoStep = -2;
  // An observation is worth this much cost. So a run that gets stuck is given up, little by little, for other ways
  // through the observations before it.
  static constexpr std::uint32_t kWorth = 12;

  struct Node {
    Id parent;
    int action;  // Or one of those two.
    std::uint32_t position;
    std::uint32_t cost;
  };

  explicit Frontier(size_t words) : words_(words), seen_(0, Key{this}, Key{this}) {}
  Frontier(const Frontier&) = delete;
  Frontier& operator=(const Frontier&) = delete;

  // If the state has been met at that position, this only keeps the cheaper way there.
  void add(const core::Word* state, const Node& node);
  // The most promising, all at one position. Empty once every state has been taken.
  std::vector<Id> take(size_t most);

  [[nodiscard]] size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] std::span<const core::Word> state(Id id) const { return {&states_[id * words_], words_}; }
  [[nodiscard]] core::Run run_to(Id id) const;

 private:
  struct Key {
    const Frontier* owner;
    size_t operator()(Id id) const;
    bool operator()(Id a, Id b) const;
  };

  size_t words_;
  std::vector<core::Word> states_;
  std::deque<Node> nodes_;
  std::vector<bool> taken_;
  std::unordered_set<Id, Key, Key> seen_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::deque<Id>> waiting_;
};

}  // namespace kr::conform
