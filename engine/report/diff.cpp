// A diff in words. The text and the digest are made from the same cases, so they cannot disagree.
#include "report/diff.hpp"

#include <set>

#include "report/digest.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using check::Verdict;
using gate::Change;

bool has_a_run(const gate::Finding& finding) {
  return finding.property.verdict == Verdict::Violated && !finding.property.timelines.empty();
}

std::string gist_of(const Change& change, const VariantDiff& variant) {
  const check::PropertyResult& property = change.finding.property;
  const bool limited = variant.after && !variant.after->result.limits_reached.empty();
  const std::string way_out = change.waiver.empty() ? "; if that is meant, --waive " + property.name : "";
  switch (change.kind) {
    case Change::Kind::Gone:
      return fmt::format("it is no longer checked, as {}{}",
                         variant.new_variant ? "it is gone or applies to nothing" : "its variant is gone", way_out);
    case Change::Kind::Vacuous: return "nothing puts it to the test any more, since " + property.note;
    case Change::Kind::Hidden:
    case Change::Kind::Weakened: return change.why + way_out;
    case Change::Kind::Undecided: return change.why + (change.may_be_waived ? way_out : "");
    case Change::Kind::Fixed: return limited ? "no longer violated, within the scope limits" : "no longer violated";
    case Change::Kind::Removed: return "it goes with the objects that it was about";
    default: break;
  }
  if (has_a_run(change.finding)) return in_one_line(change.finding);
  return variant.verbose ? gist(property, limited) : plain_gist(property, limited);
}

// What fails for another reason than before is shown with both.
std::string details_of(const Change& change, const Case& entry, const char* heading, bool verbose) {
  Page page;
  page.line("{} {}   {}", heading, entry.title(), change.earlier ? "but for another reason" : entry.gist);
  if (change.earlier) {
    page.text += tell(*change.earlier, {}, "BEFORE", verbose).text() + tell(change.finding, {}, "NOW", verbose).text();
  } else if (has_a_run(change.finding) && change.kind == Change::Kind::Undecided) {
    page.text += tell(change.finding, {}, "VIOLATED", verbose).text();
  }
  return page.text;
}

Case case_of(const Change& change, const VariantDiff& variant) {
  using enum Case::Standing;
  struct Wording {
    Case::Standing standing;
    const char* label;
    const char* heading;
  };
  constexpr std::array<Wording, 12> kWordings{{{Failed, "broken", "BROKEN"},
                                               {Failed, "hidden", "BROKEN"},
                                               {Failed, "weakened", "BROKEN"},
                                               {Failed, "gone", "BROKEN"},
                                               {Failed, "no longer tested", "BROKEN"},
                                               {Open, "undecided", "UNDECIDED"},
                                               {Advised, "advice", "ADVICE"},
                                               {Passed, "fixed", "FIXED"},
                                               {Tolerated, "still failing", "STILL FAILS"},
                                               {Passed, "removed", "REMOVED"},
                                               {Passed, "added", "ADDED"},
                                               {Passed, "holds", "HOLDS"}}};
  const check::PropertyResult& property = change.finding.property;
  Wording wording =
      change.waiver.empty() ? kWordings.at(static_cast<size_t>(change.kind)) : Wording{Tolerated, "waived", "WAIVED"};
  if (change.kind >= Change::Kind::Added && property.vacuous) {
    wording.standing = Idle;
    if (change.kind == Change::Kind::Unchanged) wording.label = "untested";
  } else if (change.kind == Change::Kind::StillFailing && property.is_advice) {
    wording = {Idle, "old advice", "ADVICE"};
  }
  Case entry{wording.standing, wording.label, change.finding, gist_of(change, variant), {}, change.waiver};
  entry.is_new = change.kind != Change::Kind::StillFailing;
  entry.details = details_of(change, entry, wording.heading, variant.verbose);
  if (change.kind == Change::Kind::Hidden && change.waiver.empty() && has_a_run(change.finding)) {
    entry.telling = tell(change.finding, {}, wording.heading, variant.verbose);
    entry.telling->facts.insert(entry.telling->facts.begin(), {"Hidden", entry.gist});
    entry.details = entry.telling->text();
  }
  return entry;
}

