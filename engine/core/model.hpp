// The core form, which is all that the search, Z3 and the reports know of a model: a fixed row of integer slots,
// guarded atomic actions with time bounds, and properties. Nothing in it is quantified, indexed or called.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "base/units.hpp"
#include "core/expr.hpp"
#include "core/fold.hpp"
#include "core/type.hpp"

namespace kr::core {

struct SymmetricType {
  std::string name;
  std::vector<std::string> members;
  std::vector<int> twin;  // For each member, the first one that no table or property tells apart from it.
};

// Ties a slot or an action to a member of a symmetric type: its like for member m is `stride * (m - member)` away.
struct Coordinate {
  int type;
  int member;
  int stride;
};
using Coordinates = std::vector<Coordinate>;

struct Slot {
  std::string name;  // "pod[pod-1].phase"
  const Type* type;
  Range range;
  Coordinates coordinates;
  bool bookkeeping = false;  // A process's place or locals, or a watch's history: not worth showing as a change.
};

// Literal text, then a value if there is a type.
struct Phrase {
  std::string text;
  const Type* type = nullptr;
  std::vector<Expr> cells{};
  Expr fails = kFalse;  // The value is then shown as "?".
};
using Sentence = std::vector<Phrase>;

// A sentence that applies where `when` is true: a `say`, a `limit` or an error.
struct Remark {
  Expr when;
  Sentence sentence;
  Span span;
};

struct Update {
  int slot;
  Expr value;
};

enum class Fairness { None, Weak, Strong };

// One instance of an action. Every expression is over the state before the step.
struct Action {
  std::string actor;
  std::string name;
  std::string id;
  std::string subject;       // Its own indices and arguments, in words.
  std::string declared;      // "autoscaler.scale_down.taint": the same for every instance.
  std::vector<Int> binding;  // The actor's indices, then the process's, then its arguments.
  bool in_library = false;
  Span span;
  int family = 0;  // The first action made from the same declaration.
  Coordinates coordinates;
  Fairness fairness = Fairness::Weak;

  Expr guard = kFalse;  // While it is true, the clock runs.
  Expr fires = kFalse;  // The guard, and no limit or error in the body.
  Expr after = 0;
  Expr within = 0;
  std::vector<int> timing_parameters;
  std::vector<Update> updates;  // Simultaneous, by ascending slot.
  std::vector<Remark> says;
  std::vector<Remark> limits;  // Like the errors, these matter only where the guard is true.
  std::vector<Remark> errors;
};

struct Watch {
  std::string name;
  int sync;                   // The action that brings it up to date.
  std::vector<Update> cells;  // Each slot of the cache, with its source.
};

enum class PropertyKind { Invariant, Reachable, Liveness, Rate };

// Safety covers invariants and reachable states. `always eventually c` is `true leadsto c`.
enum class Claim { Safety, Eventually, LeadsTo, EventuallyAlways, Deadline, Rate };

struct Property {
  // One for each choice of the property's parameters, and of those of a liveness property's `forall`.
  struct Case {
    Expr condition;  // For liveness, what is awaited. For a rate, what is true across a counted step.
    int blame = 0;   // Into Model::origins.
    Sentence outcome{};

    // The rest is for liveness and rates.
    Coordinates members{};                      // The symmetric values among the choices, without strides.
    Expr premise = kTrue;                       // From when `condition` is awaited.
    Expr assuming = kTrue;                      // Only behaviours in which this ends up true for good are considered.
    std::optional<std::vector<int>> actions{};  // If set, a rate counts only these.
    Millis time = 0;                            // A deadline, or a rate's window.
    Int most = 0;
    Int weight = 1;  // What each step counts for.
    // The same as `time` and `most`, which mean nothing where these depend on unknowns.
    Expr time_term = 0;
    Expr most_term = 0;
  };

