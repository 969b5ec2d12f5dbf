#pragma once

#include "support/program.hpp"

namespace large {

using support::operator+;

inline support::Words scale_down(const std::string& options) {
  return support::Words{"check", SOURCE_ROOT "/tests/models/scale_down.kr"} + support::split(options);
}

// All of a report that must not depend on how the search was made.
inline support::Json substance_of(support::Json report) {
  for (const char* field : {"backend", "threads", "seconds", "states_resumed", "ranks", "states_by_rank", "bytes_sent"})
    report.at("stats").erase(field);
  return report;
}

}  // namespace large
