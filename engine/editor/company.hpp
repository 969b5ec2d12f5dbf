// What a file is compiled together with. `check` is told that, and an editor has to find it out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "editor/workspace.hpp"

namespace kr::editor {

struct Company {
  std::vector<Path> models;
  bool has_library = false;
  bool has_operators = false;  // Then `check` makes up its own cluster if it is given none.
  // A scenario whose own manifests can be used. Otherwise the sample cluster stands in for them.
  std::optional<std::filesystem::path> scenario{};
  std::string variant{};
};

// As the first variant that has it, of a scenario in its folder or the one above; or else by itself.
Company usual_company(const View& view);

// Where a name that is unknown in the usual company might come from: a neighbour that imports the file, or the library,
// which `check` adds to any model that comes with manifests.
std::vector<Company> wider_companies(const View& view, const Company& usual, const std::string& name);

// The file that an import in `from` names.
Path imported_by(const Path& from, std::string_view quoted);

// The files and all that they import, by identity_of, as far as they can be read.
std::vector<Path> with_imports(const std::vector<Path>& roots, const Files& files);

}  // namespace kr::editor
