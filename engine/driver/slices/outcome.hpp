// What the search of one slice comes to. It names nothing, so it serves every slice of that shape.
#pragma once

#include "check/result.hpp"

namespace kr::slices {

// A run of a slice that fails.
struct Suspicion {
  struct Move {
    std::string declared;
    std::vector<core::Int> binding;
    std::vector<size_t> pods{};
    std::vector<size_t> nodes{};
  };
  std::string property;
  std::optional<size_t> blamed;  // Into kube::objects_of.
  std::vector<Move> moves{};
  std::optional<size_t> loop_start{};
};

struct Outcome {
  check::Result result;  // It has no timelines, and only those of the properties that apply.
  std::vector<Suspicion> suspicions{};
  bool lacks_slots = false;
};

// As a checkpoint keeps it.
std::string to_text(const Outcome& outcome);
Outcome outcome_in(const std::string& text);

}  // namespace kr::slices
