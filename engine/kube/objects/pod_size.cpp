#include "kube/objects/pod_size.hpp"

#include <algorithm>

#include "kube/objects/pod_template.hpp"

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

// An init container runs beside the sidecars listed before it, and the app containers beside them all.
Resources requests_of_containers(const Field& spec, const Reading& reading) {
  Resources running;
  Resources peak;
  for (const Field& container : spec["initContainers"].items()) {
    Resources requests = read_allowance(container["resources"]).requests;
    const Field policy = container["restartPolicy"];
    if (policy.text() == "Always" && reading.honours(policy, release(1, 29))) {
      add_to(running, requests);
    } else {
      add_to(requests, running);
      raise_to(peak, requests);
    }
  }
  for (const Field& container : spec["containers"].items())
    add_to(running, read_allowance(container["resources"]).requests);
  raise_to(peak, running);
  return peak;
}

Allowance read_pod_allowance(const Field& resources, const Resources& of_containers) {
  for (const char* list : {"requests", "limits"}) {
    for (const Field& amount : resources[list].members()) {
      if (amount.key() != "cpu" && amount.key() != "memory" && !amount.key().starts_with("hugepages-"))
        amount.fail("bad-value", "cannot be set for a whole pod, as only cpu, memory and hugepages can");
    }
  }
  Resources inherited = of_containers;
  std::erase_if(inherited, [](const auto& request) { return request.first != "cpu" && request.first != "memory"; });
  Allowance size = read_allowance(resources, inherited);
  for (const auto& [name, amount] : size.requests) {
    if (amount < amount_of(of_containers, name))
      resources["requests"][name].fail("bad-value", "must not be less than its containers request together");
  }
  return size;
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
  result.requests = requests_of_containers(spec, reading);
  Allowance whole;
  if (reading.honours(spec["resources"], release(1, 34)))
    whole = read_pod_allowance(spec["resources"], result.requests);
  for (const auto& [name, amount] : whole.requests) result.requests[name] = amount;
  add_to(result.requests, read_resources(spec["overhead"]));
  std::erase_if(result.requests, [](const auto& request) { return request.second == 0; });
  result.requests["pods"] = 1;

  std::vector<Allowance> containers;
  for (const Field& container : all_containers(spec)) containers.push_back(read_allowance(container["resources"]));
  result.qos = whole.requests.empty() ? qos_of(containers) : qos_of({whole});
  containers.resize(spec["containers"].items().size());
  result.lacks_cpu_request =
      !whole.requests.contains("cpu") &&
      std::ranges::any_of(containers, [](const Allowance& size) { return !size.requests.contains("cpu"); });
}

}  // namespace kr::kube
