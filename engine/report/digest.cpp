#include "report/digest.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "driver/gate/causes.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using check::Verdict;
using Standing = Case::Standing;

Case case_of(const gate::Finding& finding, const CheckReport& report) {
  const check::PropertyResult& property = finding.property;
  const bool limited = !report.result.limits_reached.empty();
  Case entry{Standing::Passed, property.proof ? "proved" : "holds", finding, gist(property, limited)};
  if (property.verdict != Verdict::Holds) {
    entry.standing = property.verdict == Verdict::Violated ? Standing::Failed : Standing::Open;
    entry.label = name_of(property.verdict);
  } else if (property.vacuous) {
    entry.standing = Standing::Idle;
    entry.label = report.verbose ? "vacuous" : "untested";
  }
  const gate::Waiver* waiver = gate::waiver_for(report.waivers, property, finding.object);
  if (property.is_advice && property.verdict != Verdict::Holds) {
    entry.standing = Standing::Advised;
    entry.label = "advice";
  } else if (waiver != nullptr && entry.standing == Standing::Failed) {
    entry.standing = Standing::Tolerated;
    entry.label = "waived";
    entry.waiver = waiver->written.text;
  }
  if (property.verdict == Verdict::Violated && !property.timelines.empty()) return entry;
  Page page;
  if (property.proof || property.obstacle || (report.verbose && !report.is_a_review)) {
    add_verdict(page, property, limited);
  } else {
    if (!report.verbose) entry.gist = plain_gist(property, limited);
    page.line("{} {}   {}", boost::to_upper_copy(std::string(name_of(property.verdict))), entry.title(), entry.gist);
  }
  entry.details = page.text;
  return entry;
}

// A violation does not settle the question for the other workloads.
void add_what_is_left_open(const check::PropertyResult& property, const CheckReport& report, Chapter& chapter) {
  if (!report.is_a_review || property.verdict != Verdict::Violated || property.undecided.empty()) return;
  check::PropertyResult rest = property;
  rest.verdict = Verdict::Inconclusive;
  rest.timelines.clear();
  rest.worst_case.reset();
  if (rest.note.empty()) rest.note = "no run was found either way";
  chapter.cases.push_back(case_of({std::move(rest)}, report));
}

Chapter chapter_without_cases(const CheckReport& report) {
  std::vector<std::string> assumptions = report.result.assumptions;
  if (!report.verbose) std::erase_if(assumptions, is_a_setting);
  return {.title = title_of(report.scenario, report.variant),
          .variant = report.variant,
          .notes = {{"Scope limits reached", report.result.limits_reached, true},
                    {"Assumptions", assumptions},
                    {"Ignored", report.ignored}},
          .sites = report.sites,
          .seconds = report.seconds,
          .cluster = report.cluster,
          .nodes = report.nodes};
}

Digest digest_of(const CheckReport& report, std::string_view work) {
  Chapter chapter = chapter_without_cases(report);
  for (const check::PropertyResult& property : report.result.properties) {
    for (const gate::Finding& finding : gate::split(property)) chapter.cases.push_back(case_of(finding, report));
    add_what_is_left_open(property, report, chapter);
  }
  for (const char* label : {"violated", "waived", "advice"})
    tell_causes(chapter.cases, label, boost::to_upper_copy(std::string(label)), report.verbose);
  std::ranges::stable_sort(chapter.cases, {}, &Case::standing);
  chapter.doubts = caveats(report, work);
  if (!report.effort.empty()) chapter.notes.insert(chapter.notes.begin(), {"Effort", {report.effort}, true});

  if (report.is_a_review) {
    chapter.notes.insert(chapter.notes.begin(), {{kNodesTitle, lines_on_nodes(report), true}});
    chapter.questions = questions_in(report.result);
  }

  Digest digest{.verdict = report.verdict, .chapters = {std::move(chapter)}, .warnings = report.result.warnings};
  constexpr std::array kHeadlines{"passed", "failed", "is inconclusive"};
  digest.headline = fmt::format("{}: {}", kHeadlines.at(static_cast<size_t>(report.verdict)),
                                report.is_a_review ? tally_of_findings(digest.chapters[0]) : tally(digest.chapters));
  return digest;
}

