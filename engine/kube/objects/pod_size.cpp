#include "kube/objects/pod_size.hpp"

#include <vector>

#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

// Of a container, or of a pod as a whole.
struct Allowance {
  Resources requests;
  Resources limits;
};

// A request that is missing is taken from `inherited` if that has it, and else from the limit.
Allowance read_allowance(const Field& resources, const Resources& inherited = {}) {
  Allowance size{read_resources(resources["requests"]), read_resources(resources["limits"])};
  if (!size.limits.empty()) size.requests.insert(inherited.begin(), inherited.end());
  for (const auto& [name, limit] : size.limits) {
    if (size.requests.emplace(name, limit).first->second > limit)
      resources["requests"][name].fail("bad-value", "must not be more than its limit");
  }
  return size;
}

struct Containers {
  std::vector<Allowance> allowances;
  Resources requests;
  bool lack_cpu_request = false;
};

// An init container runs beside the sidecars listed before it, and the app containers beside them all.
Containers read_containers(const Field& spec, const Reading& reading) {
  Containers all;
  Resources running;
  for (const Field& container : spec["initContainers"].items()) {
    Resources requests = all.allowances.emplace_back(read_allowance(container["resources"])).requests;
    const Field policy = container["restartPolicy"];
    if (policy.text() == "Always" && reading.honours(policy, release(1, 29))) {
      add_to(running, requests);
    } else {
      add_to(requests, running);
      raise_to(all.requests, requests);
    }
  }
  for (const Field& container : spec["containers"].items()) {
    const Resources& requests = all.allowances.emplace_back(read_allowance(container["resources"])).requests;
    add_to(running, requests);
    all.lack_cpu_request = all.lack_cpu_request || !requests.contains("cpu");
  }
  raise_to(all.requests, running);
  return all;
}

Allowance read_pod_allowance(const Field& resources, Resources of_containers) {
  std::erase_if(of_containers, [](const auto& request) { return request.first != "cpu" && request.first != "memory"; });
  return read_allowance(resources, of_containers);
}

Qos qos_of(const std::vector<Allowance>& sizes) {
  bool asks = false;
  bool is_exact = true;
  for (const Allowance& size : sizes) {
    for (const char* resource : {"cpu", "memory"}) {
      const std::int64_t limit = amount_of(size.limits, resource);
      asks = asks || limit > 0 || amount_of(size.requests, resource) > 0;
      is_exact = is_exact && limit > 0 && amount_of(size.requests, resource) == limit;
    }
  }
  if (!asks) return Qos::BestEffort;
  return is_exact ? Qos::Guaranteed : Qos::Burstable;
}

}  // namespace

void read_size(const Field& spec, const Reading& reading, PodTemplate& result) {
  if (spec["containers"].empty()) spec["containers"].fail("missing-field", "needs at least one container");
  const Containers containers = read_containers(spec, reading);
  result.requests = containers.requests;
  Allowance whole;
  if (reading.honours(spec["resources"], release(1, 34)))
    whole = read_pod_allowance(spec["resources"], result.requests);
  for (const auto& [name, amount] : whole.requests) result.requests[name] = amount;
  add_to(result.requests, read_resources(spec["overhead"]));
  std::erase_if(result.requests, [](const auto& request) { return request.second == 0; });
  result.requests["pods"] = 1;
  result.qos = whole.requests.empty() ? qos_of(containers.allowances) : qos_of({whole});
  result.lacks_cpu_request = containers.lack_cpu_request && !whole.requests.contains("cpu");
}

}  // namespace kr::kube
