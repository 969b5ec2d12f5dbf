// What a check is asked to do, and what it finds.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "check/trace/timeline.hpp"
#include "core/model.hpp"
#include "search/options.hpp"

namespace kr::check {

struct PropertyResult;

struct Options {
  std::vector<std::string> properties{};  // Empty for the model's defaults.
  bool reduce = true;
  search::Options search{};
  bool coverage = false;      // Settle for every action whether it can fire.
  bool partial_order = true;  // Along with `reduce`.
  // With fewer states than this, it costs more to look for a shortcut than to do without.
  std::uint64_t shortcuts_from = 2000;
  // A graph with real names that has more states than this is looked at for loops before it is whole.
  size_t first_glimpse = size_t{1} << 17;
  bool explains_growth = false;  // If it is cut short.
  // Told of a property whenever it gains a counterexample, which then stands whatever becomes of the rest.
  std::function<void(const PropertyResult&)> on_violation{};

  void tell_if_violated(const PropertyResult& property) const;
};

enum class Verdict { Holds, Violated, Inconclusive };

// Why an invariant is proved.
struct Proof {
  std::string method;                    // "induction", "3-induction", "Spacer"
  std::string scope{};                   // "for any number of Node and Pod". Empty for the model as it stands.
  std::vector<std::string> lemmas{};     // The other invariants that it leans on.
  std::vector<std::string> invariant{};  // What was found to make it inductive, as lines of .kr.
};

// The run that a property's first timeline tells.
struct Decider {
  core::Run run;
  size_t instance;           // Into the property's cases.
  std::vector<int> clocked;  // The actions under whose clocks it was timed. The others cannot affect it.
};

// What a verdict rests on.
enum class Basis {
  Exact,   // The whole model was searched.
  Slices,  // Each workload was searched apart, in a model that can do all that the whole can. A worst case is a bound.
  Run,     // One run of the whole, which was steered there and need not be the shortest.
};

struct PropertyResult {
  std::string name;
  core::PropertyKind kind{};
  Verdict verdict = Verdict::Inconclusive;
  bool certified = false;
  bool vacuous = false;
  std::string note;                   // Why it is vacuous or inconclusive, and what to do about it.
  std::vector<std::string> rests_on;  // The timing parameters that were needed to rule out every run against it.
  // An invariant's counterexamples, one for each offending object and the shortest first; or a `reachable`'s witness.
  // The same goes for liveness. A rate or a deadline has the runs that reach its worst cases, the worst first.
  std::vector<trace::Timeline> timelines;

  // Of a rate, or in milliseconds of a deadline; perhaps kUnbounded. If a scope limit was reached, it may be worse.
  std::optional<core::Int> worst_case;
  core::Int allowed = 0;
  Millis window = 0;

  std::optional<Decider> decider;
  std::optional<Proof> proof;
  // Where a proof fails: a step that breaks induction, from a state that may well be unreachable.
  std::optional<trace::Timeline> obstacle;

  Basis basis = Basis::Exact;
  std::vector<Origin> undecided;  // The workloads for which it is open, if it was decided workload by workload.

  std::string question{};  // Of a review, which has a result for each that it was asked under.
  bool is_advice = false;  // It does not count towards the verdict.

  [[nodiscard]] bool answers_as(const PropertyResult& other) const {
    return name == other.name && question == other.question && is_advice == other.is_advice;
  }
};

// The model itself went wrong: a value out of range, say.
struct ModelError {
  Diagnostic diagnostic;
  trace::Timeline timeline;
  std::optional<Decider> decider{};
};

struct Stats {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  int depth = 0;
  bool exhaustive = false;
  bool plainly_passes = false;  // It took no clocks to show that time never stops; see search/timelock.hpp.
  std::string backend;
  int threads = 0;
  int state_bits = 0;
  int clocks = 0;
  int parts = 1;               // Slices, or 1 for the whole.
  int repeated_parts = 0;      // Those that were like an earlier one, and so not searched.
  bool partial_order = false;  // The counts are those of a search that left orders out.
  std::uint64_t states_resumed = 0;
  std::vector<std::uint64_t> states_by_rank{};  // Empty unless the search was distributed.
  std::uint64_t bytes_sent = 0;
};

struct Growth {
  struct Share {
    std::string name;
    std::uint64_t amount;
  };
  std::uint64_t sampled = 0;
  std::vector<Share> variables;  // With the number of values that each takes, as a whole, in the sample.
  std::vector<Share> actors;     // With the percentage of the steps.
  // If every state had been found: the property whose loops, or worst case, it was looking for.
  std::string unfinished{};
  std::vector<std::string> advice{};
};

struct Result {
  std::vector<PropertyResult> properties;
  std::optional<ModelError> error;  // If set, there are no verdicts.
  std::string stopped;              // Why the search was cut short, if it was.
  Stats stats;
  std::vector<std::string> account;  // How the verdicts were reached, unless by one search of the whole.
  std::vector<std::string> assumptions;
  std::vector<std::string> limits_reached;
  std::vector<std::string> warnings;
  // Sorted. Without Options::coverage, these miss an action that only time rules out, or that a reduction left out.
  std::vector<std::string> never_fired;
  std::vector<std::string> own_never_fired;  // Those that are not the library's.
  std::optional<Growth> growth{};

  [[nodiscard]] Verdict verdict() const;
};

const char* name_of(Verdict verdict);
const char* name_of(Basis basis);

}  // namespace kr::check
