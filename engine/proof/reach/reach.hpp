// Whether any run meets a goal, decided by Z3.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "check/smt/certificate.hpp"
#include "core/goal.hpp"
#include "core/model.hpp"

namespace kr::reach {

// A goal that the user says is never met. It is used only once that is proved.
struct Lemma {
  std::string name;
  core::Goal broken;
};

struct Question {
  std::string claim;  // For progress and certificates: "no_pod_on_deleted_node".
  core::Model model;  // It may be open. Unless `reduce`, it is taken as it is.
  std::vector<core::Goal> goals;
  std::vector<Lemma> lemmas{};
  core::Expr assumption = core::kTrue;  // Over the unknowns.
  bool reduce = true;
  bool certify = false;
  Millis patience = 0;  // About how long to try before giving up.
};

struct Answer {
  enum class Kind { Unreachable, Reachable, Unknown };
  Kind kind = Kind::Unknown;

  // Unreachable. Z3 has checked the obligations afresh, whichever method found the invariant.
  std::string method{};
  std::vector<std::string> lemmas{};  // Those that were proved along with it, and used.
  smt::Certificate certificate{};     // If asked for.

  // Reachable: a run that meets `goal`, with a step goal's step last, and with no states or times yet. Unless
  // `shortest`, a shorter one may exist. It has timestamps under the clocks of `clocked`, and the other actions cannot
  // affect it.
  size_t goal = 0;
  std::vector<core::Int> unknowns{};
  core::Run run{};
  bool shortest = false;
  std::vector<int> clocked{};

  // Unknown: a step to `goal` from a state that satisfies all that is known. The run has two states and one action, or
  // for a step goal may have three and two; `unknowns` is set too. Only the `relevant` slots' values matter.
  std::optional<core::Run> obstacle{};
  std::vector<int> relevant{};
};

class Guided;

// Throws Stopped if the budget runs out, but not if only patience does. `guided` is for the same question, and is then
// the first method after plain induction.
Answer decide(Question question, Budget& budget, Guided* guided = nullptr);

// Shrinks the model to what can affect the goals and the lemmas.
void reduce_to_goals(Question& question, Budget& budget);

// Whether time can always pass again, shown from the actions alone and for all values that meet the assumption. False
// means "not shown".
bool time_always_passes(const core::Model& model, core::Expr assumption, Budget& budget);

}  // namespace kr::reach
