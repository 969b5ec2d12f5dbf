// Whose verdict rests on what another workload does, so that a doubt about the one is a doubt about the other.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// The ties are a webhook to its servers, kuberace/needs, and a quota or a claim that pods can keep from each other.
class Dependents {
 public:
  explicit Dependents(const Cluster& cluster);

  // Those workloads, and after them all that rely on them, at any remove. `sway` is what may befall the first.
  [[nodiscard]] std::vector<Origin> added_to(std::vector<Origin> workloads, Sway sway) const;

 private:
  struct Tie {
    std::vector<Origin> dependents;
    Sway least_sway;
  };

  void tie(const std::vector<Origin>& providers, std::vector<Origin> dependents, Sway least_sway = Sway::Hinders);

  std::vector<Tie> ties_;
  std::multimap<Identity, size_t> ties_by_provider_;
};

}  // namespace kr::kube
