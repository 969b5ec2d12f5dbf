// What a change does to the verdicts, property by property and object by object.
#pragma once

#include "driver/gate/premises.hpp"
#include "driver/gate/waivers.hpp"

namespace kr::gate {

// One check. A side that lacks the variant, or has nothing to check in it, has no properties.
struct Side {
  check::Result result{};
  Gaps gaps{};
  Premises premises{};
  std::vector<Origin> namesakes{};  // Each of these names belongs to several objects.
  bool strict = false;
};

struct Change {
  enum class Kind : std::uint8_t { Broken, Gone, Vacuous, Undecided, Fixed, StillFailing, Added, Unchanged };

  Kind kind{};
  Finding finding;       // The old side's if it is gone or fixed, and otherwise the new side's.
  std::string why{};     // It is undecided.
  std::string waiver{};  // The one that covers it, as it was written.

  [[nodiscard]] bool is_regression() const { return kind <= Kind::Vacuous && waiver.empty(); }
};

// A rate or a deadline whose worst case, or what it is measured against, is no longer the same.
struct Move {
  struct Measure {
    core::Int worst_case;
    core::Int allowed;
    Millis window;
    bool exact;  // If not, the true worst case may be worse.
  };
  std::string property;
  core::PropertyKind kind;
  Measure before;
  Measure after;
};

struct Comparison {
  std::vector<Change> changes;  // In the order of their kinds.
  std::vector<Move> moves;
  std::vector<ChangedPremise> premises;
  std::string old_doubt;  // Why that side is inconclusive, if it is.
  std::string new_doubt;

  // Violated means a regression. One that is certain stands, whatever else is in doubt.
  [[nodiscard]] check::Verdict verdict() const;
};

// A waiver of a whole property also covers its going, or becoming vacuous, and is then marked as matched.
Comparison compare(const Side& before, const Side& after, std::vector<Waiver>& waivers);

const char* name_of(Change::Kind kind);

}  // namespace kr::gate
