#pragma once

#include "cli/prompt/session.hpp"

namespace kr::prompt {

struct Completion {
  std::string stem;           // With which the line ends.
  explore::Words candidates;  // Each begins with it.
};

Completion complete(const Session& session, const std::string& line);

}  // namespace kr::prompt
