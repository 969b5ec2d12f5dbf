// Objects that no built-in controller of the library acts on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

constexpr const char* kHarmlessKinds = "These cannot change a verdict, and are left out: ";

bool is_built_in(const std::string& group);

// Its API group is not built in, and the run has a model that might know it.
bool is_custom_resource(const Reading& reading);
void add_custom_resource(const Reading& reading, Cluster& cluster);

// Whatever it says, pods go to the same nodes and live as long. It may still matter that it exists.
bool cannot_change_a_verdict(const Object& object);

// Those that cannot change a verdict are only counted, so that the rest stand out.
class OtherKinds {
 public:
  void add(const Reading& reading);
  void report(Notes& notes) const;

 private:
  std::map<std::string, size_t> counts_;  // By kind.
};

}  // namespace kr::kube
