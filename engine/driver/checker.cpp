#include "driver/checker.hpp"

#include <algorithm>

#include "driver/doubts.hpp"
#include "driver/exact/exact.hpp"
#include "driver/hindrances.hpp"
#include "driver/slices/inquest.hpp"
#include "driver/slices/survey.hpp"
#include "driver/witnesses.hpp"
#include "kube/objects/relations.hpp"
#include "language/evaluate/world.hpp"

namespace kr::driver {
namespace {

using check::Verdict;

// A search of the whole is tried if the cluster is no larger than this, and given up past so many states. They are
// counted in states and not in seconds, so that a report is the same on any machine.
struct Attempt {
  size_t slots;
  size_t nodes;
  std::uint64_t states;

  [[nodiscard]] bool suits(const kube::Cluster& cluster) const {
    return cluster.pods.size() <= slots && cluster.nodes.size() <= nodes;
  }
};
constexpr Attempt kBeforeSlicing{8, 6, 20'000};
constexpr Attempt kForShortestRuns{14, 8, 200'000};
constexpr Attempt kLastResort{32, 16, 3'000'000};
constexpr std::uint64_t kForEveryVerdict = 1'000'000;  // Once one property is known to fail.

bool is_settled(const check::Result& result) {
  return result.error || !result.stopped.empty() ||
         std::ranges::count(result.properties, Verdict::Inconclusive, &check::PropertyResult::verdict) == 0;
}

}  // namespace

core::Model Checker::model_of(const kube::Subject& subject, const Variation& variation) {
  return compile_whole(programs_, subject, variation);
}

core::Model Checker::model_with(const kube::Subject& subject, std::vector<syntax::File> more) {
  const syntax::Program program{.files = std::move(more), .base = &programs_.of(subject)};
  return programs_.compile(program, subject.settings, inputs_of(subject), fitted_to(subject, {}));
}

core::Model Checker::outline_of(const kube::Subject& subject) {
  if (!subject.may_be_sliced) return model_of(subject);
  Budget budget;
  const Inputs inputs = inputs_of(subject);
  evaluate::World world(programs_.of(subject), subject.settings, inputs, budget);
  return {.properties = world.properties(), .parameters = world.parameters()};
}

slices::Pieces Checker::pieces_of(const kube::Subject& subject, const std::vector<std::string>& varied) {
  slices::Pieces pieces;
  if (subject.may_be_sliced) {
    const Attempt& whole = has_controller_over_all(*subject.cluster) ? kForShortestRuns : kBeforeSlicing;
    if (!whole.suits(*subject.cluster)) pieces = slices::loose_slices(programs_, subject, varied);
  }
  const auto whole = [&](const Variation& variation) {
    try {
      return model_of(subject, variation);
    } catch (const InputError& error) {
      if (error.diagnostic().code != "too-large" || !subject.has_manifests) throw;
      refuse("too-large", "this cluster is too large to solve whole, and cannot be solved in slices for this", {},
             "give fewer workloads and nodes; beside an autoscaler, --property no_pod_on_deleted_node takes any size");
    }
  };
  return pieces.models.empty() ? slices::Pieces{{whole}, subject.properties} : pieces;
}

check::Result Checker::by_slices(const kube::Subject& subject, Method& method, Budget& budget) {
  const kube::Cluster& cluster = *subject.cluster;
  const auto exactly = [&](std::optional<std::uint64_t> states) {
    return decide_exactly(programs_, subject, method, options_, states, budget);
  };
  // Slices beside a controller that ties them together take several searches each.
  const bool is_tied = has_controller_over_all(cluster) && kForShortestRuns.suits(cluster);
  if (is_tied || (kBeforeSlicing.suits(cluster) && families_in(cluster, false).size() == 1)) {
    std::optional<check::Result> exact = exactly(is_tied ? 2 * kBeforeSlicing.states : kBeforeSlicing.states);
    const bool will_do = exact && exact->stopped.empty() && (!is_tied || is_settled(*exact));
    if (will_do || (exact && budget.exhausted())) return std::move(*exact);
  }
  slices::Brief brief{.method = method, .precedents = &precedents_};
  if (kForShortestRuns.suits(cluster) && subject.effort != kube::Effort::Brief)
    brief.second_opinion = [&] { return exactly(kForShortestRuns.states); };
  check::Result sliced = slices::decide_by_slices(programs_, subject, options_, brief, budget);
  const bool is_exact = sliced.account.empty();
  if (is_exact || is_settled(sliced) || subject.effort != kube::Effort::Full || !kLastResort.suits(cluster))
    return sliced;
  if (sliced.verdict() == Verdict::Violated) {
    std::optional<check::Result> exact = is_tied ? exactly(kForEveryVerdict) : std::nullopt;
    return exact && exact->stopped.empty() ? std::move(*exact) : std::move(sliced);
  }

  // A user who has set a time limit is willing to wait for it.
  const bool has_no_end = budget.has_deadline() || kForShortestRuns.suits(cluster);
  std::optional<check::Result> exact = exactly(has_no_end ? std::nullopt : std::optional(kLastResort.states));
  if (exact && (exact->stopped.empty() || exact->verdict() == Verdict::Violated)) return std::move(*exact);
  if (exact && has_no_end) {
    sliced.stopped = exact->stopped;
    sliced.growth = exact->growth;
  }
  return sliced;
}

// What cannot be sliced and is too large to compile can still have a violation found in it.
check::Result Checker::reach_verdicts(const kube::Subject& subject, Method& method, Budget& budget) {
  // The survey around the slices is a search and an argument, and no proof of the sort that another method is after.
  const bool needs_the_whole =
      subject.may_be_sliced &&
      (subject.cluster->overloads ||
       (!method.searches() && has_controller_over_all(*subject.cluster) && may_be_compiled(subject)));
  if (subject.may_be_sliced && !needs_the_whole && options_.search.peers == nullptr)
    return by_slices(subject, method, budget);
  std::optional<check::Result> exact = decide_exactly(programs_, subject, method, options_, {}, budget);
  return exact ? std::move(*exact) : slices::decide_by_slices(programs_, subject, options_, {method}, budget);
}

bool Checker::is_calm(const kube::Subject& subject, Budget& budget) {
  Method method;
  slices::Searcher searcher(programs_, subject, method, options_, &precedents_, budget);
  slices::Whole whole(programs_, subject, budget);
  slices::Examiner examiner(whole, searcher);
  return slices::is_plainly_calm(whole, examiner, budget);
}

check::Result Checker::check(const kube::Subject& subject, Budget& budget) {
  Method method;
  return decide(subject, method, budget);
}

check::Result Checker::decide(const kube::Subject& subject, Method& method, Budget& budget) {
  check::Result result;
  try {
    result = reach_verdicts(subject, method, budget);
    tell_of_hindrances(programs_, subject, result, budget);
    bear_out_witnesses(programs_, subject, result, budget);
  } catch (const Stopped& stopped) {
    result = {.stopped = stopped.what(), .stats = {.backend = "interpreter"}};
  }
  add_notes_of(subject, result,
               result.stopped.empty() ? properties_beyond_doubt(programs_, subject) : std::set<std::string>());
  return result;
}

void add_notes_of(const kube::Subject& subject, check::Result& result, const std::set<std::string>& beyond_doubt) {
  heed_doubts(subject, result, beyond_doubt);
  result.assumptions.insert(result.assumptions.end(), subject.assumptions.begin(), subject.assumptions.end());
  result.warnings.insert(result.warnings.begin(), subject.warnings.begin(), subject.warnings.end());
  result.limits_reached.insert(result.limits_reached.end(), subject.limits.begin(), subject.limits.end());
}

}  // namespace kr::driver
