// The whole cluster, not unrolled: what models/slices/whole.kr says of it, and the world in which runs are tried.
#pragma once

#include "driver/exact/programs.hpp"
#include "driver/placement/question.hpp"
#include "driver/slices/slice.hpp"
#include "language/evaluate/world.hpp"

namespace kr::slices {

// Everything here throws Stopped and InputError.
class Whole {
 public:
  Whole(driver::Programs& programs, const kube::Subject& subject, Budget& budget);

  [[nodiscard]] const kube::Cluster& cluster() const { return cluster_; }
  evaluate::World& world() { return world_; }
  [[nodiscard]] const std::vector<core::Int>& slots_of(size_t workload) const { return slots_[workload]; }

  // A constant, or a function of scalars.
  core::Int number(const std::string& name, std::initializer_list<core::Int> arguments = {});
  bool is_true(const std::string& name, std::initializer_list<core::Int> arguments = {}) {
    return number(name, arguments) != 0;
  }

  // A function of a pod, for any one of the workload's.
  bool is_true_of_pods(const std::string& name, size_t workload) { return is_true(name, {slots_[workload].front()}); }

  // Whether a constant array of strings has one of these.
  bool lists_any(const std::string& name, const std::vector<std::string>& texts);
  // Those that it has.
  std::vector<std::string> listed_in(const std::string& name, std::vector<std::string> texts);
  std::vector<std::string> texts_in(const std::string& name);

  std::vector<kube::Members> families() { return families_in(cluster_, is_true("collects_finished_pods")); }
  Strikes strikes() { return {number("lasting_strikes"), number("passing_strikes")}; }

  // Of a workload's pods. Those that demand nothing are left out.
  // `grows`: nodes may be added.
  std::vector<placement::Tally> tallies(size_t workload, bool grows);
  const placement::NodeSet& reach(size_t workload, bool grows);
  [[nodiscard]] const std::vector<core::Int>& spare_nodes() const { return spare_nodes_; }

 private:
  const evaluate::World::Function& function(const std::string& name);
  std::shared_ptr<const placement::Domains> domains(core::Int topology);

  const kube::Cluster& cluster_;
  Inputs inputs_;
  evaluate::World world_;
  std::vector<std::vector<core::Int>> slots_;
  std::vector<core::Int> spare_nodes_;
  std::map<std::string, evaluate::World::Function> functions_;
  std::map<core::Int, std::shared_ptr<const placement::Domains>> domains_;
  std::map<std::pair<size_t, bool>, placement::NodeSet> reaches_;
};

}  // namespace kr::slices
