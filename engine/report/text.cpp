#include "report/page.hpp"
#include "report/report.hpp"

namespace kr::report {
namespace {

const char* extent(const check::Result& result) {
  if (result.stats.exhaustive) return "Explored all";
  return result.stopped.empty() ? "Decided after" : "Stopped after";
}

std::string division(const check::Stats& stats) {
  if (stats.parts <= 1) return {};
  if (stats.repeated_parts == 0) return fmt::format(", over {} parts,", stats.parts);
  return fmt::format(", over {} parts ({} distinct),", stats.parts, stats.parts - stats.repeated_parts);
}

std::string title(const CheckReport& report) {
  return report.variant.empty() ? report.scenario : fmt::format("{}, variant {}", report.scenario, report.variant);
}

// Why the verdict is not what the properties alone would give. `work` is "check" or "proof".
void add_caveat(Page& page, const CheckReport& report, std::string_view work) {
  const check::Result& result = report.result;
  if (!result.stopped.empty()) {
    page.line("The {} was cut short, so there may be more to find: {}.", work, result.stopped);
  } else if (report.verdict != result.verdict()) {
    page.line("With --strict, reaching a scope limit is inconclusive.");
  } else if (std::ranges::all_of(result.properties, &check::PropertyResult::vacuous)) {
    page.line("Every property is vacuous, so nothing was checked: this is inconclusive.");
  }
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

void add_title(Page& page, const CheckReport& report) {
  if (report.scenario.empty()) return;
  page.line("{}{}{}", title(report), report.description.empty() ? "" : ": ", report.description);
  page.line("");
}

std::string to_text(const CheckReport& report) {
  const check::Result& result = report.result;
  Page page;
  add_title(page, report);
  add_verdicts(page, result);
  page.section("Scope limits reached", result.limits_reached);
  page.section("Never fired", report.coverage ? result.never_fired : result.own_never_fired);
  page.section("Assumptions", result.assumptions);
  page.section("Ignored", report.ignored);
  const check::Stats& stats = result.stats;
  page.line("{} {} and {} to depth {}{} in {:.2f}s ({}, {}).", extent(result), counted(stats.states, "state"),
            counted(stats.transitions, "transition"), stats.depth, division(stats), report.seconds, stats.backend,
            counted(stats.threads, "thread"));
  add_caveat(page, report, "check");
  return page.text;
}

std::string to_text(const ProofReport& report) {
  const check::Result& result = report.check.result;
  Page page;
  add_title(page, report.check);
  add_verdicts(page, result);
  page.section("Not invariants, so left to 'kuberace check'", report.left_to_check);
  page.section("Scope limits", result.limits_reached);
  page.section("Assumptions", result.assumptions);
  page.section("Ignored", report.check.ignored);
  const auto proved = std::ranges::count(result.properties, check::Verdict::Holds, &check::PropertyResult::verdict);
  page.line("Proved {} of {}{} in {:.2f}s.", proved, counted(result.properties.size(), "invariant"),
            division(result.stats), report.check.seconds);
  add_caveat(page, report.check, "proof");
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
    add_verdicts(page, result);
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
  add_entries(page, "Faults", catalogue.faults);
  page.text.pop_back();
  return page.text;
}

}  // namespace kr::report
