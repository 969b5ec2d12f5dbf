// One trace as every format tells it: which steps are shown, in which lanes, and the words around them.
#pragma once

#include "report/render/essence.hpp"

namespace kr::drawing {

enum class Tone { Bad, Good, Neutral };

struct Row {
  enum class Kind { Step, Fold, Refused };

  Kind kind = Kind::Step;
  size_t index = 0;  // Of the step; of the first that is folded away; or that the refused one would have had.
  size_t lane = 0;   // A fold has none.
  std::string text{};
  std::string warning{};  // What a stale view lacks, or why the step is refused.
  std::string remark{};   // That it is counted, or that a wait begins.
  bool in_loop = false;
  bool opens_loop = false;
  bool violates = false;
  std::optional<size_t> cause{};  // In brief, the nearest kept step that it depends on.
};

struct Story {
  const trace::Saved* saved = nullptr;
  std::string title{};
  std::string description{};
  Tone tone = Tone::Neutral;
  std::string verdict{};  // "VIOLATED"
  std::string summary{};  // "7 steps, shortest possible"
  std::vector<std::string> opening{};
  std::vector<std::string> lanes{};  // Actors, in the order in which they first act.
  std::vector<Row> rows{};
  std::string loop{};  // What is said of the rows that repeat.
  std::vector<std::string> closing{};
  std::string hidden{};   // What --hide or --brief left out.
  bool is_brief = false;  // It shows no variables.

  [[nodiscard]] const trace::Step& step(const Row& row) const { return saved->timeline.steps.at(row.index); }
  // The row that shows this step, unless it is hidden or folded away.
  [[nodiscard]] std::optional<size_t> row_of(size_t step) const;
  // "VIOLATED no_pod_on_deleted_node"
  [[nodiscard]] std::string headline() const;
  // These are empty for a fold, and all but the number for a refused step.
  [[nodiscard]] static std::string number(const Row& row);
  [[nodiscard]] std::string time(const Row& row) const;
  // "pod[web-0].phase = Running", without the actor's own name in front.
  [[nodiscard]] std::vector<std::string> changes(const Row& row) const;
  // The first few, and then "and 5 more".
  [[nodiscard]] std::vector<std::string> brief_changes(const Row& row) const;
};

// What is folded away: the background and the middle of a rate's long run, which only says the same again; just the
// background; or nothing.
enum class Detail { Folded, Focused, Whole };

// "kubelet" names every kubelet[NODE] too.
bool is_named(const std::string& actor, const std::string& name);

// "5s" for a deadline, "12" for a rate, or "unbounded".
std::string amount(const trace::Saved& saved, std::int64_t value);

// The story refers to `saved`.
Story tell(const trace::Saved& saved, const std::vector<std::string>& hidden, Detail detail);
// The kept steps from `first` and before `end`, with a fold for each stretch between them.
Story tell_briefly(const trace::Saved& saved, const Essence& essence, size_t first, size_t end);

}  // namespace kr::drawing
