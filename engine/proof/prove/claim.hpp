// The things that a proof consists of, and how far each has got.
#pragma once

#include <optional>
#include <set>

#include "check/agenda.hpp"
#include "check/trace/timeline.hpp"
#include "proof/reach/reach.hpp"

namespace kr::prove {

// That no run meets any of some goals: an invariant's violations, the errors, a scope limit, or a trigger.
struct Claim {
  enum class Kind { Invariant, NoError, NoLimit, NoTrigger };

  Kind kind{};
  std::string name{};
  size_t property = 0;                     // Of an invariant or a trigger.
  std::vector<check::Purpose> purposes{};  // Those that no run is known to meet.
  std::set<std::string> depends_on{};      // Open parameters.

  bool refuted = false;
  bool stops_time = false;  // It is a limit in a step with a deadline.
  bool searched = false;    // The explorer has ruled it out for the present values.
  std::optional<reach::Answer> proof{};
  bool general = false;  // The proof is for all values of `depends_on`.
  std::optional<trace::Timeline> obstacle{};

  // For the present values, that is.
  [[nodiscard]] bool stands() const { return !refuted && (proof || searched); }
  // What is left to ask: for the open model, and for the closed one.
  [[nodiscard]] bool wants_open() const { return !purposes.empty() && !depends_on.empty() && !general; }
  [[nodiscard]] bool wants_closed() const { return !purposes.empty() && !proof && !searched; }
};

// In the order in which to try them.
struct Claims {
  std::vector<Claim> invariants;  // One for each selected property.
  Claim no_error{Claim::Kind::NoError, "no error is reachable"};
  std::vector<Claim> limits;
  std::vector<Claim> triggers;

  [[nodiscard]] bool proves(size_t property) const {
    return !invariants[property].refuted && invariants[property].proof && no_error.proof;
  }
  [[nodiscard]] bool proves_any() const {
    return std::ranges::any_of(invariants, [&](const Claim& claim) { return proves(claim.property); });
  }
};

}  // namespace kr::prove
