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
  // Of manifests: the workloads and the other objects that properties are about.
  std::vector<Origin> objects{};
  std::vector<std::string> declared{};  // Every property, whether or not it applies.
};

struct Change {
  enum class Kind : std::uint8_t {
    Broken,
    Hidden,    // It is violated, but for a change to the property itself or to a time bound.
    Weakened,  // The property allows more than it did.
    Gone,
    Vacuous,
    Undecided,
    Advised,  // New, but only advice.
    Fixed,
    StillFailing,
    Removed,  // With the objects that it was about.
    Added,
    Unchanged
  };

  Kind kind{};
  Finding finding;                   // The old side's if it is gone or fixed, and otherwise the new side's.
  std::string why{};                 // It is undecided, hidden or weakened.
  std::string waiver{};              // The one that covers it, as it was written.
  std::optional<Finding> earlier{};  // If it still fails, but failed for another reason.
  bool may_be_waived = false;        // Though it is undecided: the doubt is only whether it has been loosened.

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

Comparison compare(const Side& before, const Side& after, const std::vector<Waiver>& waivers);

// Sorts the changes, and marks those that are waived. A waiver of a whole property also covers its going, or becoming
// weaker or vacuous, and is then marked as matched.
void conclude(Comparison& comparison, std::vector<Waiver>& waivers);

// It is violated on both sides.
Change still_failing(const Finding& before, const Finding& after);

const char* name_of(Change::Kind kind);

}  // namespace kr::gate
