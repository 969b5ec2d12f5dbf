#include "report/replay.hpp"

#include "check/trace/wording.hpp"
#include "report/json.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using replay::Obstacle;
using replay::Replay;

std::string replay_heading(const Replay& replay) {
  switch (replay.outcome) {
    case Replay::Outcome::Violates: return "VIOLATED";
    case Replay::Outcome::Reaches: return "REACHED";
    case Replay::Outcome::Inconclusive: return "INCONCLUSIVE";
    default: return replay.kind == core::PropertyKind::Reachable ? "NOT REACHED" : "NOT REPRODUCED";
  }
}

std::string amount_reached(const Replay& replay) {
  if (!replay.timeline.worst_case) return {};
  const std::string amount = format_amount(replay.kind, *replay.timeline.worst_case);
  const std::string allowed = format_amount(replay.kind, replay.allowed);
  if (replay.kind != core::PropertyKind::Rate)
    return fmt::format("its longest wait is {}, against {} allowed", amount, allowed);
  return fmt::format("its highest count is {} in {}, against {} allowed", amount, format_duration(replay.window),
                     allowed);
}

std::string refusal(const ReplayReport& report, const Obstacle& obstacle) {
  if (obstacle.kind == Obstacle::Kind::Start) return "it cannot start: " + obstacle.why;
  const trace::Step& step = report.recorded.at(obstacle.step);
  return fmt::format("its step {} ({} {}) cannot be taken: {}", obstacle.step + 1, step.actor, step.text, obstacle.why);
}

// "4, 6 to 9"
std::string step_ranges(const std::vector<size_t>& steps) {
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < steps.size(); first = ++last) {
    while (last + 1 < steps.size() && steps[last + 1] == steps[last] + 1) ++last;
    ranges.push_back(std::to_string(steps[first] + 1) + (last > first ? fmt::format(" to {}", steps[last] + 1) : ""));
  }
  return join(ranges);
}

Json obstacle_json(const ReplayReport& report, const std::optional<Obstacle>& obstacle) {
  constexpr std::array kCauses{"missing", "start", "guard", "time", "limit", "error"};
  if (!obstacle) return {};
  Json json{{"cause", kCauses.at(static_cast<size_t>(obstacle->kind))}, {"why", obstacle->why}, {"step", nullptr}};
  if (obstacle->kind == Obstacle::Kind::Start) return json;
  const trace::Step& step = report.recorded.at(obstacle->step);
  json["step"] = {
      {"index", obstacle->step}, {"id", step.id}, {"actor", step.actor}, {"action", step.action}, {"text", step.text}};
  return json;
}

}  // namespace

std::string gist(const ReplayReport& report) {
  const Replay& replay = report.replay;
  const std::string amount = amount_reached(replay);
  if (replay.outcome >= Replay::Outcome::Reaches) {
    return fmt::format("{}{}{}, {}", counted(replay.timeline.steps.size(), "step"), amount.empty() ? "" : "; ", amount,
                       replay.certified ? "certified by Z3" : "replayed on the whole model");
  }
  if (!replay.obstacle) return amount.empty() || replay.outcome == Replay::Outcome::Inconclusive ? replay.why : amount;
  if (replay.obstacle->kind == Obstacle::Kind::Start) return "the trace's first state is now impossible";
  const char* fate = replay.obstacle->certain ? "is now impossible" : "could not be timed";
  return fmt::format("step {} of the trace's {} {}", replay.obstacle->step + 1, report.recorded.size(),
                     replay.obstacle->kind == Obstacle::Kind::Limit ? "meets a scope limit" : fate);
}

std::string to_text(const ReplayReport& report) {
  const Replay& replay = report.replay;
  Page page;
  add_title(page, report.subject);
  page.line("{} {}   {}", replay_heading(replay), replay.property, gist(report));
  add_timeline(page, replay.timeline);
  if (replay.obstacle) page.line("The trace goes no further, as {}.", refusal(report, *replay.obstacle));
  if (!replay.added.empty()) {
    page.line("");
    page.line("{} {} {} new, since the model does not let the trace {}.", replay.added.size() == 1 ? "Step" : "Steps",
              step_ranges(replay.added), replay.added.size() == 1 ? "is" : "are",
              replay.detour ? "go as recorded" : "end as recorded");
    if (replay.detour) page.line("As recorded, {}.", refusal(report, *replay.detour));
  }
  page.section("Scope limits", report.subject.result.limits_reached);
  if (replay.outcome < Replay::Outcome::Reaches) {
    page.line("");
    page.line("{}", trace::other_runs_note(report.checked));
  }
  return page.text;
}

std::string to_json(const ReplayReport& report) {
  constexpr std::array kOutcomes{"impossible", "not_reproduced", "inconclusive", "reached", "error", "violated"};
  const Replay& replay = report.replay;
  const std::optional<core::Int> amount = replay.timeline.worst_case;
  Json json{{"format_version", 1},
            {"outcome", kOutcomes.at(static_cast<size_t>(replay.outcome))},
            {"summary", gist(report)},
            {"property", replay.property},
            {"kind", name_of(replay.kind)},
            {"scenario", or_null(report.subject.scenario)},
            {"variant", or_null(report.subject.variant)},
            {"certified", replay.certified},
            {"obstacle", obstacle_json(report, replay.obstacle)},
            {"obstacle_as_recorded", obstacle_json(report, replay.detour)},
            {"added_steps", replay.added},
            {"run", timeline_json(replay.timeline)},
            {"warnings", report.subject.result.warnings}};
  if (amount) {
    json["amount"] = amount == kUnbounded ? Json() : Json(*amount);
    json["allowed"] = replay.allowed;
    if (replay.kind == core::PropertyKind::Rate) json["window_ms"] = replay.window;
  }
  return dump(json);
}

}  // namespace kr::report
