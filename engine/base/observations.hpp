// What was seen of a real system, in terms of a model's state.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace kr {

// A field of the struct that the model's action `watcher.VIEW(index)` says.
struct Cell {
  std::string view;
  size_t index = 0;
  std::string field;

  auto operator<=>(const Cell&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

struct Observation {
  struct Change {
    Cell cell;
    std::int64_t value = 0;
    std::optional<std::string> text{};  // In place of the value, as a manifest has it. Empty for the first value.
    bool is_input = false;              // A text that is no value of the cell's type is then bad input, not a refusal.
  };
  struct Condition {
    Cell cell;
    std::int64_t least = 0;
    std::vector<std::int64_t> among{};  // Empty for any value.
  };
  // Who may make the changes, where there are outside actions.
  enum class Agent : std::uint8_t { Any, PreferablyModel, Outside };
  // A hint has only conditions. They are likely to hold, and a run need not meet them.
  enum class Source : std::uint8_t { Seen, Assumed, Hint };

  std::vector<Change> changes{};
  std::vector<Change> side_effects{};   // They may come with the changes, or on the way to them.
  std::vector<Condition> conditions{};  // They hold as the last change is made.
  Agent agent = Agent::Any;
  std::vector<std::string> outside_actions{};  // Those that may bring it about, as "actor.action" or "actor.".
  Source source = Source::Seen;
  Span span{};
  std::string text{};
  std::string advice{};  // For when the model cannot explain it.
};

struct Observations {
  std::vector<Cell> followed;  // These change only as the observations say.
  std::vector<Observation> sequence;
};

}  // namespace kr
