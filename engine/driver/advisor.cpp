#include "driver/advisor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "driver/gate/causes.hpp"
#include "driver/trials.hpp"
#include "language/evaluate/stepper.hpp"
#include "runs/steer/steer.hpp"

namespace kr::driver {
namespace {

struct Finding {
  std::string property;
  kube::Topics topics;
  trace::Timeline* timeline;
  size_t most_remedies;
  std::map<size_t, bool> remedies{};  // By the candidate's index: whether it is known only within a scope limit.
  size_t refuted = 0;
  size_t cut_short = 0;
};

// Whether `inner` is `outer`, or lies inside it.
bool is_within(const Citation& inner, const Citation& outer) {
  if (!is_same_name(inner.object, outer.object) || inner.object.file != outer.object.file) return false;
  return outer.path.empty() || inner.path == outer.path || inner.path.starts_with(outer.path + ".") ||
         inner.path.starts_with(outer.path + "[");
}

void add_suspect(Advice& advice, const Citation& field) {
  if (std::ranges::find(advice.suspects, field) == advice.suspects.end()) advice.suspects.push_back(field);
}

void add_object(trace::Timeline& timeline, const Origin& object) {
  const auto is_it = [&](const Origin& other) { return is_same_name(other, object); };
  if (std::ranges::none_of(timeline.objects, is_it)) timeline.objects.push_back(object);
}

void add_cause(Advice& advice, const Citation& cause) {
  std::erase_if(advice.suspects,
                [&](const Citation& suspect) { return is_within(cause, suspect) || is_within(suspect, cause); });
  if (std::ranges::find(advice.causes, cause) == advice.causes.end()) advice.causes.push_back(cause);
}

void add_remedy(Advice& advice, const kube::Candidate& candidate, bool limited) {
  Remedy& remedy = advice.remedies.emplace_back(Remedy{candidate.description, {}, limited});
  for (const kube::Spot& spot : candidate.because) add_cause(advice, spot.cite());
  // Where something is taken away, what is added only takes its place.
  const bool removes = std::ranges::count(candidate.patch, Correction::Operation::Remove, &kube::Edit::operation) > 0;
  for (const kube::Edit& edit : candidate.patch) {
    const Citation& field = remedy.changes.emplace_back(edit.describe()).field;
    const bool is_addition = !field.value || edit.operation == Correction::Operation::Append;
    if (!field.path.empty() && !(removes && is_addition)) add_cause(advice, field);
  }
}

// The fields of a diagnosis go before the rest, and its objects before those that are merely near.
void add_diagnosis(trace::Timeline& timeline, const kube::Candidate& candidate) {
  std::vector<kube::Spot> spots = candidate.because;
  for (const kube::Edit& edit : candidate.patch) {
    if (edit.spot && !edit.new_object) spots.push_back(edit.spot);
  }
  for (const kube::Spot& spot : spots) {
    add_suspect(timeline.advice, spot.cite());
    add_object(timeline, spot.object().origin);
  }
}

// One blamed object, with its findings under every property. Each candidate gets at most one trial for them all.
class Offender {
 public:
  Offender(const kube::Inventory& inventory, Origin object) : inventory_(&inventory), object_(std::move(object)) {}

  [[nodiscard]] const Origin& object() const { return object_; }

  void add(const std::string& property, trace::Timeline& timeline, size_t most_remedies) {
    findings_.push_back({property, kube::topics_of(property, *inventory_, object_), &timeline, most_remedies});
  }

  void choose_candidates(Millis routing_lag) {
    kube::Topics topics = 0;
    for (const Finding& finding : findings_) topics |= finding.topics;
    candidates_ = candidates_for(*inventory_, object_, topics, routing_lag);
    tried_.resize(candidates_.size());
  }

  void list_suspects() {
    for (const Finding& finding : findings_) {
      trace::Timeline& timeline = *finding.timeline;
      for (const kube::Candidate& candidate : candidates_) {
        if (candidate.is_a_diagnosis && (candidate.topics & finding.topics) != 0) add_diagnosis(timeline, candidate);
      }
      for (const Origin& object : related_objects(*inventory_, object_, finding.topics)) add_object(timeline, object);
      for (const Citation& field : bearing_fields(*inventory_, object_, finding.topics))
        add_suspect(timeline.advice, field);
    }
  }

