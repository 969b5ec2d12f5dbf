// Which API versions serve which kinds.
#pragma once

#include "kube/objects/object.hpp"

namespace kr::kube {

struct ServedKind {
  std::string_view kind;
  std::string_view api_version;
  std::int64_t removed_in = 0;  // The minor number of a release.
  std::string_view schema{};    // Empty if it is named after the kind.
};

// In its current version. Null unless the kind is modelled.
const ServedKind* current_version(std::string_view kind);

// Null unless the object is of a modelled kind. Refuses one that is meant to be built in, and that no release serves.
const ServedKind* served_kind(const Object& object);

}  // namespace kr::kube
