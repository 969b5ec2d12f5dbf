// The fields that an update may not change.
#pragma once

#include "kube/objects/object.hpp"

namespace kr::kube {

// Refuses what the API server would, when the object that is read is applied over `before`.
void check_immutable_fields(const Object& before, const Reading& reading);

// For a claim whose class does not allow it to grow.
void refuse_growth(const Object& before, const Object& claim);

}  // namespace kr::kube
