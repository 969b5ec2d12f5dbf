// Every state that a closed model can reach, each with a zone, as the search finds them. No proof trusts it.
#pragma once

#include <memory>
#include <variant>

#include "check/refiner.hpp"
#include "proof/reach/reach.hpp"
#include "search/space.hpp"

namespace kr::reach {

// It is closed under delays and steps, and meets no goal.
struct Listing {
  core::Layout layout;
  std::vector<bool> tracked;  // The families of actions whose clocks are in the zones.
  std::vector<search::Zone> zones{};
  std::vector<core::Word> states{};      // Packed, one for each row.
  std::vector<std::uint32_t> zone_of{};  // For each row.

  [[nodiscard]] size_t rows() const { return zone_of.size(); }
  [[nodiscard]] core::Int value(size_t row, int slot) const {
    return layout.fields[slot].get(&states[row * layout.words]);
  }
};

class Lister {
 public:
  enum class Clocks { AsNeeded, All };
  // Nothing yet, or the states, or a shortest run to a goal.
  using Outcome = std::variant<std::monostate, Listing, Answer>;

  Lister(const search::Problem& problem, Clocks clocks, std::uint64_t most_states, int threads, Budget& budget);

  // By one level. Throws Stopped once there are too many states, and is then of no more use.
  Outcome advance();
  // A measure of the work so far, and of what a proof from these states would take.
  [[nodiscard]] std::uint64_t weight() const {
    return space_ ? space_->states() * (1 + space_->clocks().tracked().size()) : 0;
  }

 private:
  // If a goal is met in the last level. The run may have no timestamps.
  std::optional<Answer> nearest_goal();
  [[nodiscard]] Listing listing() const;

  const search::Problem& problem_;
  search::Options options_;
  Budget budget_;
  search::Backends backends_;
  smt::Solver solver_;
  check::Refiner refiner_;
  std::unique_ptr<search::Space> space_;
};

}  // namespace kr::reach
