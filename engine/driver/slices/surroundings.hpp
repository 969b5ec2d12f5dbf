// What the rest of the cluster can do to one family of workloads. models/slices has the mirror of each part.
#pragma once

#include <map>
#include <set>

#include "driver/placement/question.hpp"
#include "kube/objects/survey.hpp"

namespace kr::slices {

// Whether the other pods can leave one of a family's without a node, or without something else that it needs.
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

struct Reliance {
  Shortage refusals = Shortage::Absent;
  Shortage unmet_needs = Shortage::Absent;
  // For each quota of the whole that the slice follows: the most that the others can keep of it for good.
  std::map<size_t, std::int64_t> others_shares{};
  std::vector<size_t> relied_on{};  // Workloads of the whole.
  // Services that another family keeps a Ready pod behind, from when events may happen.
  std::set<kube::Identity> served_elsewhere{};

  bool operator==(const Reliance&) const = default;
};

struct Surroundings {
  Shortage shortage = Shortage::Absent;
  Exposure exposure{};
  std::shared_ptr<const placement::Turnover> turnover = std::make_shared<const placement::Turnover>();
  Reliance reliance{};

  // The family would do just the same if it were alone.
  [[nodiscard]] bool are_calm() const {
    return shortage == Shortage::Absent && !exposure.nodes_go && !exposure.to_evictions() && reliance == Reliance{};
  }
  [[nodiscard]] Surroundings with(Shortage other) const { return {other, exposure, turnover, reliance}; }
};

}  // namespace kr::slices
