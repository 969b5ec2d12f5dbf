#include "kube/tables/excerpt.hpp"
#include "report/digest.hpp"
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
  if (stats.repeated_parts == 0) return fmt::format(", over {} slices,", stats.parts);
  return fmt::format(", over {} slices ({} distinct),", stats.parts, stats.parts - stats.repeated_parts);
}

void add_growth(Page& page, const check::Growth& growth) {
  if (!growth.unfinished.empty()) {
    page.line("Every state was found. What took too long is the search among them for the loops and waits of {}.",
              growth.unfinished);
    page.line("  --property can select the other properties. An invariant needs no such search.");
  }
  if (growth.variables.empty()) return;
  std::vector<std::string> variables;
  std::vector<std::string> actors;
  variables.reserve(growth.variables.size());
  actors.reserve(growth.actors.size());
  for (const auto& [name, values] : growth.variables)
    variables.push_back(fmt::format("{} ({})", name, fmt::group_digits(values)));
  for (const auto& [name, percent] : growth.actors) actors.push_back(fmt::format("{} ({}%)", name, percent));
  page.line("What multiplies the states, in a sample of {}:", fmt::group_digits(growth.sampled));
  page.line("  the variables with the most values, each with all its entries together: {}", join(variables));
  if (!actors.empty()) page.line("  the actors with the most steps: {}", join(actors));
  page.section("For fewer states, try", growth.advice);
}

std::string means(const check::Stats& stats) {
  std::vector<std::string> parts{stats.backend, counted(stats.threads, "thread")};
  if (!stats.states_by_rank.empty()) parts.back() += " on each of " + counted(stats.states_by_rank.size(), "rank");
  if (stats.partial_order) parts.emplace_back("independent steps in one order");
  if (stats.states_resumed > 0) parts.push_back(counted(stats.states_resumed, "state") + " from the checkpoint");
  return join(parts);
}

void add_caveats(Page& page, const CheckReport& report, std::string_view work) {
  for (const std::string& caveat : caveats(report, work)) page.line("{}", caveat);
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

// One finding for each cause, and then a line for each other property.
void add_plain_verdicts(Page& page, const CheckReport& report) {
  const Digest digest = digest_of(report);
  for (const Case& entry : digest.chapters.front().cases) {
    if (entry.telling) page.text += entry.details + '\n';
  }
  std::string last_reason;
  for (const check::PropertyResult& property : report.result.properties) {
    const std::string whom = kube::describe(property.undecided);
    if (property.verdict == check::Verdict::Violated && !property.timelines.empty()) {
      if (property.kind == core::PropertyKind::Invariant && !property.note.empty())
        page.line("Note: {}.", property.note);
      if (!whom.empty()) page.line("{} is undecided for {}.", property.name, whom);
    } else if (!whom.empty() && std::exchange(last_reason, property.note) == property.note) {
      page.line("INCONCLUSIVE {}   for {}, for the same reason", property.name, whom);
    } else {
      const auto is_it = [&](const Case& entry) { return entry.finding.property.name == property.name; };
      page.text += std::ranges::find_if(digest.chapters.front().cases, is_it)->details;
    }
  }
  if (!page.text.ends_with("\n\n")) page.line("");
}

}  // namespace

bool is_a_setting(const std::string& line) { return line.find('=') < line.find(' '); }

std::string title_of(const std::string& scenario, const std::string& variant) {
  return variant.empty() ? scenario : fmt::format("{}, variant {}", scenario, variant);
}

std::vector<std::string> caveats(const CheckReport& report, std::string_view work) {
  const check::Result& result = report.result;
  if (!result.stopped.empty())
    return {fmt::format("The {} was cut short, so there may be more to find: {}.", work, result.stopped)};
  if (report.verdict != check::Verdict::Inconclusive) return {};
  if (!report.effort.empty()) return {"Random runs cannot show that a design is safe: this is inconclusive."};
  std::vector<std::string> found;
  for (const auto& [property, why] : report.gaps)
    found.push_back(fmt::format("The waivers may not cover every offender of {}: {}.", property, why));
  if (!found.empty() ||
      std::ranges::count(result.properties, check::Verdict::Inconclusive, &check::PropertyResult::verdict) > 0)
    return found;
  if (std::ranges::all_of(result.properties, &check::PropertyResult::vacuous))
    return {"No property was put to the test, so this is inconclusive. --verbose says what each would need."};
  return {"With --strict, reaching a scope limit is inconclusive."};
}