// One case for each property, whatever is expected of it.
Case case_of(const check::PropertyResult& property, const VariantReport& variant) {
  Case entry{Standing::Passed, "as expected", gate::split(property).front(), {}};
  std::vector<std::string> findings;
  for (const Expectation& expectation : variant.expectations) {
    if (expectation.property != property.name) continue;
    findings.push_back(expectation.found + (expectation.met() ? "" : ", but expected " + expectation.expected));
    if (expectation.span.file) entry.site = Site{expectation.span.file->name, expectation.span.line};
    if (expectation.met() || entry.standing == Standing::Failed) continue;
    entry.standing = expectation.open ? Standing::Open : Standing::Failed;
    entry.label = expectation.open ? "inconclusive" : "unexpected";
  }
  entry.finding.object.reset();
  entry.gist = join(findings, "; ") + (property.vacuous ? " (vacuous)" : "");
  Page page;
  if (entry.standing == Standing::Failed) add_verdict(page, property, !variant.check.result.limits_reached.empty());
  entry.details = page.text;
  return entry;
}

}  // namespace

std::string Case::name() const {
  return finding.property.name + (finding.object ? ':' + gate::reference_to(*finding.object) : "");
}

std::string Case::title() const {
  const check::PropertyResult& property = finding.property;
  if (property.question.empty()) return name();
  return fmt::format("{} ({}{})", name(), property.question, property.is_advice ? ", as advice" : "");
}

void tell_causes(std::vector<Case>& cases, std::string_view label, const std::string& word, bool verbose) {
  std::vector<Case*> told;
  std::vector<gate::Finding> findings;
  for (Case& entry : cases) {
    const check::PropertyResult& property = entry.finding.property;
    if (entry.label != label || property.verdict != Verdict::Violated || property.timelines.empty()) continue;
    told.push_back(&entry);
    findings.push_back(entry.finding);
  }
  for (const gate::Cause& cause : gate::causes_of(findings)) {
    Case& lead = *told[cause.front()];
    std::vector<const gate::Finding*> echoes;
    for (const size_t index : std::span(cause).subspan(1)) {
      echoes.push_back(&findings[index]);
      told[index]->is_an_echo = true;
      told[index]->gist = in_one_line(findings[index]);
      told[index]->details = printable(fmt::format("It has the same cause as {}.", lead.title())) + '\n';
    }
    lead.telling = tell(lead.finding, echoes, word, verbose);
    lead.gist = in_one_line(lead.finding);
    lead.details = lead.telling->text();
  }
}

Digest digest_of(const CheckReport& report) { return digest_of(report, "check"); }

Digest digest_of(const ProofReport& report) {
  Digest digest = digest_of(report.check, "proof");
  digest.chapters[0].notes.push_back({"Not invariants, so left to kuberace check", report.left_to_check, true});
  return digest;
}

Digest digest_of(const TestReport& report) {
  Digest digest{.verdict = report.verdict()};
  for (const VariantReport& variant : report.variants) {
    Chapter& chapter = digest.chapters.emplace_back(chapter_without_cases(variant.check));
    for (const check::PropertyResult& property : variant.check.result.properties)
      chapter.cases.push_back(case_of(property, variant));
    if (!variant.check.result.stopped.empty()) chapter.doubts = caveats(variant.check, "check");
    for (const std::string& warning : variant.check.result.warnings) {
      if (std::ranges::count(digest.warnings, warning) == 0) digest.warnings.push_back(warning);
    }
  }
  add_not_run(digest, report.not_run);
  constexpr std::array kHeadlines{"passed", "failed", "is inconclusive"};
  digest.headline = fmt::format("{}: {}", kHeadlines.at(static_cast<size_t>(digest.verdict)), tally(digest.chapters));
  return digest;
}

void add_not_run(Digest& digest, const std::vector<std::string>& variants) {
  for (const std::string& variant : variants) {
    digest.chapters.push_back({.title = "variant " + variant,
                               .variant = variant,
                               .doubts = {"The run was interrupted before this variant."}});
  }
}

std::string tally(const std::vector<Chapter>& chapters) {
  std::map<std::pair<Standing, std::string>, size_t> counts;
  for (const Chapter& chapter : chapters) {
    for (const Case& entry : chapter.cases) ++counts[{entry.standing, entry.label}];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [key, count] : counts)
    parts.push_back(fmt::format("{} {}", count, count > 1 && key.second == "holds" ? "hold" : key.second));
  return parts.empty() ? "nothing was decided" : join(parts);
}

}  // namespace kr::report
