// Rules goals out by a search of fewer orders, and without clocks. Its runs are not the shortest, so a goal that it
// does meet is left to the ordinary search, which can now stop once it has found those.
#pragma once

#include <memory>

#include "search/space.hpp"

namespace kr::check {

class Shortcut {
 public:
  // Null if the model has no order to leave out, or one in which time may stop.
  static std::unique_ptr<Shortcut> for_problem(const search::Problem& whole, const search::Options& options,
                                               Budget& budget);
  Shortcut(core::Model reduced, std::vector<core::Goal> goals, const search::Options& options, Budget& budget);

  // Those of `goals` that no run meets. It gives up, with nothing, as soon as it meets one that `spoils` it.
  std::optional<std::vector<size_t>> rule_out(std::vector<size_t> goals, const std::function<bool(size_t)>& spoils);

  [[nodiscard]] search::Space& space() { return space_; }
  [[nodiscard]] const search::Backends& backends() const { return backends_; }

 private:
  search::Problem problem_;
  search::Backends backends_;
  search::Space space_;
};

}  // namespace kr::check
