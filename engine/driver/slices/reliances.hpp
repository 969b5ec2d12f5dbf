// For each family of workloads: can the others keep its pods from being made, or from having what they need?
//
// The argument has no circle. It starts by taking every hindrance to last, and each slice that shows one to pass is
// searched under no more than is known by then.
#pragma once

#include "driver/slices/survey.hpp"

namespace kr::slices {

class Reliances {
 public:
  Reliances(const std::vector<kube::Members>& families, Whole& whole);

  // As far as is known.
  [[nodiscard]] Reliance of(size_t family) const;
  // It provides for another, or uses a quota.
  [[nodiscard]] bool bears_on_others(size_t family) const;

  // Asks the slices, in the surroundings that `around` gives for a family, until they tell nothing new. Throws Stopped.
  void learn(Examiner& examiner, const std::function<Surroundings(size_t family)>& around);

 private:
  // Some workloads of one family, of which one must be Ready or complete.
  struct Provision {
    size_t family;
    kube::Members workloads;
    Shortage shortage = Shortage::Lasting;
    bool outlasts_events = false;
  };

  // Any one of its provisions will do.
  struct Dependence {
    bool is_on_a_webhook = false;
    std::vector<size_t> provisions{};
  };

  void depend(size_t family, bool is_on_a_webhook, const kube::Members& providers,
              std::initializer_list<std::optional<size_t>> stages);
  void add_webhook(const kube::Webhook& webhook);
  std::vector<size_t> provisions_by(const std::map<size_t, kube::Members>& by_family);
  void add_service(size_t service);
  void add_need(size_t workload);
  void add_quota(size_t index, size_t family, Reliance& reliance) const;
  [[nodiscard]] std::int64_t lasting_use(size_t family, const kube::Quota& quota) const;
  bool learn_of_provisions(Examiner& examiner, const std::function<Surroundings(size_t family)>& around);
  void learn_of_uses(Examiner& examiner, const std::function<Surroundings(size_t family)>& around);

  const std::vector<kube::Members>& families_;
  Whole& whole_;
  const kube::Cluster& cluster_;
  std::vector<size_t> family_of_;
  std::vector<Provision> provisions_;
  std::multimap<size_t, Dependence> dependences_;          // By family.
  std::map<size_t, std::vector<size_t>> shared_services_;  // Each with its provisions.
  std::map<size_t, std::set<size_t>> users_;               // The families under each quota that can refuse a pod.
  std::vector<std::int64_t> lasting_pods_;                 // By workload: the most that its owner keeps for good.
};

}  // namespace kr::slices
