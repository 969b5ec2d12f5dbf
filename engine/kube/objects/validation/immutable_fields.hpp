// The fields that an update may not change.
#pragma once

#include "base/advice.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// The API server would turn an update down. To a check that is bad input, and to a diff it is a finding.
class RefusedUpdate : public InputError {
 public:
  RefusedUpdate(const InputError& error, Citation field)
      : InputError(error), field(std::make_shared<const Citation>(std::move(field))) {}

  std::shared_ptr<const Citation> field;
};

[[noreturn]] void refuse_update(const Object& object, const Field& field, std::string_view complaint,
                                std::string hint = {});

// Refuses what the API server would, when the object that is read is applied over `before`.
void check_immutable_fields(const Object& before, const Reading& reading);

// For a claim whose class does not allow it to grow.
void refuse_growth(const Object& before, const Object& claim);

}  // namespace kr::kube
