#include "driver/gate/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace kr::gate {
namespace {

using check::PropertyResult;
using check::Verdict;
using Kind = Change::Kind;

const PropertyResult* property_of(const Side& side, const std::string& name) {
  const auto found = std::ranges::find(side.result.properties, name, &PropertyResult::name);
  return found == side.result.properties.end() ? nullptr : &*found;
}

// Why an object that the side does not name could still violate the property there. Empty if none could.
std::string doubt_about(const Side& side, const std::string& name) {
  const PropertyResult* property = property_of(side, name);
  if (property != nullptr && property->verdict == Verdict::Holds) return {};
  if (!side.result.stopped.empty()) return "the check was cut short: " + side.result.stopped;
  if (property == nullptr) return {};
  if (property->verdict == Verdict::Inconclusive) return property->note.empty() ? "it is inconclusive" : property->note;
  return side.gaps.contains(name) ? side.gaps.at(name) : "";
}

std::string doubt_about(const Side& side, const std::vector<Waiver>& waivers) {
  const check::Result& result = side.result;
  if (!result.stopped.empty()) return "the check was cut short: " + result.stopped;
  const Gaps gaps = gaps_that_matter(side.gaps, result, waivers);
  for (const PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Inconclusive || gaps.contains(property.name))
      return fmt::format("{} is left open: {}", property.name, doubt_about(side, property.name));
  }
  if (side.strict && !result.limits_reached.empty()) return "it reaches a scope limit, with --strict";
  const bool idle = !result.properties.empty() && std::ranges::all_of(result.properties, &PropertyResult::vacuous);
  return idle ? "every property is vacuous" : "";
}

std::vector<Finding> violations_of(const PropertyResult* property) {
  return property != nullptr && property->verdict == Verdict::Violated ? split(*property) : std::vector<Finding>();
}

// One object can offend in several versions, so its findings are not counted. Namesakes can only be counted.
bool has_counterpart(const std::vector<Finding>& own, size_t index, const Side& side,
                     const std::vector<Finding>& others) {
  const std::optional<Origin>& object = own[index].object;
  const auto is_alike = [&](const Finding& finding) { return is_same_object(finding.object, object); };
  const bool shared =
      std::ranges::any_of(side.namesakes, [&](const Origin& one) { return is_same_object(one, object); });
  const auto earlier = shared ? std::ranges::count_if(std::span(own).first(index), is_alike) : 0;
  return std::ranges::count_if(others, is_alike) > earlier;
}

Finding without_timelines(const PropertyResult& property) {
  Finding finding{split(property).front().property};
  finding.property.timelines.clear();
  return finding;
}

class Comparer {
 public:
  Comparer(const Side& before, const Side& after) : before_(before), after_(after) {}

  Comparison run() {
    for (const PropertyResult& property : after_.result.properties) {
      const PropertyResult* earlier = property_of(before_, property.name);
      compare_violations(earlier, property);
      compare_the_rest(earlier, property);
      if (earlier != nullptr) compare_worst_cases(*earlier, property);
    }
    for (const PropertyResult& property : before_.result.properties) {
      if (property_of(after_, property.name) != nullptr) continue;
      const bool went_with_them = has_lost_objects() && std::ranges::count(after_.declared, property.name) > 0;
      unless_in_doubt(went_with_them ? Kind::Removed : Kind::Gone, without_timelines(property), "on the new side, ",
                      doubt_about(after_, property.name));
    }
    return std::move(comparison_);
  }

 private:
  [[nodiscard]] bool has_lost_objects() const {
    return std::ranges::any_of(before_.objects, [&](const Origin& old) {
      return std::ranges::none_of(after_.objects, [&](const Origin& object) { return is_same_name(object, old); });
    });
  }

  void add(Kind kind, Finding finding, std::string why = {}) {
    comparison_.changes.push_back({kind, std::move(finding), std::move(why)});
  }

  void unless_in_doubt(Kind kind, Finding finding, const char* lead, const std::string& doubt) {
    add(doubt.empty() ? kind : Kind::Undecided, std::move(finding), doubt.empty() ? "" : lead + doubt);
  }

  void compare_violations(const PropertyResult* earlier, const PropertyResult& property) {
    const std::vector<Finding> were = violations_of(earlier);
    const std::vector<Finding> are = violations_of(&property);
    for (size_t index = 0; index < are.size(); ++index) {
      if (has_counterpart(are, index, after_, were)) {
        const auto is_alike = [&](const Finding& each) { return is_same_object(each.object, are[index].object); };
        comparison_.changes.push_back(still_failing(*std::ranges::find_if(were, is_alike), are[index]));
      } else {
        unless_in_doubt(Kind::Broken, are[index], "it is violated, but that may not be new: on the old side, ",
                        doubt_about(before_, property.name));
      }
    }
    if (property.vacuous || !doubt_about(after_, property.name).empty()) return;
    for (size_t index = 0; index < were.size(); ++index) {
      if (!has_counterpart(were, index, before_, are)) add(Kind::Fixed, were[index]);
    }
  }

