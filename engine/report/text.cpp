#include "base/text.hpp"

#include <fmt/format.h>

#include "report/report.hpp"

namespace kr::report {
namespace {

using check::Verdict;

// Every line goes through here, so no text from a model or a manifest can break or forge one.
class Page {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    std::string next = printable(fmt::format(format, std::forward<Arguments>(arguments)...));
    next.erase(next.find_last_not_of(' ') + 1);
    text += next + '\n';
  }

  void section(std::string_view title, const std::vector<std::string>& items) {
    if (!items.empty()) line("{}:", title);
    for (const std::string& item : items) line("  {}", item);
  }

  std::string text;
};

template <class Items, class Text>
size_t widest(const Items& items, Text text_of) {
  size_t width = 0;
  for (const auto& item : items) width = std::max(width, std::invoke(text_of, item).size());
  return width;
}

void add_timeline(Page& page, const trace::Timeline& timeline) {
  std::vector<std::string> start;
  for (const auto& [variable, value] : timeline.start) start.push_back(fmt::format("{} = {}", variable, value));
  if (!start.empty()) page.line("   It starts with {}.", join(start));
  const auto time_of = [](const trace::Step& step) { return "+" + format_duration(step.time); };
  const size_t time_width = widest(timeline.steps, time_of);
  const size_t actor_width = widest(timeline.steps, &trace::Step::actor);
  size_t number = 0;
  for (const trace::Step& step : timeline.steps) {
    page.line("{:>4}  {:>{}}  {:<{}}  {}{}", ++number, time_of(step), time_width, step.actor, actor_width, step.text,
              step.stale.empty() ? "" : "     stale: " + step.stale);
  }
  page.line("{}", timeline.outcome);
}

std::string heading(const check::PropertyResult& property) {
  std::string word = name_of(property.verdict);
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::toupper(c); });
  return word + " " + property.name;
}

std::string grounds(const check::PropertyResult& property, bool limited) {
  if (!property.timelines.empty()) {
    return fmt::format("reached in {}, certified by Z3", counted(property.timelines[0].steps.size(), "step"));
  }
  std::string text = property.vacuous ? "vacuous, since " + property.note : property.note;
  if (text.empty()) text = fmt::format("in every run{}, certified by Z3", limited ? " within the scope limits" : "");
  return property.rests_on.empty() ? text : text + ", given " + join(property.rests_on);
}

void add_property(Page& page, const check::PropertyResult& property, bool limited) {
  if (property.verdict != Verdict::Violated || property.timelines.empty()) {
    return page.line("{}   {}", heading(property), grounds(property, limited));
  }
  for (const trace::Timeline& timeline : property.timelines) {
    page.line("{}   {}, shortest possible, certified by Z3", heading(property), counted(timeline.steps.size(), "step"));
    add_timeline(page, timeline);
    page.line("");
  }
}

void add_properties(Page& page, const check::Result& result) {
  for (const bool violated : {true, false}) {
    for (const check::PropertyResult& property : result.properties) {
      if ((property.verdict == Verdict::Violated) == violated)
        add_property(page, property, !result.limits_reached.empty());
    }
  }
  if (!page.text.ends_with("\n\n")) page.line("");
}

const char* extent(const check::Result& result) {
  if (result.stats.exhaustive) return "Explored all";
  return result.stopped.empty() ? "Decided after" : "Stopped after";
}

std::string title(const CheckReport& report) {
  return report.variant.empty() ? report.scenario : fmt::format("{}, variant {}", report.scenario, report.variant);
}

void add_entries(Page& page, std::string_view heading, const std::vector<Catalogue::Entry>& entries) {
  if (entries.empty()) return;
  page.line("{}:", heading);
  const size_t name_width = widest(entries, &Catalogue::Entry::name);
  const size_t detail_width = widest(entries, &Catalogue::Entry::detail);
  for (const Catalogue::Entry& entry : entries) {
    page.line("  {:<{}}  {:<{}}  {}", entry.name, name_width, entry.detail, detail_width, entry.description);
    const size_t variant_width = widest(entry.variants, &Catalogue::Entry::name);
    for (const Catalogue::Entry& variant : entry.variants)
      page.line("    {:<{}}  {}", variant.name, variant_width, variant.description);
  }
  page.line("");
}

}  // namespace

std::string to_text(const CheckReport& report) {
  const check::Result& result = report.result;
  Page page;
  if (!report.scenario.empty()) {
    page.line("{}{}{}", title(report), report.description.empty() ? "" : ": ", report.description);
    page.line("");
  }
  add_properties(page, result);
  page.section("Scope limits reached", result.limits_reached);
  page.section("Assumptions", result.assumptions);
  page.section("Ignored", report.ignored);
  const check::Stats& stats = result.stats;
  page.line("{} {} and {} to depth {} in {:.2f}s ({}, {}).", extent(result), counted(stats.states, "state"),
            counted(stats.transitions, "transition"), stats.depth, report.seconds, stats.backend,
            counted(stats.threads, "thread"));
  if (!result.stopped.empty()) {
    page.line("The check was cut short, so there may be more to find: {}.", result.stopped);
  } else if (report.verdict != result.verdict()) {
    page.line("With --strict, reaching a scope limit is inconclusive.");
  } else if (std::ranges::all_of(result.properties, &check::PropertyResult::vacuous)) {
    page.line("Every property is vacuous, so nothing was checked: this is inconclusive.");
  }
  return page.text;
}

std::string to_text(const check::ModelError& error) {
  Page page{render(error.diagnostic) + '\n'};
  add_timeline(page, error.timeline);
  return page.text;
}

std::string to_text(const VariantReport& report) {
  const check::Result& result = report.check.result;
  Page page;
  page.line("{}  {} ({:.2f}s){}{}", report.passed() ? "ok  " : "FAIL", title(report.check), report.check.seconds,
            report.check.description.empty() ? "" : ": ", report.check.description);
  std::vector<std::string> found;
  for (const Expectation& expectation : report.expectations) {
    const auto property = std::ranges::find(result.properties, expectation.property, &check::PropertyResult::name);
    found.push_back(fmt::format("{} {}{}{}", expectation.property, expectation.found,
                                property->vacuous ? " (vacuous)" : "",
                                expectation.met() ? "" : fmt::format(" (expected: {})", expectation.expected)));
  }
  page.line("      {}", join(found, "; "));
  for (const std::string& limit : result.limits_reached) page.line("      scope limit reached: {}", limit);
  if (!report.passed()) {
    page.line("");
    add_properties(page, result);
  }
  return page.text;
}

std::string summary(const std::vector<VariantReport>& reports) {
  const auto passed = std::ranges::count_if(reports, &VariantReport::passed);
  return fmt::format("\n{} of {} met every expectation.\n", passed, counted(reports.size(), "variant"));
}

std::string to_text(const Catalogue& catalogue) {
  Page page;
  add_entries(page, "Scenarios, and their variants", catalogue.scenarios);
  add_entries(page, "Properties", catalogue.properties);
  add_entries(page, "Parameters", catalogue.parameters);
  page.line("Faults: none in this release.");
  return page.text;
}

}  // namespace kr::report
