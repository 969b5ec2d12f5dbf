// The kinds of text that the API server takes for names, labels and the like.
#pragma once

#include <string_view>

#include "kube/yaml/field.hpp"

namespace kr::kube {

struct TextFormat {
  std::string_view name;
  bool (*accepts)(std::string_view);
  std::string_view noun;
  std::string_view rule;
};

// Null if there is none.
const TextFormat* format_named(std::string_view name);

// Refuses the field unless the text, which is its own or is made from it, has the format.
void require_format(const Field& field, std::string_view text, const TextFormat& format);

}  // namespace kr::kube