  std::string name;
  PropertyKind kind{};
  Claim claim = Claim::Safety;
  std::string comment;
  Span span;
  bool applies = true;
  bool by_default = true;
  bool of_steps = false;
  std::vector<Case> cases;
  std::optional<Expr> trigger;
  bool declares_trigger = false;
  std::string advice;
  std::vector<Remark> errors;
};

struct Parameter {
  std::string name;
  std::string value;
  std::string comment;
  const Type* type = nullptr;
  Int number = 0;      // The value of its first cell.
  bool scope = false;  // It is there only to keep a search finite, and nobody has set it.
};

// A parameter that is left open: it has any one value in its range, for the whole of a run.
struct Unknown {
  std::string name;
  const Type* type;
  Range range;
};

struct Model {
  Pool pool;
  std::vector<std::shared_ptr<const Type>> types;
  std::vector<std::string> strings;  // The first of these, and of the origins, is the empty one.
  std::vector<Origin> origins;
  std::vector<SymmetricType> symmetric;
  std::vector<Slot> slots;
  std::vector<State> initial;
  std::vector<Action> actions;
  std::vector<Watch> watches;
  std::vector<Remark> errors;  // In guards and time bounds: to reach such a state is an error.
  std::vector<Property> properties;
  std::vector<Parameter> parameters;
  std::vector<std::string> assumptions;

  // With any of these the model is open, and only Z3 can work on it. A value with which it would not compile counts as
  // one of the `errors`. It has no `assumptions`, and its `parameters` say nothing of what depends on an unknown.
  std::vector<Unknown> unknowns;
  std::vector<std::vector<Update>> open_starts;  // For each initial state, the slots that depend on unknowns.

  // An initial state, open or not.
  std::vector<Expr> start(size_t index);

  [[nodiscard]] bool waits(const Action& action) const { return pool.range(action.after).hi > 0; }
  [[nodiscard]] bool timed(const Action& action) const {
    return action.guard != kFalse && (waits(action) || pool.range(action.within).lo < kUnbounded);
  }
  // If no action is like this, time can always pass again.
  [[nodiscard]] bool may_stop_time(const Action& action) const {
    const Millis deadline = pool.range(action.within).lo;
    return action.guard != kFalse && (deadline <= 0 || pool.range(action.after).hi > deadline);
  }

  [[nodiscard]] State successor(const State& state, const Action& action) const;
  // Turns an expression over the step (Old before it, Slot after) into one over the state before it.
  Rewriter across(const Action& action);
  // The like of a slot or action for the first twin of each of its members: the same number for all that are alike.
  [[nodiscard]] int representative(int index, const Coordinates& coordinates) const;
};

// A run from an initial state. Times are absent until Z3 has fitted them.
struct Run {
  // For a run that ends with time stopped: how long an action has waited by then.
  struct Waited {
    int action;
    Range time;
  };
  // The time from entering one state to entering another. The run's end counts as one state more.
  struct Stretch {
    size_t from;
    size_t to;
    Range time;
  };

  int initial = 0;
  std::vector<int> actions;
  std::vector<Waited> final_clocks{};
  std::optional<Stretch> stretch{};
  // The steps from here on repeat for ever, and time passes meanwhile. If there are none, the run ends at rest.
  std::optional<size_t> loop_start{};
  bool instant_loop = false;    // They repeat without any time passing.
  Millis round_time = 0;        // The least that the loop takes, once it has settled.
  std::vector<State> states{};  // One more than the actions.
  std::vector<Millis> times{};  // Of each action.

  [[nodiscard]] const State& last() const { return states.back(); }
  // Of a run with no steps, its only state.
  [[nodiscard]] const State& before_last() const { return states[states.size() > 1 ? states.size() - 2 : 0]; }
};

// Fills in the states. False if some step cannot be taken; a last step that is cut or fails changes nothing.
bool replay(const Model& model, Run& run);

std::string format_value(const Model& model, const Type& type, std::span<const Int> cells);
std::string format_slot(const Model& model, int slot, Int value);
std::string format_sentence(const Model& model, const Sentence& sentence, const Evaluator& value_of);

const char* name_of(PropertyKind kind);

}  // namespace kr::core