void add_waivers(Page& page, const std::vector<gate::Waiver>& waivers) {
  std::vector<std::string> lines(waivers.size());
  std::ranges::transform(waivers, lines.begin(), [](const gate::Waiver& waiver) { return describe(waiver); });
  page.section("Waivers", lines);
}

void add_title(Page& page, const CheckReport& report) {
  if (report.scenario.empty()) return;
  page.line("{}{}{}", title_of(report.scenario, report.variant), report.description.empty() ? "" : ": ",
            report.description);
  page.line("");
}

std::string to_text(const CheckReport& report) {
  if (report.is_a_review) return review_text(report);
  const check::Result& result = report.result;
  std::vector<std::string> assumptions = result.assumptions;
  if (!report.verbose) std::erase_if(assumptions, is_a_setting);
  Page page;
  add_title(page, report);
  report.verbose ? add_verdicts(page, result) : add_plain_verdicts(page, report);
  add_waivers(page, report.waivers);
  if (report.verbose) page.section("How it was checked", result.account);
  page.section("Scope limits reached", result.limits_reached);
  page.section("Never fired", report.coverage ? result.never_fired : result.own_never_fired);
  page.section("Assumptions", assumptions);
  page.section("Ignored", report.ignored);
  const check::Stats& stats = result.stats;
  if (!report.effort.empty()) {
    page.line("Made {}.", report.effort);
  } else {
    page.line("{} {} and {} to depth {}{} in {:.2f}s ({}).", extent(result), counted(stats.states, "state"),
              counted(stats.transitions, "transition"), stats.depth, division(stats), report.seconds, means(stats));
  }
  add_caveats(page, report, "check");
  if (result.growth) add_growth(page, *result.growth);
  return page.text;
}

std::string to_text(const ProofReport& report) {
  const check::Result& result = report.check.result;
  Page page;
  add_title(page, report.check);
  add_verdicts(page, result);
  page.section("Not invariants, so left to 'kuberace check'", report.left_to_check);
  add_waivers(page, report.check.waivers);
  page.section("Scope limits", result.limits_reached);
  page.section("Assumptions", result.assumptions);
  page.section("Ignored", report.check.ignored);
  const auto proved = std::ranges::count(result.properties, check::Verdict::Holds, &check::PropertyResult::verdict);
  page.line("Proved {} of {}{} in {:.2f}s.", proved, counted(result.properties.size(), "invariant"),
            division(result.stats), report.check.seconds);
  add_caveats(page, report.check, "proof");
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
  const char* otherwise = report.failed() ? "FAIL" : "OPEN";
  page.line("{}  {} ({:.2f}s){}{}", report.passed() ? "ok  " : otherwise,
            title_of(report.check.scenario, report.check.variant), report.check.seconds,
            report.check.description.empty() ? "" : ": ", report.check.description);
  std::vector<std::string> found;
  for (const Expectation& expectation : report.expectations) {
    const auto property = std::ranges::find(result.properties, expectation.property, &check::PropertyResult::name);
    found.push_back(fmt::format("{} {}{}{}", expectation.property, expectation.found,
                                property->vacuous ? " (vacuous)" : "",
                                expectation.met() ? "" : fmt::format(" (expected: {})", expectation.expected)));
  }
  if (!found.empty()) page.line("      {}", join(found, "; "));
  if (!result.stopped.empty()) page.line("      the check was cut short: {}", result.stopped);
  for (const std::string& limit : result.limits_reached) page.line("      scope limit reached: {}", limit);
  if (report.failed()) {
    page.line("");
    add_verdicts(page, result);
  }
  return page.text;
}

std::string summary(const TestReport& report) {
  Page page;
  page.line("");
  page.section("Not run, as the test was interrupted", report.not_run);
  page.line("{} of {} met every expectation.", std::ranges::count_if(report.variants, &VariantReport::passed),
            counted(report.variants.size() + report.not_run.size(), "variant"));
  return page.text;
}

std::string to_text(const TestReport& report) {
  std::string text;
  for (const VariantReport& variant : report.variants) text += to_text(variant);
  return text + summary(report);
}

std::string to_text(const Catalogue& catalogue) {
  Page page;
  add_entries(page, "Scenarios, and their variants", catalogue.scenarios);
  add_entries(page, "Properties", catalogue.properties);
  add_entries(page, "Parameters", catalogue.parameters);
  add_entries(page, "Fields", catalogue.fields);
  add_entries(page, "Faults", catalogue.faults);
  page.text.pop_back();
  return page.text;
}

}  // namespace kr::report
