// A container's command and args, as its program receives them.
#pragma once

#include <string>
#include <vector>

#include "kube/yaml/field.hpp"

namespace kr::kube {

struct Word {
  std::string text;
  Span span;
};

// Expands $(NAME) where the container's env gives a literal value, and splits the script of `sh -c` into words.
std::vector<Word> command_line(const Field& container);

struct Flag {
  std::string name;                           // Without its leading dashes.
  std::optional<std::string> attached_value;  // --name=value
  std::optional<std::string> next_word;       // --name value. Go gives it to the flag only if that is no boolean.
  Span span;
};

std::vector<Flag> flags_in(const std::vector<Word>& words);

}  // namespace kr::kube
