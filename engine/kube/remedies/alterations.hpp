// How two versions of some manifests differ, field by field.
#pragma once

#include "base/advice.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// It shows no value that may be secret.
std::vector<Alteration> alterations_between(const std::vector<Object>& before, const std::vector<Object>& after);

}  // namespace kr::kube
