// An object that names no namespace goes where kubectl is told to put it, which the files do not say.
#pragma once

#include "kube/objects/manifests.hpp"

namespace kr::kube {

// Set if no namespace is chosen, and one that the input names would link objects otherwise than the default does.
std::optional<Doubt> doubt_about_namespaces(const std::vector<Field>& documents, const Choices& choices,
                                            const Cluster& cluster);

}  // namespace kr::kube
