// The words that mean something in a model.
#pragma once

#include <set>

#include "runs/explore/design.hpp"

namespace kr::explore {

using Words = std::set<std::string>;

// Those with which an expression can begin.
Words opening_words(const Design& design);

// Those that can follow `path` and a dot. Its indices are of no account: "pod[p].container".
Words words_after(Design& design, std::string_view path);

// The names of a model's variables, without their indices and fields.
Words variable_names(const evaluate::Stepper& stepper);

// An action's id as one word.
std::string compact_id(const evaluate::Stepper& stepper, walk::Instance instance);

// Those of `instances` that the words pick out: by a whole id, or else by parts of one.
std::vector<walk::Instance> matching(const evaluate::Stepper& stepper, const std::vector<walk::Instance>& instances,
                                     const std::vector<std::string>& words);
// The same among all that the model has. Where an action has very many, it looks only at the members that the words
// name, or else at the first few.
std::vector<walk::Instance> matching(const evaluate::Stepper& stepper, const std::vector<std::string>& words);

bool is_word_letter(char letter);

}  // namespace kr::explore
