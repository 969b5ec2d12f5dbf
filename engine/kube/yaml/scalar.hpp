// What an unquoted word means to kubectl, which reads YAML 1.1 with go-yaml v2 and sends JSON to the API server.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

namespace kr::kube::yaml {

// The types of JSON, with whole numbers apart. `1.0` and `1e3` are whole: that is how they reach the server.
enum class Type : std::uint8_t { Missing, Null, Boolean, Integer, Float, Text, List, Mapping };

// A null, or text as it was written, or the value that the word stands for.
using Resolved = std::variant<std::nullptr_t, std::string_view, bool, std::int64_t, double>;

Resolved resolve(std::string_view word);

Type type_of(const Resolved& resolved);

// Nothing unless its type is Integer.
std::optional<std::int64_t> whole_number(const Resolved& resolved);

}  // namespace kr::kube::yaml
