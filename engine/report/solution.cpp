// The safe values of some parameters, as text and as JSON.
#include "report/solution.hpp"

#include "report/json.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using solve::Axis;
using solve::Solution;

std::string names_of(const Solution& solution) {
  std::vector<std::string> names;
  for (const Axis& axis : solution.axes) names.push_back(axis.name);
  return join(names);
}

std::string in_words(const Solution& solution, const solve::Values& values) {
  if (solution.axes.size() > 1) return values.condition == "true" ? "any values" : values.condition;
  std::vector<std::string> intervals;
  for (const core::Range interval : values.intervals) intervals.push_back(spell(solution.axes[0], interval));
  return abridged(intervals);
}

std::string steps_of(const Solution& solution) {
  std::vector<std::string> steps;
  for (const Axis& axis : solution.axes) {
    if (std::ranges::count(steps, axis.spell(axis.step)) == 0) steps.push_back(axis.spell(axis.step));
  }
  return join(steps, " and ");
}

void add_answer(Page& page, const CheckReport& report, const Solution& solution) {
  const std::string names = names_of(solution);
  std::string scope = report.result.limits_reached.empty() ? "" : " within the scope limits";
  if (!solution.only_for.empty()) scope = fmt::format(", for {} alone", join(solution.only_for));
  if (!solution.safe.empty) {
    page.line("SAFE {}   {}{}", names, in_words(solution, solution.safe), scope);
  } else if (solution.undecided.empty) {
    page.line("NO SAFE VALUE of {}", names);
  }
  if (!solution.undecided.empty) page.line("UNDECIDED {}   {}", names, in_words(solution, solution.undecided));
  const bool exact = solution.undecided.empty && !solution.safe.empty && !solution.outside.empty();
  page.line("      Only multiples of {} were considered{}.", steps_of(solution), exact ? ", and no other is safe" : "");
  if (solution.unbounded_is_safe)
    page.line("      {}=unbounded is {}.", names, *solution.unbounded_is_safe ? "safe too" : "not safe");
  page.line("");
}

void add_outside(Page& page, const Solution& solution, const solve::Sample& sample) {
  page.line("{} {}:", solution.safe.empty ? "For example, with" : "Just outside, with",
            spell(solution.axes, sample.point));
  if (sample.result.error) {
    page.text += to_text(*sample.result.error) + '\n';
    return;
  }
  check::Result violations = sample.result;
  std::erase_if(violations.properties,
                [](const check::PropertyResult& each) { return each.verdict != check::Verdict::Violated; });
  add_verdicts(page, violations);
}

Json interval_json(const Axis& axis, core::Range interval) {
  return {{"min", axis.open_below && interval.lo == axis.considered.lo ? Json() : Json(interval.lo)},
          {"max", axis.open_above && interval.hi == axis.considered.hi ? Json() : Json(interval.hi)}};
}

Json values_json(const Solution& solution, const solve::Values& values) {
  if (values.empty) return {};
  Json json = Json::object();
  if (solution.axes.size() > 1) {
    json["parameters"] = array_of(solution.axes, [](const Axis& axis) { return axis.name; });
  } else {
    const Axis& axis = solution.axes[0];
    json["parameter"] = axis.name;
    json.update(interval_json(axis, values.intervals.front().hull(values.intervals.back())));
    if (values.intervals.size() > 1)
      json["ranges"] = array_of(values.intervals, [&](core::Range interval) { return interval_json(axis, interval); });
  }
  json["condition"] = values.condition;
  return json;
}

Json sample_json(const Solution& solution, const solve::Sample& sample) {
  Json values = Json::object();
  for (size_t i = 0; i < solution.axes.size(); ++i) values[solution.axes[i].name] = sample.point[i];
  Json error;
  if (const std::optional<check::ModelError>& failure = sample.result.error) {
    error = {{"code", failure->diagnostic.code},
             {"message", failure->diagnostic.message},
             {"counterexample", timeline_json(failure->timeline)}};
  }
  return {{"values", values}, {"properties", check_json({.result = sample.result}).at("properties")}, {"error", error}};
}

}  // namespace

std::string to_text(const CheckReport& report, const Solution& solution) {
  const check::Result& result = report.result;
  Page page;
  add_title(page, report);
  if (!solution.axes.empty()) add_answer(page, report, solution);
  for (const solve::Sample& sample : solution.outside) add_outside(page, solution, sample);
  std::vector<std::string> properties;
  for (const check::PropertyResult& property : result.properties) properties.push_back(property.name);
  page.section("Properties", properties);
  constexpr size_t kMostGrounds = 8;
  const auto shown = static_cast<std::ptrdiff_t>(std::min(solution.grounds.size(), kMostGrounds));
  page.section("Proofs", {solution.grounds.end() - shown, solution.grounds.end()});
  page.section("Vacuous", solution.vacuous);
  page.section("Scope limits reached", result.limits_reached);
  page.section("Assumptions", result.assumptions);
  page.section("Ignored", report.ignored);
  page.line("Made {}, of {} in all, in {:.2f}s.",
            solution.searches == 1 ? "1 search" : fmt::format("{} searches", solution.searches),
            counted(result.stats.states, "state"), report.seconds);
  if (!result.stopped.empty()) {
    page.line("It was cut short, so this is inconclusive: {}.", result.stopped);
  } else if (!report.doubt.empty()) {
    page.line("That is only for what is modelled, so this is inconclusive: {}.", report.doubt);
  } else if (!solution.undecided.empty) {
    page.line("No search or proof settled the undecided values, so this is inconclusive.");
  } else if (report.verdict != solution.verdict()) {
    page.line("With --strict, reaching a scope limit is inconclusive.");
  } else if (report.verdict == check::Verdict::Inconclusive) {
    page.line("Every property is vacuous or open at the safe values that were searched: this is inconclusive.");
  }
  return page.text;
}

std::string to_json(const CheckReport& report, const Solution& solution) {
  Json json = check_json(report);
  json["stats"]["searches"] = solution.searches;
  json["solution"] = values_json(solution, solution.safe);
  json["undecided"] = values_json(solution, solution.undecided);
  json["considered"] = array_of(solution.axes, [](const Axis& axis) {
    return Json{
        {"parameter", axis.name}, {"step", axis.step}, {"min", axis.considered.lo}, {"max", axis.considered.hi}};
  });
  json["unbounded_is_safe"] = solution.unbounded_is_safe ? Json(*solution.unbounded_is_safe) : Json();
  json["proofs"] = solution.grounds;
  json["outside"] =
      array_of(solution.outside, [&](const solve::Sample& sample) { return sample_json(solution, sample); });
  return dump(json);
}

}  // namespace kr::report
