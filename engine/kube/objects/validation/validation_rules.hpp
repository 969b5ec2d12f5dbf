// What the API server demands of several fields together, and what its admission demands of the pods of a template.
#pragma once

#include <string_view>

#include "kube/objects/object.hpp"

namespace kr::kube {

// Throws InputError. The whole object has the types of its schema.
using ServerRule = void (*)(const Field& field, const Reading& reading);

// For a definition in the table of fields. Null if it has none.
ServerRule rule_for(std::string_view definition);

// Those of the definitions within a pod's spec.
ServerRule pod_rule_for(std::string_view definition);

// The Pod itself, or a workload's template.
Field pod_in(const Object& object);

// A Service has no schema here, as the model reads little of it.
void check_service_ports(const Field& spec);

// The API server stores a workload that fails these, and then refuses each of its pods.
void check_admission(const Field& spec, const Reading& reading);
void check_revision_label(const Field& stateful_set, const Reading& reading);

}  // namespace kr::kube
