#include "kube/objects/pods/limit_ranges.hpp"

#include <fmt/core.h>

namespace kr::kube {
namespace {

constexpr std::int64_t kThousandths = 1000;

std::string out_of_bounds(const Allowance& size, const Limit& limit) {
  for (const auto& [name, least] : limit.least) {
    if (amount_of(size.requests, name) < least) return fmt::format("requests less {} than the min", name);
  }
  for (const auto& [name, most] : limit.most) {
    if (!size.limits.contains(name)) return fmt::format("has no limit for {}, and so is beyond the max", name);
    if (std::max(size.limits.at(name), amount_of(size.requests, name)) > most)
      return fmt::format("has a limit for {} above the max", name);
  }
  for (const auto& [name, ratio] : limit.ratios) {
    const __int128 request = amount_of(size.requests, name);
    const __int128 ceiling = amount_of(size.limits, name);
    if (request == 0 || ceiling == 0 || ceiling * kThousandths > request * ratio)
      return fmt::format("has a request and limit for {} that are not within the maxLimitRequestRatio", name);
  }
  return {};
}

}  // namespace

// The API server fills in each default from the next best thing.
std::vector<Limit> read_limits(const Object& limit_range) {
  std::vector<Limit> limits;
  limit_range.root["spec"].allow_only({"limits"});
  for (const Field& item : limit_range.root["spec"]["limits"].items()) {
    item.allow_only({"type", "min", "max", "default", "defaultRequest", "maxLimitRequestRatio"});
    // A qualified type, such as openshift.io/Image, is for some other admission plugin.
    if (item["type"].required().text().find('/') != std::string::npos) continue;
    const std::string type = item["type"].one_of({"Container", "Pod", "PersistentVolumeClaim"});
    Limit& limit =
        limits.emplace_back(Limit{limit_range.origin, type, read_resources(item["min"]), read_resources(item["max"]),
                                  read_resources(item["default"]), read_resources(item["defaultRequest"])});
    for (const Field& ratio : item["maxLimitRequestRatio"].members())
      limit.ratios[ratio.key()] = read_quantity(ratio, 3);
    limit.default_limits.insert(limit.most.begin(), limit.most.end());
    limit.default_requests.insert(limit.default_limits.begin(), limit.default_limits.end());
    limit.default_requests.insert(limit.least.begin(), limit.least.end());
  }
  return limits;
}

void apply_defaults(const std::vector<Limit>& limits, Allowance& container) {
  for (const Limit& limit : limits) {
    if (limit.type != "Container") continue;
    container.limits.insert(limit.default_limits.begin(), limit.default_limits.end());
    container.requests.insert(limit.default_requests.begin(), limit.default_requests.end());
  }
}

std::string objection_to(const Allowance& size, const std::vector<Limit>& limits, bool is_pod) {
  for (const Limit& limit : limits) {
    if (limit.type != (is_pod ? "Pod" : "Container")) continue;
    std::string objection;
    for (const auto& [name, ceiling] : limit.default_limits) {
      if (!is_pod && amount_of(size.requests, name) > amount_of(size.limits, name))
        objection = fmt::format("requests more {} than the default limit", name);
    }
    if (objection.empty()) objection = out_of_bounds(size, limit);
    if (!objection.empty()) return fmt::format("{} of {}", objection, cited(limit.origin));
  }
  return {};
}

std::string objection_to_claim(std::int64_t size, const std::vector<Limit>& limits) {
  for (const Limit& limit : limits) {
    const bool is_too_large = limit.most.contains("storage") && size > limit.most.at("storage");
    if (limit.type == "PersistentVolumeClaim" && (is_too_large || size < amount_of(limit.least, "storage")))
      return fmt::format("{} refuses its size", cited(limit.origin));
  }
  return {};
}

}  // namespace kr::kube
