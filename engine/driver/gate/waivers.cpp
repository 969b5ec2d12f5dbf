#include "driver/gate/waivers.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kr::gate {
namespace {

using check::PropertyResult;
using check::Verdict;

bool is_waived(const PropertyResult& property, const std::vector<Waiver>& waivers) {
  if (property.timelines.empty()) return waiver_for(waivers, property.name, {}) != nullptr;
  return std::ranges::all_of(property.timelines, [&](const trace::Timeline& timeline) {
    return waiver_for(waivers, property.name, blamed_in(timeline)) != nullptr;
  });
}

bool mark(const Waiver& waiver, PropertyResult& property) {
  if (property.verdict != Verdict::Violated) return false;
  bool matched = waiver.whole;
  for (trace::Timeline& timeline : property.timelines) {
    if (waiver.covers(property.name, blamed_in(timeline))) matched = timeline.waived = true;
  }
  return matched;
}

std::string why_stale(const Waiver& waiver, const PropertyResult& property) {
  if (property.verdict == Verdict::Holds) return property.name + (property.vacuous ? " is vacuous" : " holds");
  if (std::ranges::none_of(property.timelines, [](const trace::Timeline& each) { return !each.objects.empty(); }))
    return property.name + " blames no object, so it can be waived only as a whole";
  return fmt::format("{} does not violate {}", reference_to(waiver.object.value()), property.name);
}

void give_status(Waiver& waiver, check::Result& result, const Gaps& gaps, Narrowing narrowing) {
  using enum Waiver::Status;
  const auto conclude = [&](Waiver::Status status, std::string why) {
    waiver.status = status;
    waiver.why = std::move(why);
  };
  if (!waiver.whole && !waiver.object) return conclude(Stale, waiver.why);
  const auto property = std::ranges::find(result.properties, waiver.property, &PropertyResult::name);
  const bool checked = property != result.properties.end();
  if (checked && mark(waiver, *property)) return conclude(Matched, {});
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

bool Waiver::covers(const std::string& name, const std::optional<Origin>& blamed) const {
  return name == property && (whole || (object && is_same_object(object, blamed)));
}

const Waiver* waiver_for(const std::vector<Waiver>& waivers, const std::string& property,
                         const std::optional<Origin>& blamed) {
  const auto found = std::ranges::find_if(waivers, [&](const Waiver& each) { return each.covers(property, blamed); });
  return found == waivers.end() ? nullptr : &*found;
}

void match(std::vector<Waiver>& waivers, check::Result& result, const Gaps& gaps, Narrowing narrowing) {
  for (Waiver& waiver : waivers) give_status(waiver, result, gaps, narrowing);
}

Gaps gaps_that_matter(Gaps gaps, const check::Result& result, const std::vector<Waiver>& waivers) {
  std::erase_if(gaps, [&](const auto& gap) {
    const auto property = std::ranges::find(result.properties, gap.first, &PropertyResult::name);
    return property == result.properties.end() || property->verdict != Verdict::Violated ||
           waiver_for(waivers, gap.first, {}) != nullptr;
  });
  return gaps;
}

Verdict verdict_despite(const std::vector<Waiver>& waivers, const check::Result& result, const Gaps& gaps) {
  if (result.verdict() != Verdict::Violated) return result.verdict();
  bool open = !result.stopped.empty() || !gaps_that_matter(gaps, result, waivers).empty();
  for (const PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Violated && !is_waived(property, waivers)) return Verdict::Violated;
    open = open || property.verdict == Verdict::Inconclusive;
  }
  return open ? Verdict::Inconclusive : Verdict::Holds;
}

std::string describe(const Waiver& waiver) {
  const Span& span = waiver.written.span;
  const std::string name =
      "the waiver " + waiver.written.text + (span.file ? fmt::format(" ({}:{})", span.file->name, span.line) : "");
  if (waiver.status == Waiver::Status::Matched) return name + " applies";
  return name + (waiver.status == Waiver::Status::Stale ? " no longer matches: " : " was not tested: ") + waiver.why;
}

}  // namespace kr::gate
