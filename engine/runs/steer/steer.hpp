// Looks for a run of a whole model, however large, that fails as a smaller or looser one did.
#pragma once

#include "base/budget.hpp"
#include "check/trace/timeline.hpp"
#include "language/evaluate/world.hpp"
#include "runs/steer/aim.hpp"

namespace kr::steer {

// A run that violates the property or, for a `reachable`, witnesses it. It has been taken step by step, and has the
// earliest timestamps. Nothing proves nothing: it gives up after an amount of work that is the same on every machine.
// The first of the timeline's objects is the one that is blamed, if any. The world is left in its initial state.
std::optional<trace::Timeline> steer(evaluate::World& world, const Aim& aim, Budget& budget);

struct Finding {
  std::string property;
  trace::Timeline timeline;
};

// How long to go on with random runs once the advice has failed.
enum class Effort : std::uint8_t { Brief, Full };

struct Findings {
  std::vector<Finding> all{};
  bool met_a_limit = false;  // Some run was cut by the model's scope.
};

// The same, and then whatever else that run shows: one finding for each of `properties` and each object that it blames.
// The aim's own comes first, and there is none without it.
Findings steer(evaluate::World& world, const Aim& aim, const std::vector<std::string>& properties, Effort effort,
               Budget& budget);

// Whether fair random runs fail as this one does. The first step of it that need never happen, or else the first of
// `choice`, is tried in every way there is. It gives up once the world has done so much work.
Odds odds_of(evaluate::World& world, const std::string& property, const trace::Timeline& run, const std::string& choice,
             std::uint64_t most_work, Budget& budget);

// What each instance of an action says at the end of one fair run, which is at rest if the model comes to rest soon.
std::vector<std::string> last_words(evaluate::World& world, const std::string& declared, Budget& budget);

}  // namespace kr::steer
