#include "driver/gate/waivers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/gate/causes.hpp"
#include "driver/gate/questions.hpp"

namespace kr::gate {
namespace {

using check::PropertyResult;
using check::Verdict;

bool is_waived(const PropertyResult& property, const std::vector<Waiver>& waivers) {
  if (property.timelines.empty()) return waiver_for(waivers, property, {}) != nullptr;
  return std::ranges::all_of(property.timelines, [&](const trace::Timeline& timeline) {
    return waiver_for(waivers, property, blamed_in(timeline)) != nullptr;
  });
}

bool mark(const Waiver& waiver, PropertyResult& property) {
  if (property.verdict != Verdict::Violated) return false;
  bool matched = waiver.covers(property, {});
  for (trace::Timeline& timeline : property.timelines) {
    if (waiver.covers(property, blamed_in(timeline))) matched = timeline.waived = true;
  }
  return matched;
}

std::string why_stale(const Waiver& waiver, const PropertyResult& property) {
  if (property.verdict == Verdict::Holds) return property.name + (property.vacuous ? " is vacuous" : " holds");
  if (std::ranges::none_of(property.timelines, [](const trace::Timeline& each) { return !each.objects.empty(); }))
    return property.name + " blames no object, so it can be waived only as a whole";
  if (std::ranges::any_of(property.timelines,
                          [&](const trace::Timeline& run) { return waiver.is_about(property, blamed_in(run)); }))
    return property.name + " now fails for another cause";
  return fmt::format("{} does not violate {}", reference_to(waiver.object.value()), property.name);
}

// A review has a result for each question. The one that says most about the waiver is the least settled.
const PropertyResult* result_for(const Waiver& waiver, const check::Result& result) {
  const PropertyResult* found = nullptr;
  const auto unrest = [](const PropertyResult& each) {
    return std::pair(each.verdict == Verdict::Inconclusive || !each.undecided.empty(), each.verdict != Verdict::Holds);
  };
  for (const PropertyResult& property : result.properties) {
    if (waiver.is_about(property, waiver.object) && (found == nullptr || unrest(property) > unrest(*found)))
      found = &property;
  }
  return found;
}

void give_status(Waiver& waiver, check::Result& result, const Gaps& gaps, Narrowing narrowing) {
  using enum Waiver::Status;
  const auto conclude = [&](Waiver::Status status, std::string why) {
    waiver.status = status;
    waiver.why = std::move(why);
  };
  if (waiver.status == Expired) return;
  if (!waiver.whole && !waiver.object) return conclude(Stale, waiver.why);
  if (std::ranges::count_if(result.properties, [&](PropertyResult& each) { return mark(waiver, each); }) > 0)
    return conclude(Matched, {});
  const PropertyResult* property = result_for(waiver, result);
  const bool checked = property != nullptr;
  if (narrowing.properties && !checked) return conclude(Untested, waiver.property + " was left out");
  if (narrowing.workloads) return conclude(Untested, "only some workloads were checked");
  const bool settled = checked && property->verdict == Verdict::Holds;
  if (!settled && !result.stopped.empty()) return conclude(Untested, "the check was cut short");
  if (!checked) return conclude(Stale, waiver.property + " is not among the properties that are checked");
  if (property->verdict == Verdict::Inconclusive || gaps.contains(waiver.property))
    return conclude(Untested, waiver.property + " was left open");
  conclude(Stale, why_stale(waiver, *property));
}

}  // namespace

bool Waiver::is_about(const PropertyResult& result, const std::optional<Origin>& blamed) const {
  const auto is_asked = [&](const std::string& question) { return kin_of(question) == kin_of(result.question); };
  return result.name == property && (whole || (object && is_same_object(object, blamed))) &&
         (questions.empty() || result.question.empty() || std::ranges::any_of(questions, is_asked));
}

bool Waiver::is_for(const PropertyResult& result, const std::optional<Origin>& blamed) const {
  return is_about(result, blamed) && std::ranges::none_of(result.timelines, [&](const trace::Timeline& run) {
           return is_same_object(blamed_in(run), blamed) && are_other_causes(causes, fields_behind(run));
         });
}

const Waiver* waiver_for(const std::vector<Waiver>& waivers, const PropertyResult& property,
                         const std::optional<Origin>& blamed) {
  const auto found = std::ranges::find_if(waivers, [&](const Waiver& each) { return each.covers(property, blamed); });
  return found == waivers.end() ? nullptr : &*found;
}

bool needs_a_cause(const std::vector<Waiver>& waivers, const Finding& finding) {
  const Waiver* waiver = waiver_for(waivers, finding.property, finding.object);
  return waiver == nullptr || !waiver->causes.empty();
}

void match(std::vector<Waiver>& waivers, check::Result& result, const Gaps& gaps, Narrowing narrowing) {
  for (Waiver& waiver : waivers) give_status(waiver, result, gaps, narrowing);
}

Gaps gaps_that_matter(Gaps gaps, const check::Result& result, const std::vector<Waiver>& waivers) {
  std::erase_if(gaps, [&](const auto& gap) {
    return std::ranges::none_of(result.properties, [&](const PropertyResult& property) {
      return property.name == gap.first && property.verdict == Verdict::Violated &&
             waiver_for(waivers, property, {}) == nullptr;
    });
  });
  return gaps;
}

Verdict verdict_despite(const std::vector<Waiver>& waivers, const check::Result& result, const Gaps& gaps) {
  if (result.verdict() != Verdict::Violated) return result.verdict();
  bool open = !result.stopped.empty() || !gaps_that_matter(gaps, result, waivers).empty();
  for (const PropertyResult& property : result.properties) {
    if (property.is_advice) continue;
    if (property.verdict == Verdict::Violated && !is_waived(property, waivers)) return Verdict::Violated;
    open = open || property.verdict == Verdict::Inconclusive;
  }
  return open ? Verdict::Inconclusive : Verdict::Holds;
}

std::string describe(const Waiver& waiver) {
  const Span& span = waiver.written.span;
  const std::string name =
      "the waiver " + waiver.written.text + (span.file ? fmt::format(" ({}:{})", span.file->name, span.line) : "");
  if (waiver.status == Waiver::Status::Expired) return fmt::format("{} expired on {}", name, waiver.expires);
  if (waiver.status == Waiver::Status::Matched)
    return name +
           (waiver.expires.empty() ? " applies" : fmt::format(" applies until {}: {}", waiver.expires, waiver.reason));
  return name + (waiver.status == Waiver::Status::Stale ? " no longer matches: " : " was not tested: ") + waiver.why;
}

}  // namespace kr::gate
