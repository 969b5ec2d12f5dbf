// The flags in a container's command and args, as its program receives them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kube/yaml/field.hpp"

namespace kr::kube {

// Any part of it may be a secret, its name included. So a message names a flag only once it has matched one that the
// program is known to have, and gives no value.
struct Flag {
  std::string name;                           // Without its leading dashes.
  std::optional<std::string> attached_value;  // --name=value
  std::optional<std::string> next_word;       // --name value. Go gives it to the flag only if that is no boolean.
  Span span;
  bool is_literal = true;  // No part of its value comes from the environment.

  // It stands for a variable that has no literal value, and so for any flags at all.
  [[nodiscard]] bool is_unresolved() const { return name.starts_with('$'); }
  [[nodiscard]] std::string value(bool is_boolean) const;
  // As Go's strconv.ParseBool reads it.
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] Millis duration() const;
  // For a flag that is known.
  [[noreturn]] void refuse_value(std::string_view wanted) const;
};

// The first container that has the program's name, or runs it by its image or command. Missing if none does.
Field container_running(std::string_view program, const Field& pod_spec);

// Variables are expanded where the container's env gives a literal value, and the script of `sh -c` is split into
// words.
std::vector<Flag> flags_of(std::string_view program, const Field& container);

}  // namespace kr::kube
