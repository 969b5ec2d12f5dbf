// The two parsers, which feed a Builder. None of their messages has any of the text in it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kube/yaml/builder.hpp"

namespace kr::kube::yaml {

// The text that is still to be read, and where it starts.
struct Cursor {
  std::string_view rest;
  int line = 1;
  int column = 1;

  void advance(size_t bytes);
  [[nodiscard]] Cursor past_space() const;
};

// Go reads half a surrogate pair as U+FFFD, where other parsers refuse it.
void replace_lone_surrogates(std::string& json);

// Reads one JSON object after another, and leaves the cursor after the last. It says why if the next one has begun
// and is not JSON.
std::optional<JsonFault> read_json(Cursor& cursor, Builder& builder);

// Reads all that is left. Throws InputError.
void read_yaml(const Cursor& cursor, Builder& builder);

}  // namespace kr::kube::yaml
