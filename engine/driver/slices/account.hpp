// How the verdicts on a cluster were reached, in a user's words.
#pragma once

#include "driver/slices/slice.hpp"

namespace kr::slices {

struct Account {
  void add(const std::vector<Origin>& family, bool is_counted, Shortage shortage);
  [[nodiscard]] std::vector<std::string> tell() const;

  size_t workloads = 0;
  size_t nodes = 0;
  size_t questions = 0;  // Of placement.
  bool has_obstacle = false;
  std::vector<std::string> on_removals{};
  size_t judged = 0;
  std::vector<Origin> counted{};
  std::vector<Origin> delayed{};
  std::vector<Origin> crowded_out{};
};

}  // namespace kr::slices
