// Turns the stages of each release into events, with what each waits for. models/hooks.kr has the steps.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/workloads/hooks.hpp"

namespace kr::kube {

class Releases {
 public:
  // Adds one object to the cluster, as brought by that event, or as there from the start.
  using Read = std::function<void(const Object& object, std::optional<size_t> event)>;

  Releases(Cluster& cluster, Notes& notes) : cluster_(cluster), notes_(notes) {}

  // Of the manifests. What waits for nothing is there from the start.
  void install(const Plan& plan, const Read& read);
  // Of the file that this event applies. Each stage that waits becomes an event of its own.
  void apply(const Plan& plan, const ClusterEvent& event, const Read& read);

 private:
  struct Progress {
    std::optional<size_t> event{};
    std::vector<size_t> workloads{};  // Jobs and bare Pods that all later stages wait for.
    std::vector<size_t> apps{};       // Only the next stage waits for these.
    bool waits = false;
    std::string obstacle{};  // Why no later stage is ever applied.
  };

  void follow(const Plan& plan, const ClusterEvent& pattern, const Read& read);
  void begin(const Stage& stage, ClusterEvent event, Progress& progress);
  void note_waits(const Stage& stage, const Object& object, size_t first_workload, Progress& progress);
  void note_unbound_claims(const Stage& stage, const Plan& plan, Progress& progress);
  void tell_of(const Plan& plan);

  Cluster& cluster_;
  Notes& notes_;
  std::map<std::string, size_t> numbers_;
};

}  // namespace kr::kube