  void try_for(size_t remedies, Trials& trials) {
    for (size_t index = 0; index < candidates_.size() && trials.obstacle().empty(); ++index) {
      const auto is_short = [&](const Finding& finding) {
        return finding.remedies.size() < remedies && wants(finding, index);
      };
      if (std::ranges::none_of(findings_, is_short)) continue;
      const Trials::Outcome outcome = trials.run(candidates_[index], object_);
      for (Finding& finding : findings_) {
        if (!wants(finding, index)) continue;
        if (std::ranges::count(outcome.holding, finding.property) > 0) {
          finding.remedies[index] = outcome.limited;
        } else {
          ++(outcome.finished ? finding.refuted : finding.cut_short);
        }
      }
      tried_[index] = true;
    }
  }

  void conclude(const std::string& obstacle) {
    for (const Finding& finding : findings_) {
      Advice& advice = finding.timeline->advice;
      for (const auto& [index, limited] : finding.remedies) add_remedy(advice, candidates_[index], limited);
      const auto explains = [&](const auto& remedy) { return candidates_[remedy.first].is_a_diagnosis; };
      if (!advice.causes.empty() && std::ranges::any_of(finding.remedies, explains)) advice.suspects.clear();
      advice.note = note_on(finding, obstacle);
    }
  }

 private:
  [[nodiscard]] bool wants(const Finding& finding, size_t index) const {
    const kube::Candidate& candidate = candidates_[index];
    const auto does_as_much = [&](const auto& remedy) { return candidates_[remedy.first].goal == candidate.goal; };
    return !tried_[index] && !candidate.patch.empty() && (candidate.topics & finding.topics) != 0 &&
           finding.remedies.size() < finding.most_remedies && std::ranges::none_of(finding.remedies, does_as_much);
  }

  [[nodiscard]] std::string note_on(const Finding& finding, const std::string& obstacle) const {
    size_t untried = 0;
    for (size_t index = 0; index < candidates_.size(); ++index) untried += wants(finding, index) ? 1 : 0;
    std::vector<std::string> parts;
    if (finding.remedies.empty() && finding.refuted > 0) {
      parts.push_back(counted(finding.refuted, "usual change") + " did not help, or broke something else");
    }
    if (finding.cut_short > 0)
      parts.push_back(counted(finding.cut_short, "usual change") + " could not be checked to the end");
    if (untried > 0) parts.push_back(fmt::format("{} not tried, as {}", counted(untried, "usual change"), obstacle));
    if (parts.empty()) return {};
    return fmt::format("{}: {}.", finding.remedies.empty() ? "No remedy found" : "There may be more",
                       join(parts, "; "));
  }

