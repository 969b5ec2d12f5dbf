// What `help` says of the words that a condition can use.
#pragma once

#include "cli/prompt/session.hpp"

namespace kr::prompt {

// The operators, the fields by name alone, and the helpers.
void add_glossary(Session& session);

// For "fields", "helpers", a kind, or a name that the model declares. False if it is none of these.
bool add_entry(Session& session, const std::string& word);

}  // namespace kr::prompt
