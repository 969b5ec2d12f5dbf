// What a pod's metadata and spec say that can change a verdict, and that the library does not model.
#pragma once

#include "kube/objects/object.hpp"
#include "kube/objects/pods/pod_spec.hpp"

namespace kr::kube {

// `pod` is a Pod or a controller's template.
void report_unmodelled_parts(const Field& pod, const PodTemplate& read, const Reading& reading);

// Doubts each member that is not in `known`, so that a field which is newer than the library passes for nothing.
void doubt_all_but(const Reading& reading, const Field& mapping, const std::vector<std::string>& known);

// Adds the sentence to the report's assumptions, unless it is there.
void assume_once(const std::string& sentence, Notes& notes);

}  // namespace kr::kube