  const kube::Inventory* inventory_;
  Origin object_;
  std::vector<Finding> findings_;
  std::vector<kube::Candidate> candidates_;
  std::vector<bool> tried_;
};

bool blames_an_object(const check::PropertyResult& property) {
  return property.verdict == check::Verdict::Violated &&
         std::ranges::any_of(property.timelines, [](const trace::Timeline& each) { return !each.objects.empty(); });
}

bool is_unreached(const check::PropertyResult& property) {
  return property.kind == core::PropertyKind::Reachable && property.verdict == check::Verdict::Violated;
}

// By the values that the check had, which may be the library's defaults.
Millis routing_lag_in(const check::Result& result) {
  Millis lag = 0;
  for (const std::string_view assumption : result.assumptions) {
    const size_t sign = assumption.find('=');
    if (is_one_of(assumption.substr(0, sign), {"controller_lag", "controller_latency", "proxy_lag"}))
      lag += kube::parse_go_duration(assumption.substr(sign + 1)).value_or(0);
  }
  return lag;
}

// It has no timeline to stand under, so the remedy goes in its note.
void help_to_reach(check::PropertyResult& property, const kube::Inventory& inventory, Trials& trials) {
  for (const kube::Candidate& candidate : candidates_to_reach(inventory, property.name)) {
    if (!trials.obstacle().empty()) return;
    if (std::ranges::count(trials.run(candidate, {}).holding, property.name) == 0) continue;
    std::vector<std::string> changes;
    for (const kube::Edit& edit : candidate.patch) {
      const Correction change = edit.describe();
      changes.push_back(
          fmt::format("set {}: {} in {}", change.field.path, change.value, kube::cited(change.field.object)));
    }
    property.note += printable(fmt::format(". Checked remedy: {}: {}", candidate.description, abridged(changes, "; ")));
    return;
  }
}

// The loader does not read every field that advice does, and one of the wrong type must not cost the report.
void unless_malformed(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError&) {
    return;
  }
}

std::vector<Offender> offenders_in(check::Result& result, const kube::Inventory& inventory, const Errand& errand) {
  std::vector<Offender> offenders;
  for (check::PropertyResult& property : result.properties) {
    if (!blames_an_object(property)) continue;
    for (trace::Timeline& timeline : property.timelines) {
      if (timeline.objects.empty()) continue;
      const Origin blamed = timeline.objects.front();
      auto offender =
          std::ranges::find_if(offenders, [&](const Offender& each) { return is_same_name(each.object(), blamed); });
      if (offender == offenders.end()) offender = offenders.emplace(offender, inventory, blamed);
      const bool is_worth_it = !errand.deserves_trials || errand.deserves_trials(property, timeline);
      offender->add(property.name, timeline, is_worth_it ? errand.remedies : 0);
    }
  }
  return offenders;
}

// One run for each cause will do.
void weigh_odds(check::Result& result, const kube::Subject& subject, Checker& checker, const Errand& errand) {
  constexpr std::uint64_t kWorkForOne = 1'000'000;
  constexpr std::uint64_t kWorkForAll = 8 * kWorkForOne;
  const std::vector<gate::Finding> findings = gate::violations_in(result);
  if (findings.empty()) return;
  try {
    Budget budget(errand.limits.value());
    const Inputs inputs = inputs_of(subject);
    evaluate::World world(checker.program_of(subject), subject.settings, inputs, budget);
    for (const gate::Cause& cause : gate::causes_of(findings)) {
      const gate::Finding& lead = findings[cause.front()];
      check::PropertyResult& property =
          *std::ranges::find(result.properties, lead.property.name, &check::PropertyResult::name);
      for (trace::Timeline& run : property.timelines) {
        if (!gate::is_same_object(gate::blamed_in(run), lead.object) || run.worst_case ||
            (errand.deserves_trials && !errand.deserves_trials(property, run)))
          continue;
        const std::uint64_t most_work = std::min(world.stepper().work() + kWorkForOne, kWorkForAll);
        run.advice.odds = steer::odds_of(world, property.name, run, "drain.cordon", most_work, budget);
      }
    }
  } catch (const Stopped&) {
    return;
  }
}

}  // namespace

void advise(check::Result& result, const kube::Subject& subject, Checker& checker, const Errand& errand) {
  const std::optional<Budget::Limits>& limits = errand.limits;
  const bool has_work = std::ranges::any_of(result.properties, blames_an_object) ||
                        (limits && std::ranges::any_of(result.properties, is_unreached));
  if (!subject.take_inventory || !has_work) return;
  const std::shared_ptr<const kube::Inventory> inventory = subject.take_inventory();
  std::vector<Offender> offenders = offenders_in(result, *inventory, errand);
  for (Offender& offender : offenders) {
    unless_malformed([&] { offender.choose_candidates(routing_lag_in(result)); });
    unless_malformed([&] { offender.list_suspects(); });
  }
  if (!limits) return;

  Trials trials(subject, result, checker, *limits);
  unless_malformed([&] { weigh_odds(result, subject, checker, errand); });
  // Every finding has its chance of one remedy before any gets a second.
  for (const size_t remedies : {size_t{1}, errand.remedies}) {
    for (Offender& offender : offenders) offender.try_for(remedies, trials);
  }
  for (Offender& offender : offenders) offender.conclude(trials.obstacle());
  for (check::PropertyResult& property : result.properties) {
    if (is_unreached(property)) unless_malformed([&] { help_to_reach(property, *inventory, trials); });
  }
  std::ranges::copy(trials.warnings, std::back_inserter(result.warnings));
}

}  // namespace kr::driver
