#include "kube/objects/pods/pod_size.hpp"

#include <vector>

#include "base/text.hpp"
#include "kube/objects/pods/limit_ranges.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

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

class Containers {
 public:
  // An init container runs beside the sidecars listed before it, and the app containers beside them all.
  Containers(const Field& spec, const std::vector<Limit>& limit_ranges, const Reading& reading)
      : limit_ranges_(limit_ranges) {
    Allowance running;
    for (const Field& container : spec["initContainers"].items()) {
      Allowance size = admit(container);
      const Field policy = container["restartPolicy"];
      if (policy.text() == "Always" && reading.honours(policy, release(1, 29))) {
        add(running, size);
      } else {
        add(size, running);
        raise_peak_to(size);
      }
    }
    for (const Field& container : spec["containers"].items()) {
      const Allowance& size = admit(container);
      add(running, size);
      lack_cpu_request = lack_cpu_request || !size.requests.contains("cpu");
    }
    raise_peak_to(running);
  }

  std::vector<Allowance> allowances;
  Allowance peak;
  bool lack_cpu_request = false;
  std::string refusal;

 private:
  static void add(Allowance& total, const Allowance& more) {
    add_to(total.requests, more.requests);
    add_to(total.limits, more.limits);
  }

  void raise_peak_to(const Allowance& size) {
    raise_to(peak.requests, size.requests);
    raise_to(peak.limits, size.limits);
  }

  const Allowance& admit(const Field& container) {
    Allowance& size = allowances.emplace_back(read_allowance(container["resources"]));
    apply_defaults(limit_ranges_, size);
    if (const std::string objection = objection_to(size, limit_ranges_, false); refusal.empty() && !objection.empty())
      refusal = printable(fmt::format("its container {} {}", container["name"].text(), objection));
    return size;
  }

  const std::vector<Limit>& limit_ranges_;
};

std::set<std::string> left_unstated(const std::vector<Allowance>& sizes) {
  std::set<std::string> unstated;
  for (const Allowance& size : sizes) {
    for (const std::string resource : {"cpu", "memory"}) {
      if (!size.requests.contains(resource)) unstated.insert("requests." + resource);
      if (!size.limits.contains(resource)) unstated.insert("limits." + resource);
    }
  }
  return unstated;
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

void read_size(const Field& spec, const std::vector<Limit>& limit_ranges, const Reading& reading, PodTemplate& result) {
  if (spec["containers"].empty()) spec["containers"].fail("missing-field", "needs at least one container");
  const Containers containers(spec, limit_ranges, reading);
  result.requests = containers.peak.requests;
  result.limits = containers.peak.limits;
  result.refusal = containers.refusal;
  Allowance whole;
  if (reading.honours(spec["resources"], release(1, 34))) {
    // The pod's own requests get their defaults before a LimitRange gives the containers theirs.
    whole = read_pod_allowance(spec["resources"], Containers(spec, {}, reading).peak.requests);
    const auto is_exceeded = [&](const auto& own) {
      return amount_of(containers.peak.requests, own.first) > own.second;
    };
    if (result.refusal.empty() && !limit_ranges.empty() && std::ranges::any_of(whole.requests, is_exceeded))
      result.refusal = "with a LimitRange's defaults, its containers request more than its own resources do";
  }
  for (const auto& [name, amount] : whole.requests) result.requests[name] = amount;
  for (const auto& [name, amount] : whole.limits) result.limits[name] = amount;
  if (result.refusal.empty() && !limit_ranges.empty()) {
    const std::string objection = objection_to({result.requests, result.limits}, limit_ranges, true);
    if (!objection.empty()) result.refusal = "it " + objection;
  }
  if (whole.requests.empty()) result.unstated = left_unstated(containers.allowances);
  add_to(result.requests, read_resources(spec["overhead"]));
  std::erase_if(result.requests, [](const auto& request) { return request.second == 0; });
  result.requests["pods"] = 1;
  result.qos = whole.requests.empty() ? qos_of(containers.allowances) : qos_of({whole});
  result.lacks_cpu_request = containers.lack_cpu_request && !whole.requests.contains("cpu");
}

}  // namespace kr::kube
