// YAML and JSON as a small tree that remembers where each value was written.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace kr::kube::yaml {

// For one file, with its aliases expanded. They let everything downstream recurse and copy freely.
constexpr size_t kDeepestNesting = 200;
constexpr size_t kMostValues = 2'000'000;
constexpr size_t kMostText = size_t{64} << 20;

struct Value;
using ValuePtr = std::shared_ptr<const Value>;  // An alias shares its anchor's value.

struct Value {
  enum class Kind : std::uint8_t { Null, Scalar, Sequence, Mapping };
  struct Entry {
    ValuePtr key;  // Always a scalar.
    ValuePtr value;
  };

  Kind kind = Kind::Null;
  bool quoted = false;  // Text, however much it looks like a number or a boolean.
  Span span{};
  std::string text{};
  std::vector<ValuePtr> items{};
  std::vector<Entry> entries{};  // With merge keys resolved.
};

// The documents that are not empty. Throws InputError.
std::vector<ValuePtr> parse(const std::shared_ptr<const SourceFile>& file);

[[noreturn]] void refuse_template(const Span& span);

}  // namespace kr::kube::yaml
