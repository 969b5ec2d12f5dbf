// The old side's properties, and the definitions that they rest on, as declarations that can stand beside the new ones.
#pragma once

#include "base/data.hpp"
#include "language/syntax/ast.hpp"

namespace kr::redesign {

struct Graft {
  std::vector<syntax::File> files{};
  Settings settings{};
};

// No model can declare such a name.
inline std::string old_name_of(const std::string& name) { return "old " + name; }

// Whether the property says something else than it did, itself or through a function, or through a constant or a
// parameter that is no part of the design. To rename something everywhere changes nothing.
bool is_reworded(const std::string& property, const syntax::Program& before, const Settings& old_settings,
                 const syntax::Program& after, const Settings& new_settings);

// It takes the old program apart.
Graft graft_of(const std::string& property, syntax::Program before, const Settings& old_settings,
               const syntax::Program& after);

}  // namespace kr::redesign
