// What the API server would refuse.
#pragma once

#include "kube/objects/object.hpp"

namespace kr::kube {

bool is_modelled_kind(const std::string& kind);

// Called for every object, before it is read. Throws InputError.
void validate(const Reading& reading);

}  // namespace kr::kube
