// The entries of a ResourceQuota that count objects or storage. No model follows these, so all that is asked is whether
// the input stays within them.
#pragma once

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// For sums of amounts, each of which can be near the limit of 64 bits.
using Wide = __int128;

// What one namespace holds.
struct Tenants {
  std::vector<size_t> workloads{};
  std::vector<const Daemon*> daemon_sets{};       // Those that only take room.
  std::map<Identity, const Daemon*> set_aside{};  // Those that are workloads too, and keep their requests here.
  std::map<Identity, const Object*> objects{};    // Each as it first is.
};

std::map<std::string, Tenants> tenants_by_namespace(const std::vector<Object>& objects, const Cluster& cluster);

// Whether it may refuse an object of the input, or one that a controller makes of it. Of pods, only the finished ones
// that stay are a matter for this.
bool may_run_out_of_objects(const Quota& quota, const Tenants& tenants, const Cluster& cluster);

}  // namespace kr::kube