// Of what is no regression, a line for each cause is enough.
void fold_echoes(std::vector<Case>& cases, const char* label) {
  std::vector<Case> grouped = cases;
  tell_causes(grouped, label, "", false);
  for (size_t index = 0; index < cases.size(); ++index) cases[index].is_an_echo = grouped[index].is_an_echo;
}

std::string in_words(const gate::Move& move) {
  const auto amount = [&](const gate::Move::Measure& measure) {
    const bool same_window = move.before.window == move.after.window;
    return (measure.exact ? "" : "at least ") + format_amount(move.kind, measure.worst_case) +
           (measure.window == 0 || (same_window && &measure == &move.before)
                ? ""
                : " in " + format_duration(measure.window));
  };
  const std::string was = move.before.allowed == move.after.allowed
                              ? ""
                              : fmt::format(" (it was {})", format_amount(move.kind, move.before.allowed));
  return fmt::format("{}: from {} to {}, against {} allowed{}", move.property, amount(move.before), amount(move.after),
                     format_amount(move.kind, move.after.allowed), was);
}

std::string in_words(const gate::ChangedPremise& premise) {
  if (premise.kind == gate::ChangedPremise::Kind::Property) return premise.after;
  if (premise.before.empty()) return "now: " + premise.after;
  return premise.after.empty() ? "no longer: " + premise.before
                               : fmt::format("{} (was {})", premise.after, premise.before);
}

Chapter chapter_of(const VariantDiff& variant) {
  const gate::Comparison& comparison = variant.comparison;
  Chapter chapter{
      .title = variant.title(),
      .variant = variant.new_variant.value_or(variant.old_variant.value_or("")),
      .notes = {{"Assumptions that changed", {}, true},
                {"Scope limits that changed", {}, true},
                {"Ignored input that changed", {}, true},
                {"Time bounds that changed", {}, true},
                {"Properties that changed", {}, true}},
      .sites = variant.after ? variant.after->sites : Sites{.input = variant.input},
      .seconds = (variant.before ? variant.before->seconds : 0) + (variant.after ? variant.after->seconds : 0),
      .cluster = variant.after ? variant.after->cluster : nullptr};
  for (const Change& change : comparison.changes) chapter.cases.push_back(case_of(change, variant));
  tell_causes(chapter.cases, "broken", "BROKEN", variant.verbose);
  if (variant.after && variant.after->is_a_review) {
    for (const char* label : {"still failing", "waived", "advice", "fixed"}) fold_echoes(chapter.cases, label);
    std::set<std::string> reasons;
    for (Case& entry : chapter.cases) {
      if (entry.standing == Case::Standing::Open) entry.is_an_echo = !reasons.insert(entry.gist).second;
    }
    chapter.questions = questions_in(variant.after->result);
  }
  for (const gate::ChangedPremise& premise : comparison.premises)
    chapter.notes.at(static_cast<size_t>(premise.kind)).lines.push_back(in_words(premise));
  Chapter::Note& moves = *chapter.notes.insert(chapter.notes.begin(), {"Worst cases that moved", {}, true});
  for (const gate::Move& move : comparison.moves) moves.lines.push_back(in_words(move));
  if (!comparison.old_doubt.empty())
    chapter.doubts.push_back(fmt::format("The old side is inconclusive: {}.", comparison.old_doubt));
  if (!comparison.new_doubt.empty())
    chapter.doubts.push_back(fmt::format("The new side is inconclusive: {}.", comparison.new_doubt));
  return chapter;
}

}  // namespace

