// The way from a document to one of its values, and how much of it a message may show.
//
// Messages end up in CI logs. A secret has its own places, but one slip of a quote, a comma or an indent can move it
// into a key or into a neighbour's value. So text is shown only where it is in a harmless place and looks as if it
// belongs there.
#pragma once

#include <memory>
#include <string>

#include "kube/yaml/tree.hpp"

namespace kr::kube::yaml {

struct Trail {
  enum class Step : std::uint8_t {
    Document,  // Paths start here.
    Asked,     // A key that the program named.
    Listed,    // A key that the file has.
    Item,
  };

  std::shared_ptr<const Trail> parent{};
  Step step = Step::Document;
  const Node* node = nullptr;  // Null if the value is missing.
  // The key, or else the value; of the nearest enclosing one if it is missing.
  const Node* written_at = nullptr;
  std::string key{};
  size_t index = 0;
  std::shared_ptr<const Store> store{};  // Only the first of a trail has it.
};

const std::shared_ptr<const Store>& store_of(const Trail& trail);

// "spec.containers[0].name", with "(hidden)" for a key that may be part of a secret.
std::string path_of(const Trail& trail);

// Whether the trail leads into a Secret's or a ConfigMap's data, an environment, a command line, a header or an
// annotation.
bool may_hold_secret(const Trail& trail);

// Whether a scalar looks as if it had taken in what follows it, as when a closing quote or a line break is lost.
bool runs_on(const Node& scalar);

}  // namespace kr::kube::yaml