  void compare_the_rest(const PropertyResult* earlier, const PropertyResult& property) {
    if (const std::string doubt = doubt_about(after_, property.name); !doubt.empty()) {
      const bool violated = property.verdict == Verdict::Violated;
      return add(Kind::Undecided, without_timelines(property),
                 (violated ? "there may be other offenders: on the new side, " : "on the new side, ") + doubt);
    }
    if (property.verdict != Verdict::Holds) return;
    Finding finding = split(property).front();
    if (earlier == nullptr) return add(before_.result.stopped.empty() ? Kind::Added : Kind::Unchanged, finding);
    if (property.vacuous && !earlier->vacuous && !has_lost_objects()) {
      return unless_in_doubt(Kind::Vacuous, std::move(finding),
                             "it is vacuous, but that may not be new: on the old side, ",
                             earlier->verdict == Verdict::Inconclusive ? doubt_about(before_, property.name) : "");
    }
    if (earlier->verdict != Verdict::Violated) add(Kind::Unchanged, std::move(finding));
  }

  static Move::Measure measure(const Side& side, const PropertyResult& property) {
    const bool limited = property.verdict != Verdict::Holds && !side.result.limits_reached.empty();
    const bool exact = property.worst_case == kUnbounded || (!limited && doubt_about(side, property.name).empty());
    return {property.worst_case.value(), property.allowed, property.window, exact};
  }

  void compare_worst_cases(const PropertyResult& earlier, const PropertyResult& property) {
    if (!earlier.worst_case || !property.worst_case || earlier.kind != property.kind) return;
    if (earlier.worst_case == property.worst_case && earlier.allowed == property.allowed &&
        earlier.window == property.window)
      return;
    comparison_.moves.push_back({property.name, property.kind, measure(before_, earlier), measure(after_, property)});
  }

  const Side& before_;
  const Side& after_;
  Comparison comparison_;
};

void waive(Change& change, std::vector<Waiver>& waivers) {
  const bool violated = change.kind != Kind::Fixed && change.finding.property.verdict == Verdict::Violated;
  if (change.kind > Kind::Undecided && !violated) return;
  if (change.kind == Kind::Undecided && !violated && !change.may_be_waived) return;
  for (Waiver& waiver : waivers) {
    if (!waiver.covers(change.finding.property, change.finding.object)) continue;
    waiver.status = Waiver::Status::Matched;
    waiver.why.clear();
    if (change.waiver.empty()) change.waiver = waiver.written.text;
  }
}

}  // namespace

Verdict Comparison::verdict() const {
  if (std::ranges::any_of(changes, &Change::is_regression)) return Verdict::Violated;
  return old_doubt.empty() && new_doubt.empty() ? Verdict::Holds : Verdict::Inconclusive;
}

Comparison compare(const Side& before, const Side& after, const std::vector<Waiver>& waivers) {
  Comparison comparison = Comparer(before, after).run();
  comparison.old_doubt = doubt_about(before, waivers);
  comparison.new_doubt = doubt_about(after, waivers);
  if (!before.result.properties.empty() && !after.result.properties.empty())
    comparison.premises = changes_between(before.premises, after.premises);
  return comparison;
}

void conclude(Comparison& comparison, std::vector<Waiver>& waivers) {
  std::ranges::stable_sort(comparison.changes, {}, &Change::kind);
  for (Change& change : comparison.changes) waive(change, waivers);
  const auto open = std::ranges::find_if(
      comparison.changes, [](const Change& change) { return change.kind == Kind::Undecided && change.waiver.empty(); });
  if (open != comparison.changes.end() && comparison.old_doubt.empty() && comparison.new_doubt.empty())
    comparison.new_doubt = fmt::format("{} is left open: {}", open->finding.property.name, open->why);
}

// The steps of a cluster's run vary with much that has no part in the failure, so there only the outcome counts.
Change still_failing(const Finding& before, const Finding& after) {
  const auto reason_in = [](const Finding& finding) {
    std::set<std::string> reason;
    for (const trace::Timeline& run : finding.property.timelines) {
      reason.insert(without_places(run.outcome));
      for (const trace::Step& step : finding.object ? std::vector<trace::Step>() : run.steps)
        reason.insert(step.actor.substr(0, step.actor.find('[')) + '.' + step.action);
    }
    return reason;
  };
  return {.kind = Kind::StillFailing,
          .finding = after,
          .earlier = reason_in(before) == reason_in(after) ? std::nullopt : std::optional(before)};
}

const char* name_of(Change::Kind kind) {
  constexpr std::array kNames{"broken", "hidden", "weakened",      "gone",    "vacuous", "undecided",
                              "advice", "fixed",  "still_failing", "removed", "added",   "unchanged"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace kr::gate
