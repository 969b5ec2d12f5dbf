// Finds the line of a template that each part of a rendered document comes from.
#pragma once

#include "kube/yaml/tree.hpp"

namespace kr::kube {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text);

// A copy whose places are in `source`. What the template does not spell out, such as the result of an `include` or a
// `toYaml`, is placed at the nearest key around it that it does.
yaml::Value placed_in_template(const yaml::Node& document, const Lines& rendered, const SourceFile& source);

}  // namespace kr::kube
