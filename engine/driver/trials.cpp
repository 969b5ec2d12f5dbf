#include "driver/trials.hpp"

#include <algorithm>

#include "driver/gate/findings.hpp"
#include "kube/objects/cluster.hpp"

namespace kr::driver {
namespace {

using gate::blames;

// Counted in states and not in seconds, so that a report is the same on any machine. Both grow with the check itself.
std::uint64_t states_of_a_trial(const check::Result& before) {
  return std::max<std::uint64_t>(200'000, 2 * before.stats.states);
}
std::uint64_t allowance(const check::Result& before) {
  return std::max<std::uint64_t>(500'000, 4 * before.stats.states);
}

constexpr std::uint64_t kCostOfLoading = 12'500;
constexpr std::uint64_t kCostOfAPod = 100;

bool holds_for(const Origin& object, const check::PropertyResult& property, bool steps_were_cut) {
  if (property.verdict != check::Verdict::Violated) return property.verdict == check::Verdict::Holds;
  // A finished search names every offender. But behind their verdict, a cut step may have left this one's open.
  const auto is_anonymous = [](const trace::Timeline& timeline) { return timeline.objects.empty(); };
  const auto is_it = [&](const Origin& workload) { return is_same_name(workload, object); };
  return !blames(property, object) && std::ranges::none_of(property.undecided, is_it) &&
         std::ranges::none_of(property.timelines, is_anonymous) &&
         (!steps_were_cut || property.kind == core::PropertyKind::Invariant);
}

}  // namespace

Trials::Trials(const kube::Subject& subject, const check::Result& before, Checker& checker, Budget::Limits limits)
    : subject_(subject), before_(before), checker_(checker), limits_(std::move(limits)) {
  limits_.states = std::min(limits_.states.value_or(UINT64_MAX), states_of_a_trial(before));
}

std::optional<Millis> Trials::time_left() const {
  if (!limits_.time) return {};
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  return *limits_.time - std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
}

std::string Trials::obstacle() const {
  if (limits_.interrupted != nullptr && *limits_.interrupted) return "the run was interrupted";
  if (time_left().value_or(1) <= 0) return "the run reached --timeout";
  if (spent_ >= allowance(before_))
    return "the run's allowance of trials is spent; --workload gives it all to one workload";
  return {};
}

bool Trials::is_newly_violated(const check::PropertyResult& after) const {
  if (after.verdict != check::Verdict::Violated) return false;
  const auto before = std::ranges::find(before_.properties, after.name, &check::PropertyResult::name);
  if (before == before_.properties.end()) return true;
  return before->verdict != after.verdict || std::ranges::any_of(after.timelines, [&](const trace::Timeline& timeline) {
           return !timeline.objects.empty() && !blames(*before, timeline.objects.front());
         });
}

bool Trials::is_left_open(const check::PropertyResult& after) const {
  const auto before = std::ranges::find(before_.properties, after.name, &check::PropertyResult::name);
  return after.verdict == check::Verdict::Inconclusive &&
         (before == before_.properties.end() || before->verdict == check::Verdict::Holds);
}

// Nothing if the change takes the input out of what is modelled, where a pass would mean nothing.
std::optional<kube::Subject> Trials::amend(const kube::Candidate& candidate,
                                           const std::optional<Origin>& blamed) const {
  const auto edit = [&](std::vector<kube::Field>& documents, bool of_event) {
    documents = patched(documents, candidate.patch);
    if (!of_event) std::ranges::move(added_by(candidate.patch), std::back_inserter(documents));
  };
  kube::Subject amended = subject_.reload({edit, blamed ? std::vector{*blamed} : std::vector<Origin>()});
  if (amended.ignored.size() > subject_.ignored.size()) return {};
  amended.properties = subject_.properties;
  for (const std::string& name : candidate.safeguards) {
    if (!amended.properties.empty() && std::ranges::count(amended.properties, name) == 0)
      amended.properties.push_back(name);
  }
  // What is asked for by name may apply only to the workloads that are now left out.
  amended.skips_inapplicable = true;
  amended.effort = kube::Effort::Trial;
  // A change can be neither credited with these nor blamed for them, and they cost the most.
  for (const check::PropertyResult& property : before_.properties) {
    if (property.verdict == check::Verdict::Inconclusive &&
        std::ranges::count(candidate.safeguards, property.name) == 0)
      amended.left_out.push_back(property.name);
  }
  return amended;
}

Trials::Outcome Trials::run(const kube::Candidate& candidate, const std::optional<Origin>& blamed) {
  spent_ += kCostOfLoading + kCostOfAPod * subject_.cluster->pods.size();
  check::Result after;
  size_t caps = 0;
  try {
    const std::optional<kube::Subject> amended = amend(candidate, blamed);
    if (!amended) return {};
    caps = amended->limits.size();
    Budget::Limits limits = limits_;
    limits.time = time_left();
    Budget budget(limits);
    after = checker_.check(*amended, budget);
  } catch (const InputError&) {
    return {.finished = true};
  } catch (const InternalError& error) {
    warnings.push_back(std::string("the trial of a remedy met a fault in kuberace: ") + error.what());
    return {};
  } catch (const std::bad_alloc&) {
    return {};
  }
  spent_ += after.stopped.empty() ? after.stats.states : limits_.states.value();
  if (after.error || !after.stopped.empty()) return {};
  if (std::ranges::any_of(after.properties, [&](const auto& property) { return is_left_open(property); })) return {};

  Outcome outcome{.finished = true, .limited = !after.limits_reached.empty()};
  if (std::ranges::any_of(after.properties, [&](const auto& property) { return is_newly_violated(property); }))
    return outcome;
  for (const check::PropertyResult& before : before_.properties) {
    const auto property = std::ranges::find(after.properties, before.name, &check::PropertyResult::name);
    const bool applies = property != after.properties.end();
    if ((!applies || property->vacuous) && !candidate.keeps_trigger_away) continue;
    if (!applies || (blamed ? holds_for(*blamed, *property, after.limits_reached.size() > caps)
                            : property->verdict == check::Verdict::Holds))
      outcome.holding.push_back(before.name);
  }
  return outcome;
}

}  // namespace kr::driver
