// The documents in a file of YAML or JSON, read as `kubectl apply` reads them.
#pragma once

#include <optional>
#include <vector>

#include "kube/yaml/tree.hpp"

namespace kr::kube::yaml {

// They let everything downstream recurse freely. Aliases may repeat this much more than their file has written out.
constexpr size_t kDeepestNesting = 200;
constexpr size_t kMostAliasedValues = 2'000'000;
constexpr size_t kMostAliasedText = size_t{64} << 20;

// They are often half of a dump, and say nothing of what the objects are now.
enum class ManagedFields : std::uint8_t { Drop, Keep };

// The documents that are not empty. Throws InputError.
std::vector<Value> parse(SourceFile file);

// Where a stream stops being JSON objects.
struct JsonFault {
  Span start;  // Of the object.
  Span problem;
  bool is_cut_off = false;
};

struct JsonStream {
  std::vector<Value> objects;
  std::optional<JsonFault> fault;  // In the next object.
  std::optional<Span> other_text;  // What follows them and does not begin as an object.
};

// For a file that is never YAML. It keeps managedFields. Throws InputError.
JsonStream parse_json(SourceFile file);

[[noreturn]] void refuse_template(const Span& span);
[[noreturn]] void refuse_bytes(std::string_view problem, const Span& span);

}  // namespace kr::kube::yaml
