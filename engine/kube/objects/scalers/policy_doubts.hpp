// Doubts about a controller that acts on the whole cluster.
#pragma once

#include "kube/objects/object.hpp"

namespace kr::kube {

// Of every workload.
void doubt_all(const Origin& cause, std::string_view remark, Sway sway, Notes& notes);

// Of one workload.
void doubt_one(const Origin& cause, std::string_view remark, const Origin& workload, Notes& notes);

// For each member that is set and is not in `known`.
void doubt_all_but(const Field& mapping, const std::vector<std::string>& known, Sway sway, const Reading& reading);

}  // namespace kr::kube
