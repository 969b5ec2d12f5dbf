// Objects that are given more than once.
#pragma once

#include "kube/objects/object.hpp"

namespace kr::kube {

// What is left once kubectl has applied the documents in order. It reports each object that a different one replaces,
// and refuses a replacement that the API server would.
std::vector<Object> read_applied_objects(const std::vector<Field>& documents, const std::string& name_space,
                                         std::int64_t kubernetes, Notes& notes);

}  // namespace kr::kube
