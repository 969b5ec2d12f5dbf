// The controller of an app or a Job takes over what has no owner and looks like its own. The model does not, so both
// are in doubt.
#pragma once

#include <utility>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

class Adoptions {
 public:
  void add_owner(const Object& owner, Term selector);
  // Once every workload is in the cluster.
  void report(const Cluster& cluster, Notes& notes) const;

 private:
  std::vector<std::pair<Origin, Term>> selectors_;
  std::vector<std::pair<Origin, Labels>> unowned_replica_sets_;
};

}  // namespace kr::kube
