// Objects that no built-in controller of the library acts on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// Its API group is not built in, and the run has a model that might know it.
bool is_custom_resource(const Reading& reading);
void add_custom_resource(const Reading& reading, Cluster& cluster);

// Reports objects as ignored. Those that cannot affect where pods go or how long they live share one line for each kind
// and file, so that the rest stand out.
class OtherKinds {
 public:
  void add(const Reading& reading);
  void report(Notes& notes) const;

 private:
  std::vector<std::vector<Origin>> batches_;
  std::map<std::pair<std::string, std::string>, size_t> batch_of_;  // By file and kind.
};

}  // namespace kr::kube
