// What the rest of the cluster can do to one family of workloads. models/slices has the mirror of each part.
#pragma once

#include "driver/placement/question.hpp"

namespace kr::slices {

// Whether the other pods can leave one of a family's without a node.
enum class Shortage : std::uint8_t { Absent, Brief, Lasting };

struct Exposure {
  bool nodes_go = false;
  bool to_drains = false;
  bool to_descheduler = false;
  bool heeds_budgets = false;
  bool takes_one_pod = false;
  bool may_be_forced = false;
  bool is_sure_to_force = false;
  bool may_leave_no_node = false;
  bool is_endless = false;

  [[nodiscard]] bool to_evictions() const { return to_drains || to_descheduler; }
};

struct Surroundings {
  Shortage shortage = Shortage::Absent;
  Exposure exposure{};
  std::shared_ptr<const placement::Turnover> turnover = std::make_shared<const placement::Turnover>();

  [[nodiscard]] Surroundings with(Shortage other) const { return {other, exposure, turnover}; }
};

}  // namespace kr::slices
