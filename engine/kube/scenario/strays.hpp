// What else a folder of manifests may have in it, and which of that deserves a word.
#pragma once

#include <string>

#include "base/files.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {

bool is_model(const Path& path);
bool is_manifest(const Path& path);

// Also true of a near miss, such as `Kind` for `kind` or a bare list of objects, which is refused when it is read.
bool looks_like_object(const Field& document);

// A trace, a report or a baseline.
bool is_own_output(const Field& document);

// The shell makes this file, empty, before the program starts.
bool is_standard_output(const Path& path);

// For a file that is not loaded. True too if there is no telling, as with a link that leads nowhere.
bool could_be_manifest(const Path& path, const Files& files);

}  // namespace kr::kube
