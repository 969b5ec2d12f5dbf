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
  bool diagnoses = false;
};

constexpr Treatment diagnosis(usual::Candidates (*make)(const usual::Patient&), Topics topics) {
  return {make, topics, Whose::Own, true};
}

// Diagnoses come first, and then what gives up least.
constexpr std::array kTreatments{
    diagnosis(usual::meet_security_level, topic::kStart),
    diagnosis(usual::fit_limit_ranges, topic::kStart),
    diagnosis(usual::state_amounts, topic::kStart),
    diagnosis(usual::supply_referents, topic::kStart | topic::kVolumes),
    diagnosis(usual::raise_quotas, topic::kStart),
    diagnosis(usual::get_past_webhooks, topic::kStart),
    diagnosis(usual::run_needs_first, topic::kStart),
    diagnosis(usual::outlast_slow_start, topic::kStart),
    diagnosis(usual::probe_known_ports, topic::kStart),
    diagnosis(usual::make_sidecar, topic::kStart),
    diagnosis(usual::gather_quorum, topic::kStart),
    diagnosis(usual::hand_over_lock, topic::kStart),
    diagnosis(usual::hand_over_volumes, topic::kVolumes),
    diagnosis(usual::bind_after_scheduling, topic::kVolumes),
    diagnosis(usual::add_nodes_near_volumes, topic::kVolumes),
    diagnosis(usual::extend_progress_deadline, topic::kProgress),
    diagnosis(usual::delay_sigterm, topic::kRouting),
    diagnosis(usual::keep_an_endpoint, topic::kEndpoints),
    diagnosis(usual::spread_each_revision, topic::kSkew),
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

// Each version, container or claim may ask for the same change to some other object.
void merge(Candidate from, Candidate& into) {
  for (Edit& edit : from.patch) {
    const auto is_it = [&](const Edit& other) { return other.spot == edit.spot && !other.new_object; };
    const auto adds_it = [&](const Edit& other) {
      return other.new_object && is_same_name(*other.new_object, *edit.new_object);
    };
    if (edit.new_object ? std::ranges::none_of(into.patch, adds_it) : std::ranges::none_of(into.patch, is_it))
      into.patch.push_back(std::move(edit));
  }
  std::ranges::move(from.because, std::back_inserter(into.because));
}

std::vector<Candidate> prescribe(const Treatment& treatment, const Inventory& inventory, const Origin& object,
                                 Millis routing_lag) {
  std::vector<Candidate> merged;
  for (const Spot& version : inventory.versions(object)) {
    const Spot pod = pod_template_in(version);
    if (!pod && treatment.whose != Whose::Budgets) continue;
    for (Candidate& candidate :
         treatment.make({inventory, version, pod["spec"], pod ? inventory.pod(pod) : PodTemplate{}, routing_lag})) {
      if (candidate.patch.empty() && (!treatment.diagnoses || candidate.because.empty())) continue;
      auto same = std::ranges::find(merged, candidate.description, &Candidate::description);
      if (same == merged.end()) {
        same = merged.insert(same, candidate);
        same->patch.clear();
        same->because.clear();
      }
      merge(std::move(candidate), *same);
    }
  }
  return merged;
}

bool are_alike(const Candidate& a, const Candidate& b) {
  return !a.patch.empty() && a.description == b.description &&
         std::ranges::equal(a.patch, b.patch, {}, &Edit::spot, &Edit::spot);
}

void add_or_widen(Candidate candidate, std::vector<Candidate>& all) {
  const auto same = std::ranges::find_if(all, [&](const Candidate& other) { return are_alike(other, candidate); });
  if (same == all.end()) return all.push_back(std::move(candidate));
  same->topics |= candidate.topics;
  if (candidate.is_a_diagnosis) merge(std::move(candidate), *same);
}

}  // namespace

std::vector<Candidate> candidates_for(const Inventory& inventory, const Origin& blamed, Topics topics,
                                      Millis routing_lag) {
  std::vector<Candidate> all;
  for (const Treatment& treatment : kTreatments) {
    if ((treatment.topics & topics) == 0) continue;
    for (const Origin& object : patients_of(inventory, blamed, treatment.whose)) {
      const size_t first = all.size();
      for (Candidate& candidate : prescribe(treatment, inventory, object, routing_lag)) {
        candidate.topics = treatment.topics;
        candidate.is_a_diagnosis = treatment.diagnoses;
        candidate.goal =
            candidate.goal.empty() ? std::to_string(all.size()) : fmt::format("{} {}", first, candidate.goal);
        add_or_widen(std::move(candidate), all);
      }
    }
  }
  return all;
}

std::vector<Candidate> candidates_to_reach(const Inventory& inventory, const std::string& property) {
  constexpr size_t kMostTriedAlone = 3;
  if (property != "can_scale_down") return {};
  std::vector<Candidate> each;
  std::set<Identity> seen;
  for (const Workload& workload : inventory.cluster().workloads) {
    if (!workload.pod.local_volume || !seen.insert(identity_of(workload.origin)).second) continue;
    std::ranges::move(prescribe({usual::give_up_local_volumes, 0}, inventory, workload.origin, 0),
                      std::back_inserter(each));
  }
  if (each.size() < 2) return each;
  Candidate all{each.front().description, {}};
  for (const Candidate& candidate : each) merge(candidate, all);
  if (each.size() > kMostTriedAlone) each.erase(each.begin() + kMostTriedAlone, each.end());
  each.push_back(std::move(all));
  return each;
}

}  // namespace kr::kube
