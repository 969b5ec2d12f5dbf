// The tables of the models in models/slices. A slice has one family of workloads, and can do all that the whole cluster
// can do to it.
#pragma once

#include "driver/slices/stand_ins.hpp"
#include "driver/slices/surroundings.hpp"

namespace kr::slices {

// As models/slices/whole.kr counts them.
struct Strikes {
  std::int64_t lasting = 0;
  std::int64_t passing = 0;
};

struct Slice {
  const char* model;  // In the library.
  kube::Excerpt excerpt;
  std::vector<size_t> nodes{};  // Where they are in the whole. A node past the end of this is in no cluster.
  Inputs inputs{};
  std::string limit{};  // A scope limit that was applied.
  std::shared_ptr<const placement::Turnover> turnover{};
  bool lacks_nodes = false;  // It needs every node, and there can be any number.
};

// What life.kr finds of the pods of one template.
struct Fate {
  std::int64_t stuck_at_start = 0;
  bool may_falter = false;
  bool may_be_lost = false;
  bool may_stay_unready = false;
  bool may_linger = false;
};

struct Life {
  Slice slice;
  std::int64_t unready_pods = 0;  // How many of a dump's pods that are active and not Ready it stands for.
};

// What models/slices/race.kr needs to know of the whole.
struct Racer {
  bool has_a_pod = true;
  bool keeps_its_node = false;
  bool has_a_budget = false;
  bool node_starts = false;  // It is followed from the order on, if it is a spare.
};

class Cutter {
 public:
  Cutter(const kube::Cluster& whole, Strikes strikes) : whole_(whole), strikes_(strikes) {}

  // Each run of the whole is in one of them. With `sums_daemons`, a property sets the pods of a DaemonSet against each
  // other.
  [[nodiscard]] std::vector<Slice> named(const kube::Members& family, const Surroundings& around,
                                         bool sums_daemons) const;

  // Whether the family is one DaemonSet that is rolled out, and nothing else ties its nodes together.
  [[nodiscard]] bool is_rollout_of_daemons(const kube::Members& family) const;
  [[nodiscard]] Slice daemons(const kube::Members& family, const Surroundings& around, bool may_be_held_up) const;

  // Whether it is one CronJob, and no budget ties its Jobs together. The next two are for such a family.
  [[nodiscard]] bool is_lone_cron_job(const kube::Members& family) const;
  [[nodiscard]] Slice job_slot(size_t workload, const Surroundings& around) const;
  [[nodiscard]] Slice schedule(const kube::Members& family, bool jobs_end) const;

  // Whether it is one app, and nothing singles out one of its pods. The next two are for such a family.
  [[nodiscard]] bool has_only_nameless_pods(const kube::Members& family) const;
  // Of a new pod, and of one for each way in which a dump's pods start: how they stand, and on what kind of node.
  [[nodiscard]] std::vector<Life> lives(size_t workload, const Surroundings& around, bool may_be_scaled_down) const;
  // With `most_changing`, a rollout or an HPA's range of more pods is cut down to that many.
  [[nodiscard]] Slice counted(const kube::Members& family, const Surroundings& around, const std::vector<Fate>& fates,
                              std::optional<std::int64_t> most_changing, bool is_one_on_a_node) const;

  // One pod of the workload, or none, and the remover on this one node.
  [[nodiscard]] Slice race(size_t workload, size_t node, const Racer& racer) const;

  // Its slices have the drain of any one node in place of an upgrade.
  [[nodiscard]] Cutter with_one_drain() const;

 private:
  [[nodiscard]] Slice placeless(const char* model, const kube::Members& family, const Surroundings& around) const;
  [[nodiscard]] Slice with_nodes(Slice slice, std::int64_t copies, bool every_node, const Surroundings& around) const;
  [[nodiscard]] std::vector<std::string> nodes_to_drain(const std::vector<kube::Workload>& workloads, bool grows) const;
  [[nodiscard]] std::string start_of(const kube::PresentPod& pod, const kube::Workload& workload) const;
  [[nodiscard]] bool is_upgraded() const;
  [[nodiscard]] std::int64_t copies(std::int64_t pods) const;
  [[nodiscard]] std::vector<Slice> node_after_node(Slice all, const Surroundings& around) const;
  void add_idle_node(kube::Cluster& cluster) const;

  const kube::Cluster& whole_;
  Strikes strikes_;
  bool follows_upgrades_ = true;
};

}  // namespace kr::slices