std::string VariantDiff::title() const {
  if (!old_variant) return title_of(scenario, new_variant.value_or("")) + ", which is new";
  if (!new_variant) return title_of(scenario, *old_variant) + ", which is gone";
  if (old_variant == new_variant || old_variant->empty()) return title_of(scenario, *new_variant);
  return new_variant->empty() ? title_of(scenario, *old_variant)
                              : fmt::format("{}, from variant {} to {}", scenario, *old_variant, *new_variant);
}

Verdict DiffReport::verdict() const {
  const auto any = [&](Verdict verdict) {
    return std::ranges::any_of(variants, [&](const VariantDiff& each) { return each.comparison.verdict() == verdict; });
  };
  if (any(Verdict::Violated)) return Verdict::Violated;
  return any(Verdict::Inconclusive) || !not_run.empty() ? Verdict::Inconclusive : Verdict::Holds;
}

Digest digest_of(const DiffReport& report) {
  Digest digest{.verdict = report.verdict(), .warnings = report.warnings};
  for (const VariantDiff& variant : report.variants) {
    digest.chapters.push_back(chapter_of(variant));
    if (!variant.after) continue;
    for (const std::string& warning : variant.after->result.warnings) {
      if (std::ranges::count(digest.warnings, warning) == 0) digest.warnings.push_back(warning);
    }
  }
  add_not_run(digest, report.not_run);
  constexpr std::array kHeadlines{"found no regression", "found a regression", "is inconclusive"};
  digest.headline = kHeadlines.at(static_cast<size_t>(digest.verdict));
  std::vector<Chapter> told = digest.chapters;
  const bool is_a_review =
      report.variants.size() == 1 && report.variants[0].after && report.variants[0].after->is_a_review;
  if (is_a_review) {
    std::erase_if(told[0].cases, [](const Case& entry) {
      return entry.is_an_echo || entry.label == "holds" || entry.standing == Case::Standing::Idle;
    });
  }
  if (!is_a_review || !told[0].cases.empty()) digest.headline += ": " + tally(told);
  return digest;
}

std::string to_text(const VariantDiff& variant) {
  const Chapter chapter = chapter_of(variant);
  Page page;
  if (!chapter.title.empty()) page.line("{}:", chapter.title);
  std::vector<std::string> unchanged;
  for (size_t index = 0; index < chapter.cases.size(); ++index) {
    const Case& entry = chapter.cases[index];
    if (variant.comparison.changes[index].kind == Change::Kind::Unchanged) {
      unchanged.push_back(entry.title() + (variant.verbose && entry.finding.property.vacuous ? " (vacuous)" : ""));
    } else if (!entry.is_an_echo && (variant.verbose || entry.label != "old advice")) {
      page.text += entry.details + (entry.telling ? "\n" : "");
    }
  }
  if (!unchanged.empty() && (variant.verbose || chapter.questions.empty())) page.line("HOLDS {}", join(unchanged));
  if (!chapter.questions.empty()) {
    page.line("For the workloads that {} can affect, it asked about {}.", counted(variant.alterations, "difference"),
              chapter.questions);
  }
  for (const Chapter::Note& note : chapter.notes) page.section(note.title, note.lines);
  for (const std::string& doubt : chapter.doubts) page.line("{}", doubt);
  if (!page.text.empty() && !page.text.ends_with("\n\n")) page.line("");
  return page.text;
}

std::string summary(const DiffReport& report) {
  Page page;
  std::vector<gate::Waiver> waivers = report.waivers;
  std::erase_if(waivers, [](const gate::Waiver& waiver) {
    return !waiver.expires.empty() && waiver.status == gate::Waiver::Status::Untested;
  });
  add_waivers(page, waivers);
  page.section("Not compared, as the run was interrupted", report.not_run);
  page.line("The diff {}.", digest_of(report).headline);
  return page.text;
}

std::string to_text(const DiffReport& report) {
  std::string text;
  for (const VariantDiff& variant : report.variants) text += to_text(variant);
  return text + summary(report);
}

}  // namespace kr::report
