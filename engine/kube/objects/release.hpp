// The releases of Kubernetes and of the cluster autoscaler that the library models.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "base/units.hpp"

namespace kr::kube {

constexpr std::int64_t kOldestRelease = release(1, 18);
constexpr std::int64_t kNewestRelease = release(1, 36);
constexpr std::int64_t kDefaultRelease = release(1, 34);

// "1.32", "v1.32.1" or "v1.32.1-gke.0", modelled or not.
std::optional<std::int64_t> parse_release(std::string_view text);

// The 1 of "v1.32.1-gke.0". Nothing for "1.32".
std::optional<std::int64_t> parse_patch(std::string_view text);

// Refuses text that is not a modelled release. `what` is the option or key that gave it.
std::int64_t require_release(std::string_view text, std::string_view what, const Span& span = {});

}  // namespace kr::kube
