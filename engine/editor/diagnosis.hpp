// Compiles a buffer as `check` would, for its first error.
#pragma once

#include "editor/company.hpp"

namespace kr::editor {

struct Diagnosis {
  Company company;
  std::optional<Diagnostic> error{};
  bool is_certain = true;  // If not, it may be none with the user's own manifests.
  bool parses = true;
};

Diagnosis diagnose(const View& view);

}  // namespace kr::editor
