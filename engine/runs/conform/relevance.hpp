// Which hidden steps are likely to lead to an observation. This orders the search, and never rules anything out.
#pragma once

#include <map>

#include "core/layout.hpp"
#include "runs/conform/problem.hpp"

namespace kr::conform {

class Relevance {
 public:
  Relevance(const Problem& problem, const core::Layout& layout);

  // The bits of a state that are read by the actions that could bring the stage about, or by those that enable them.
  const std::vector<core::Word>& mask(const Stage& stage);

 private:
  const Problem& problem_;
  const core::Layout& layout_;
  std::vector<std::vector<int>> reads_;    // By action.
  std::vector<std::vector<int>> writers_;  // By slot.
  std::vector<bool> is_followed_;          // By slot.
  std::map<std::vector<size_t>, std::vector<core::Word>> masks_;
};

}  // namespace kr::conform
