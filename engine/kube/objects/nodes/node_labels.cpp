#include "kube/objects/nodes/node_labels.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.hpp"

namespace kr::kube {
namespace {

using LabelValue = std::optional<std::string>;  // Nothing for a label that is absent.

constexpr std::array<std::string_view, 12> kStandardLabels{"kubernetes.io/hostname",
                                                           "kubernetes.io/os",
                                                           "kubernetes.io/arch",
                                                           "topology.kubernetes.io/zone",
                                                           "topology.kubernetes.io/region",
                                                           "node.kubernetes.io/instance-type",
                                                           "node.kubernetes.io/windows-build",
                                                           "beta.kubernetes.io/os",
                                                           "beta.kubernetes.io/arch",
                                                           "beta.kubernetes.io/instance-type",
                                                           "failure-domain.beta.kubernetes.io/zone",
                                                           "failure-domain.beta.kubernetes.io/region"};

bool is_standard_label(std::string_view key) { return std::ranges::count(kStandardLabels, key) > 0; }

// Such as kubernetes.io/zone or topology.kubernetes.io/zones. Those domains are reserved, so it is nobody's own label.
bool is_misspelt_label(const std::string& key) {
  const size_t slash = key.find('/');
  if (slash == std::string::npos || is_standard_label(key)) return false;
  const std::string name = key.substr(slash + 1);
  const auto shares_domain = [&](std::string_view standard) { return standard.starts_with(key.substr(0, slash + 1)); };
  const auto resembles = [&](std::string_view standard) {
    const std::string proper(standard.substr(standard.find('/') + 1));
    // Short names are all alike: role and zone, or rack and arch.
    const bool begins_alike = name.substr(0, 1) == proper.substr(0, 1);
    return name == proper || (begins_alike && !suggest(name, {proper}).empty());
  };
  return std::ranges::any_of(kStandardLabels, shares_domain) && std::ranges::any_of(kStandardLabels, resembles);
}

// The kubelet gives the two older labels the values of the newer.
std::string current_key(const std::string& key) {
  return key == "beta.kubernetes.io/os" || key == "beta.kubernetes.io/arch" ? key.substr(key.find('.') + 1) : key;
}

// The values worth trying for one label, the least surprising first.
std::vector<LabelValue> candidates(const std::string& key, const Term& demands, const std::vector<NodePool>& pools) {
  using Limits = std::numeric_limits<std::int64_t>;
  using Operator = Requirement::Operator;
  std::vector<LabelValue> values;
  if (!usual_labels({}).contains(key)) values.emplace_back();
  const auto gives_it = [&](const NodePool& pool) { return can_label(pool, key); };
  if (is_misspelt_label(key) || (!pools.empty() && std::ranges::none_of(pools, gives_it))) return values;
  if (const std::vector<std::string> real = real_values(key); !real.empty()) {
    values.insert(values.end(), real.begin(), real.end());
    return values;
  }
  for (const Requirement& demand : demands) {
    if (demand.relation == Operator::In) values.insert(values.end(), demand.values.begin(), demand.values.end());
    if (demand.relation == Operator::Gt || demand.relation == Operator::Lt) {
      const std::int64_t bound =
          std::clamp(parse_integer(*demand.values.begin()).value_or(0), Limits::min() + 1, Limits::max() - 1);
      values.emplace_back(std::to_string(demand.relation == Operator::Gt ? bound + 1 : bound - 1));
    }
  }
  values.emplace_back("made-up");
  return values;
}

}  // namespace

bool concerns_name(const Requirement& requirement) {
  return requirement.on_node_name || requirement.key == kHostnameLabel;
}

Term demands_of(const NodeSelector& selector) {
  Term demands = selector.always;
  for (const Term& term : selector.alternatives) demands.insert(demands.end(), term.begin(), term.end());
  return demands;
}

Labels usual_labels(const std::string& name) {
  return {{kHostnameLabel, name}, {"kubernetes.io/os", "linux"}, {"kubernetes.io/arch", "amd64"}};
}

std::vector<std::string> real_values(const std::string& key) {
  static const std::map<std::string, std::vector<std::string>> values{
      {"kubernetes.io/os", {"linux", "windows"}},
      {"kubernetes.io/arch", {"amd64", "arm64", "arm", "ppc64le", "s390x", "riscv64", "loong64", "386"}},
      {"karpenter.sh/capacity-type", {"on-demand", "spot", "reserved"}},
      {"eks.amazonaws.com/capacityType", {"ON_DEMAND", "SPOT", "CAPACITY_BLOCK"}}};
  const auto found = values.find(current_key(key));
  return found == values.end() ? std::vector<std::string>{} : found->second;
}

bool can_label(const NodePool& pool, const std::string& key) {
  // Each cloud's provider adds labels of its own for the machine and for where it is.
  constexpr std::array<std::string_view, 8> kProviders{
      "karpenter.k8s.",    "karpenter.azure.com/", "kubernetes.azure.com/", "eks.amazonaws.com/instance-",
      "topology.k8s.aws/", "topology.ebs.csi.",    "topology.disk.csi.",    "topology.gke.io/"};
  const auto allows_it = [&](const Requirement& requirement) {
    return requirement.key == key && requirement.relation != Requirement::Operator::DoesNotExist;
  };
  return is_standard_label(key) || key == "karpenter.sh/nodepool" || key == "karpenter.sh/capacity-type" ||
         key == "eks.amazonaws.com/compute-type" || std::ranges::any_of(pool.requirements, allows_it) ||
         std::ranges::any_of(kProviders, [&](std::string_view prefix) { return key.starts_with(prefix); });
}

std::optional<Labels> labels_meeting(const Term& demands, const std::string& name, const std::vector<NodePool>& pools) {
  std::map<std::string, Term> by_key;
  for (const Requirement& demand : demands) {
    if (!concerns_name(demand)) {
      by_key[current_key(demand.key)].push_back(demand);
    } else if (!demand.accepts(name)) {
      return {};
    }
  }
  Labels labels = usual_labels(name);
  for (const auto& entry : by_key) {
    const Term& on_key = entry.second;
    const std::vector<LabelValue> values = candidates(entry.first, on_key, pools);
    const auto chosen = std::ranges::find_if(values, [&](const LabelValue& value) {
      return std::ranges::all_of(on_key, [&](const Requirement& demand) { return demand.accepts(value); });
    });
    if (chosen == values.end()) return {};
    if (!*chosen) continue;
    labels[entry.first] = **chosen;
    for (const Requirement& demand : on_key) labels[demand.key] = **chosen;
  }
  return labels;
}

}  // namespace kr::kube
