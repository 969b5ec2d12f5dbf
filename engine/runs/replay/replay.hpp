// Whether a saved trace still violates a property in today's model.
#pragma once

#include "base/budget.hpp"
#include "check/result.hpp"
#include "runs/replay/arena.hpp"
#include "runs/replay/obstacle.hpp"
#include "runs/replay/script.hpp"

namespace kr::replay {

struct Replay {
  // From the least that can be said against the model to the most.
  enum class Outcome {
    Impossible,    // Some step cannot be taken, and those before it show nothing.
    Harmless,      // Every step is taken, and shows nothing.
    Inconclusive,  // A scope limit cuts a step, or its times or its ending could not be settled.
    Reaches,       // It is a witness.
    Fails,         // It meets an error in the model.
    Violates,
  };

  Outcome outcome{};
  std::string property;
  core::PropertyKind kind{};
  trace::Timeline timeline{};
  std::vector<size_t> added{};         // The steps of the timeline that are not the trace's.
  std::optional<Obstacle> obstacle{};  // Set if it is Impossible, or a limit cuts a step.
  std::optional<Obstacle> detour{};    // What stopped the trace before steps were added.
  std::string why{};                   // That it is Harmless or Inconclusive. Empty if the timeline's measure says it.
  std::optional<check::ModelError> error{};
  core::Int allowed = 0;  // These two go with the timeline's worst_case.
  Millis window = 0;
  bool certified = false;  // By Z3, which takes a model that can be compiled.

  [[nodiscard]] bool decides() const { return outcome >= Outcome::Reaches; }
};

struct Brief {
  Script script;  // It must be whole.
  std::string property;
  std::optional<Origin> blamed{};  // What the trace blames, if it is a trace of this property.
  // If not, it tries first to fill in the steps that time forces on parts that have no bearing on the property.
  bool reduces = true;
};

// Throws Stopped.
Replay replay(Arena& arena, const Brief& brief, Budget& budget);

}  // namespace kr::replay
