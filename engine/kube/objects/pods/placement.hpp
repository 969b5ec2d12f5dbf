// What ties a pod to some nodes and keeps it off others: selectors, taints and tolerations.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {

using Labels = std::map<std::string, std::string>;

constexpr const char* kHostnameLabel = "kubernetes.io/hostname";
constexpr const char* kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr const char* kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

struct Requirement {
  enum class Operator : std::uint8_t { In, NotIn, Exists, DoesNotExist, Gt, Lt };

  std::string key;
  Operator relation = Operator::In;
  std::set<std::string> values{};
  bool on_node_name = false;  // From matchFields, rather than about a label.

  bool operator==(const Requirement&) const = default;
  // `value` is nothing for a label that is absent.
  [[nodiscard]] bool accepts(const std::optional<std::string>& value) const;
};

using Term = std::vector<Requirement>;

// nodeSelector and required node affinity together: a node must meet all of `always`, and all of some alternative.
struct NodeSelector {
  Term always{};
  std::vector<Term> alternatives{Term{}};

  bool operator==(const NodeSelector&) const = default;
  [[nodiscard]] bool selects(const std::string& node_name, const Labels& labels) const;
};

struct Taint {
  std::string key;
  std::string value;
  std::string effect;

  auto operator<=>(const Taint&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

struct Toleration {
  std::string key;  // Empty for every key.
  bool any_value = false;
  std::string value{};
  std::string effect{};  // Empty for every effect.
  Millis period = kUnbounded;

  bool operator==(const Toleration&) const = default;
  [[nodiscard]] bool tolerates(const Taint& taint) const;
};

Labels read_labels(const Field& mapping);
// `further_keys` are allowed beside those of a requirement.
Requirement read_requirement(const Field& field, bool on_node_name, std::vector<std::string> further_keys = {});
Term read_node_term(const Field& field);
// `required` has the nodeSelectorTerms, or is missing.
std::vector<Term> read_node_terms(const Field& required);
NodeSelector read_node_selector(const Field& pod_spec);
std::vector<Taint> read_taints(const Field& list);
Toleration read_toleration(const Field& field);

}  // namespace kr::kube
