#include "report/conformance.hpp"

#include "report/json.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using Conformity = conform::Result::Outcome;

bool was_seen(const Observation& observation) { return observation.source == Observation::Source::Seen; }

std::string cite_event(const Observation& observation) {
  return fmt::format("{}:{}: {}", observation.span.file->name, observation.span.line, observation.text);
}

std::vector<const Observation*> outside_input(const ConformanceReport& report) {
  std::vector<const Observation*> found;
  for (const size_t index : report.result.from_outside) {
    if (was_seen(report.observations[index])) found.push_back(&report.observations[index]);
  }
  return found;
}

void add_unexplained(Page& page, const ConformanceReport& report) {
  constexpr size_t kContext = 5;
  constexpr size_t kMostAlternatives = 10;
  const conform::Result& result = report.result;
  const Observation& event = report.observations.at(result.explained);
  std::vector<std::string> lines;
  for (size_t index = result.explained; index-- > 0 && lines.size() < kContext;) {
    if (was_seen(report.observations[index])) lines.insert(lines.begin(), cite_event(report.observations[index]));
  }
  page.section("The last events that it explains", lines);
  page.section(result.outcome == Conformity::Refused ? "The first that it cannot" : "The first that it has not",
               {cite_event(event)});
  lines = result.alternatives;
  if (lines.size() > kMostAlternatives) {
    lines.resize(kMostAlternatives);
    lines.push_back(fmt::format("and {} more", result.alternatives.size() - kMostAlternatives));
  }
  page.section("What the model could have done there", lines);
  if (lines.empty() && result.outcome == Conformity::Refused)
    page.line("Nothing else that a history shows was found possible there.");
  if (!event.advice.empty()) page.line("Note: {}.", event.advice);
}

Json event_json(const Observation* observation) {
  return {{"file", observation->span.file->name}, {"line", observation->span.line}, {"text", observation->text}};
}

}  // namespace

std::string to_text(const ConformanceReport& report) {
  const conform::Result& result = report.result;
  Page page;
  add_title(page, report.subject);
  if (result.outcome == Conformity::Explained) {
    page.line("CONFORMS   a run of {} explains the history", counted(result.steps, "step"));
    std::vector<std::string> lines;
    for (const Observation* observation : outside_input(report)) lines.push_back(cite_event(*observation));
    page.section("Taken as outside input", lines);
  } else {
    if (result.outcome == Conformity::Refused) {
      page.line("REFUSED   no run of the model explains the history");
    } else {
      page.line("INCONCLUSIVE   {}", result.why_open);
    }
    if (!report.observations.empty()) add_unexplained(page, report);
  }
  page.line("");
  page.section("Assumptions", report.subject.result.assumptions);
  page.section("Ignored", report.subject.ignored);
  page.line("Of {}, {} followed and {} skipped, as they change nothing that is modelled.",
            counted(report.events, "event"), fmt::group_digits(report.events_followed),
            fmt::group_digits(report.events - report.events_followed));
  page.line("Searched {} in {:.2f}s.", counted(result.states, "state"), report.subject.seconds);
  return page.text;
}

std::string to_json(const ConformanceReport& report) {
  constexpr std::array kVerdicts{"holds", "violated", "inconclusive"};
  const conform::Result& result = report.result;
  Json unexplained;
  if (result.outcome != Conformity::Explained && !report.observations.empty()) {
    const Observation& event = report.observations.at(result.explained);
    unexplained = event_json(&event);
    unexplained["alternatives"] = result.alternatives;
    unexplained["advice"] = or_null(event.advice);
  }
  return dump({{"format_version", kFormatVersion},
               {"verdict", kVerdicts.at(static_cast<size_t>(result.outcome))},
               {"stats",
                {{"events", report.events},
                 {"followed", report.events_followed},
                 {"skipped", report.events - report.events_followed},
                 {"states", result.states}}},
               {"unexplained", unexplained},
               {"stopped", or_null(result.why_open)},
               {"outside_input", array_of(outside_input(report), event_json)},
               {"assumptions", report.subject.result.assumptions},
               {"ignored", report.subject.ignored},
               {"warnings", report.subject.result.warnings}});
}

}  // namespace kr::report
