#include "kube/objects/pods/architectures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/nodes/machine_sizes.hpp"

namespace kr::kube {
namespace {

constexpr const char* kArchLabel = "kubernetes.io/arch";

// An EC2 family is letters, a generation and options, of which a first g means Graviton: m6gd, but not g4dn.
std::string architecture_of_family(const std::string& family) {
  constexpr const char* kLetters = "abcdefghijklmnopqrstuvwxyz";
  const size_t generation = family.find_first_not_of(kLetters);
  if (generation == 0 || generation == std::string::npos || family.starts_with("mac") || family[generation] < '1' ||
      family[generation] > '9')
    return {};
  const std::string options = family.substr(generation + 1);
  if (options.find_first_not_of(kLetters) != std::string::npos && options != "i-flex") return {};
  return options.starts_with('g') || family == "a1" ? "arm64" : "amd64";
}

// Empty if the name does not tell.
std::string architecture_of(const std::string& key, const std::string& value) {
  const std::string trait = machine_trait(key);
  if (trait == "type" && std::ranges::count(value, '.') == 1)
    return architecture_of_family(value.substr(0, value.find('.')));
  if (!key.starts_with("karpenter.k8s.aws/") && !key.starts_with("eks.amazonaws.com/")) return {};
  if (trait == "family") return architecture_of_family(value);
  if (trait != "cpu-manufacturer") return {};
  if (value == "aws") return "arm64";
  return value == "intel" || value == "amd" ? "amd64" : "";
}

std::optional<Requirement> implied_by(const Requirement& requirement) {
  Requirement implied{kArchLabel};
  for (const std::string& value : requirement.values) implied.values.insert(architecture_of(requirement.key, value));
  if (requirement.relation != Requirement::Operator::In || implied.values.contains("")) return {};
  return implied;
}

// Sizes, and EC2's general categories, come with either architecture.
bool hides_an_architecture(const Requirement& requirement) {
  static const std::set<std::string> of_either{"", "cpu", "memory", "size", "hypervisor", "local-nvme"};
  const auto is_general = [](const std::string& value) {
    return value == "c" || value == "m" || value == "r" || value == "t";
  };
  const std::string trait = machine_trait(requirement.key);
  const bool picks =
      requirement.relation == Requirement::Operator::In || requirement.relation == Requirement::Operator::Lt;
  return picks && !of_either.contains(trait) && !implied_by(requirement) &&
         !(trait == "category" && std::ranges::any_of(requirement.values, is_general));
}

bool picks_an_architecture(const Requirement& requirement) {
  return requirement.key.ends_with(kArchLabel) && requirement.accepts("amd64") != requirement.accepts("arm64");
}

}  // namespace

Term implied_architectures(const Term& requirements) {
  Term implied;
  for (const Requirement& requirement : requirements) {
    if (std::optional<Requirement> architectures = implied_by(requirement))
      implied.push_back(std::move(*architectures));
  }
  return implied;
}

void doubt_architectures(const NodePool& pool, const Cluster& users, Notes& notes) {
  const auto hiding = std::ranges::find_if(pool.requirements, hides_an_architecture);
  // A pool that has only one is taken to have machines of it.
  if (hiding == pool.requirements.end() || std::ranges::any_of(pool.requirements, picks_an_architecture)) return;
  const auto picks_one = [](const Term& term) { return std::ranges::any_of(term, picks_an_architecture); };
  for (const Workload& workload : users.workloads) {
    const NodeSelector& selector = workload.pod.selector;
    if (!picks_one(selector.always) && std::ranges::none_of(selector.alternatives, picks_one)) continue;
    const std::string remark = fmt::format("whether a machine of its {} has the {} of {} {} is not modelled",
                                           hiding->key, kArchLabel, workload.origin.kind, workload.origin.name);
    notes.influences.push_back(
        {.remark = remark_on(pool.origin, remark), .causes = {pool.origin}, .targets = {workload.origin}});
  }
}

}  // namespace kr::kube
