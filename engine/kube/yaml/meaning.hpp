// From a document as it is written to what it means: merge keys, repeated keys, nulls and the spellings of numbers.
#pragma once

#include "kube/yaml/tree.hpp"

namespace kr::kube::yaml {

// A manifest means what `kubectl apply` sends for it, which has no nulls. A scenario, which kubectl never reads,
// follows YAML's own rules and keeps its keys and numbers as they are written. Throws InputError.
class Meaning {
 public:
  explicit Meaning(Store& store) : store_(store) {}

  // A null if nothing is left of it.
  Node of(Node document);

 private:
  class Members;

  void check_is_one_object(const Node& mapping) const;
  void settle(Node& node);
  void settle_number(Node& number);
  void settle_mapping(Node& mapping);
  void gather_as_kubectl(const Node& mapping, Members& members);
  void gather_as_yaml(const Node& mapping, Members& members) const;
  [[nodiscard]] std::span<const Node> merged_by(const Entry& merge) const;
  Node key_in_json(Node key);

  Store& store_;
  bool is_scenario_ = false;
  bool is_object_ = false;
};

}  // namespace kr::kube::yaml
