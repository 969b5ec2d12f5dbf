// A review as text: its findings, and then a few lines on the whole.
#include <set>

#include "driver/gate/questions.hpp"
#include "kube/tables/excerpt.hpp"
#include "report/digest.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using check::Verdict;
using Standing = Case::Standing;

std::vector<const Case*> leads_in(const Chapter& chapter, Standing standing) {
  std::vector<const Case*> leads;
  for (const Case& entry : chapter.cases) {
    if (entry.standing == standing && !entry.is_an_echo) leads.push_back(&entry);
  }
  return leads;
}

std::string line_for(const review::NodeVerdict& node) {
  const std::string reason = reason_for(node);
  const char* separator = node.workloads.empty() ? ". " : " ";
  return fmt::format("{}: {}{}{}", node.node, word_for(node), reason.empty() ? "" : separator, reason);
}

void add_advice_in_brief(Page& page, const Chapter& chapter) {
  std::vector<const Case*> advice = leads_in(chapter, Standing::Advised);
  const size_t open = std::erase_if(advice, [](const Case* entry) { return !entry->telling; });
  const std::string rest = open == 0 ? "" : " Some questions that could only give advice are undecided.";
  if (advice.empty() && open > 0) page.line("Advice: none.{}", rest);
  if (advice.empty()) return;
  page.line("Advice, which --verbose shows{}: {}{}", advice.size() > 1 ? fmt::format(" (1 of {})", advice.size()) : "",
            in_one_line(advice.front()->finding), rest);
}

void add_premises_in_brief(Page& page, const CheckReport& report) {
  std::vector<std::string> assumed = report.result.assumptions;
  std::erase_if(assumed, [](const std::string& line) {
    return is_a_setting(line) || !line.ends_with('.') || line.starts_with("These cannot change a verdict");
  });
  if (!assumed.empty()) page.line("Assumed: {}", join(assumed, " "));
  std::vector<std::string> bounds;
  for (const std::string& limit : report.result.limits_reached) bounds.push_back("Scope limit: " + limit + '.');
  if (!report.ignored.empty()) bounds.push_back("Ignored: " + abridged(report.ignored, "; ") + '.');
  if (!bounds.empty()) page.line("{}", join(bounds, " "));
}

}  // namespace

const char* word_for(const review::NodeVerdict& node) {
  if (node.verdict == Verdict::Holds) return "safe";
  return node.verdict == Verdict::Violated ? "blocked" : "undecided";
}

std::string reason_for(const review::NodeVerdict& node) {
  if (node.workloads.empty()) return node.why;
  return fmt::format("{} {}{}{}", node.verdict == Verdict::Violated ? "by" : "for", kube::describe(node.workloads),
                     node.why.empty() ? "" : ". ", node.why);
}

std::vector<std::string> lines_on_nodes(const CheckReport& report) {
  std::vector<std::string> lines(report.nodes.size());
  std::ranges::transform(report.nodes, lines.begin(), line_for);
  return lines;
}

std::string questions_in(const check::Result& result) {
  const std::map<std::string_view, const char*> wordings{
      {gate::kInstall, "the manifests as they are"}, {gate::kChange, "the rollout of this change"},
      {gate::kRollout, "a rollout of each app"},     {gate::kDrain, "a drain of each node"},
      {gate::kUpgrade, "an upgrade of all nodes"},   {gate::kAutoscalers, "the autoscalers"},
      {gate::kNodeLoss, "the loss of a node"},       {gate::kZoneLoss, "the loss of a zone"}};
  std::vector<std::string> asked;
  for (const std::string_view question : gate::kQuestions) {
    if (std::ranges::count(result.properties, question, &check::PropertyResult::question) > 0)
      asked.emplace_back(wordings.at(question));
  }
  return join(asked);
}

std::string tally_of_findings(const Chapter& chapter) {
  std::vector<std::string> parts;
  const size_t findings = leads_in(chapter, Standing::Failed).size();
  parts.push_back(findings == 0 ? "no findings" : counted(findings, "finding"));
  if (const size_t known = leads_in(chapter, Standing::Tolerated).size(); known > 0)
    parts.push_back(fmt::format("and {} that {} known", known, known == 1 ? "is" : "are"));
  return join(parts);
}

std::string review_text(const CheckReport& report) {
  const Digest digest = digest_of(report);
  const Chapter& chapter = digest.chapters.front();
  Page page;
  add_title(page, report);
  std::set<std::string> said;
  for (const Case& entry : chapter.cases) {
    const bool is_shown = entry.standing <= Standing::Open || (report.verbose && entry.standing <= Standing::Advised);
    if (!is_shown || entry.is_an_echo || !said.insert(entry.telling ? entry.details : entry.gist).second) continue;
    page.text += entry.details + (entry.telling ? "\n" : "");
  }
  if (report.verbose) {
    for (const Case& entry : chapter.cases) page.text += entry.standing > Standing::Advised ? entry.details : "";
    add_waivers(page, report.waivers);
    page.section("Scope limits reached", report.result.limits_reached);
    page.section("Assumptions", report.result.assumptions);
    page.section("Ignored", report.ignored);
  }
  page.section(kNodesTitle, lines_on_nodes(report));
  page.line("The review {} ({:.1f}s).", digest.headline, report.seconds);
  const std::vector<const Case*> failures = leads_in(chapter, Standing::Failed);
  for (const Case* entry : failures.size() > 1 ? failures : std::vector<const Case*>())
    page.line("  {}", entry->telling ? in_one_line(entry->finding) : entry->name());
  for (const std::string& doubt : chapter.doubts) page.line("{}", doubt);
  if (!report.result.properties.empty()) page.line("It asked about {}.", questions_in(report.result));
  if (report.verbose) return page.text;
  add_advice_in_brief(page, chapter);
  add_premises_in_brief(page, report);
  return page.text;
}

}  // namespace kr::report
