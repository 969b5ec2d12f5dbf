#include "kube/remedies/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube {
namespace {

// Whose manifest a treatment changes: the blamed workload's, that of a budget over it, or also a neighbour's.
enum class Whose : std::uint8_t { Own, Budgets, Neighbours };

struct Treatment {
  usual::Candidates (*make)(const usual::Patient&);
  Topics topics;
  Whose whose = Whose::Own;
};

// What gives up least comes first.
constexpr std::array kTreatments{
    Treatment{usual::drop_overlapping_budget, topic::kDrain, Whose::Budgets},
    Treatment{usual::loosen_budget, topic::kDrain, Whose::Budgets},
    Treatment{usual::evict_unhealthy_pods, topic::kDrain, Whose::Budgets},
    Treatment{usual::one_more_replica, topic::kBudgets},
    Treatment{usual::tolerate_taints, topic::kPlacement},
    Treatment{usual::tolerate_for_good, topic::kPlacement},
    Treatment{usual::unpin, topic::kPlacement | topic::kRemoval},
    Treatment{usual::narrow_tolerations, topic::kDrain | topic::kRemoval},
    Treatment{usual::make_room_for_rollout, topic::kRollout},
    Treatment{usual::start_pods_together, topic::kRollout},
    Treatment{usual::drop_node_selector, topic::kPlacement},
    Treatment{usual::drop_node_affinity, topic::kPlacement},
    Treatment{usual::prefer_pod_terms, topic::kPlacement},
    Treatment{usual::soften_spread, topic::kPlacement},
    Treatment{usual::drop_host_ports, topic::kPlacement},
    Treatment{usual::lower_requests, topic::kPlacement},
    Treatment{usual::prefer_pod_terms, topic::kPlacement, Whose::Neighbours},
    Treatment{usual::fewer_replicas, topic::kReplicas},
    Treatment{usual::count_ignored_failures, topic::kJob},
    Treatment{usual::wait_for_failed_pods, topic::kJob},
    Treatment{usual::add_job_deadline, topic::kJob},
    Treatment{usual::replace_stuck_jobs, topic::kCronJob},
    Treatment{usual::change_starting_deadline, topic::kCronJob},
    Treatment{usual::keep_from_autoscaler, topic::kRemoval},
};

std::vector<Origin> patients_of(const Inventory& inventory, const Origin& blamed, Whose whose) {
  const bool is_budget = blamed.kind == "PodDisruptionBudget";
  std::vector<Origin> workloads = is_budget ? inventory.workloads_under(blamed) : std::vector{blamed};
  if (!is_budget && inventory.workloads(blamed).empty()) return {};
  if (whose == Whose::Own) return workloads;
  std::vector<Origin> others;
  for (const Origin& workload : workloads) {
    for (const Origin& other :
         whose == Whose::Budgets ? inventory.budgets_over(workload) : inventory.neighbours(workload)) {
      if (std::ranges::find(others, other) == others.end()) others.push_back(other);
    }
  }
  return others;
}

std::vector<Candidate> prescribe(const Treatment& treatment, const Inventory& inventory, const Origin& object) {
  std::vector<Candidate> merged;
  for (const Spot& version : inventory.versions(object)) {
    const Spot pod = pod_template_in(version);
    if (!pod && treatment.whose != Whose::Budgets) continue;
    for (Candidate& candidate :
         treatment.make({inventory, version, pod["spec"], pod ? inventory.pod(pod) : PodTemplate{}})) {
      if (candidate.patch.empty()) continue;
      const auto same = std::ranges::find(merged, candidate.description, &Candidate::description);
      if (same == merged.end()) {
        merged.push_back(std::move(candidate));
      } else {
        std::ranges::move(candidate.patch, std::back_inserter(same->patch));
      }
    }
  }
  return merged;
}

}  // namespace

std::vector<Candidate> candidates_for(const Inventory& inventory, const Origin& blamed) {
  std::vector<Candidate> all;
  for (const Treatment& treatment : kTreatments) {
    for (const Origin& object : patients_of(inventory, blamed, treatment.whose)) {
      const size_t first = all.size();
      for (Candidate& candidate : prescribe(treatment, inventory, object)) {
        candidate.topics = treatment.topics;
        candidate.goal =
            candidate.goal.empty() ? std::to_string(all.size()) : fmt::format("{} {}", first, candidate.goal);
        all.push_back(std::move(candidate));
      }
    }
  }
  return all;
}

}  // namespace kr::kube
