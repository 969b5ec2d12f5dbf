// Kubernetes' quantities, and the resource lists that are made of them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "kube/yaml/field.hpp"

namespace kr::kube {

// 1Pi. Sums and percentages of such amounts stay within the language's integers.
constexpr std::int64_t kLargestAmount = std::int64_t{1} << 50;

// The quantity times 10^`decimals`, exactly, rounded up. Nothing if it is malformed, negative or beyond 63 bits.
std::optional<std::int64_t> parse_quantity(std::string_view text, int decimals = 0);

// Likewise. Throws InputError.
std::int64_t read_quantity(const Field& field, int decimals = 0);

// CPU in millicores, and everything else in its own unit.
using Resources = std::map<std::string, std::int64_t>;

Resources read_resources(const Field& list);
std::int64_t amount_of(const Resources& resources, const std::string& name);
void add_to(Resources& total, const Resources& more);
void raise_to(Resources& peak, const Resources& other);

}  // namespace kr::kube
