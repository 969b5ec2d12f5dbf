// The objects that have pods.
#pragma once

#include <set>
#include <string>
#include <tuple>

#include "kube/cluster.hpp"
#include "kube/object.hpp"

namespace kr::kube {

// "namespace/name".
std::string qualified_name(const Origin& origin);
// "name-suffix". A generateName already ends with the hyphen.
std::string with_suffix(const std::string& name, const std::string& suffix);

// The input's Jobs and CronJobs. Each stands for whatever it owns.
class Owners {
 public:
  void add(const std::vector<Object>& objects);
  [[nodiscard]] bool has(const Field& owner_reference, const std::string& kind, const std::string& name_space) const;

 private:
  std::set<std::tuple<std::string, std::string, std::string>> identities_;
};

// Missing if the object has none.
Field controller_of(const Field& metadata);
// Why the model cannot stand for this object at all, or nothing.
std::string obstacle(const Field& root, const Field& pod_spec);

// A Pod, Job, CronJob or DaemonSet.
bool is_workload(const Object& object);
// Adds it to `cluster`, or says why it is ignored.
void add_workload(const Reading& reading, const Owners& owners, Cluster& cluster);

// What DaemonSet and mirror pods take of a node.
Resources daemon_requests(const std::vector<Daemon>& daemons, const Node& node);

}  // namespace kr::kube
