// A Kustomize folder as a target.
#pragma once

#include <filesystem>
#include <optional>

#include "kube/yaml/field.hpp"

namespace kr::kube {

std::optional<std::filesystem::path> kustomization_in(const std::filesystem::path& folder);

// What `kustomize build` makes of it, with each value placed in the base, patch or kustomization that sets it. Throws
// InputError.
std::vector<Field> build_kustomization(const std::filesystem::path& folder);

}  // namespace kr::kube
