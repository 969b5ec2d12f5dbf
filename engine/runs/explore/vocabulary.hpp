// The words that mean something in a model.
#pragma once

#include <set>

#include "runs/explore/design.hpp"

namespace kr::explore {

using Words = std::set<std::string>;

// Those with which an expression can begin.
Words opening_words(const Design& design);

// Those that can follow `path` and a dot. Its indices are of no account: "pod[p].container".
Words words_after(const Design& design, std::string_view path);

// The names of a model's variables, without their indices and fields.
Words variable_names(const core::Model& model);

// An action's id as one word.
std::string compact_id(const core::Action& action);

// Those of `actions` that the words pick out: by a whole id, or else by parts of one.
std::vector<int> matching(const core::Model& model, const std::vector<int>& actions,
                          const std::vector<std::string>& words);

bool is_word_letter(char letter);

}  // namespace kr::explore
