// A diff in words. The text and the digest are made from the same cases, so they cannot disagree.
#include "report/diff.hpp"

#include "report/digest.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

using check::Verdict;
using gate::Change;

bool shows_counterexample(const Change& change) {
  const check::PropertyResult& property = change.finding.property;
  return property.verdict == Verdict::Violated && !property.timelines.empty() &&
         (change.kind == Change::Kind::Broken || change.kind == Change::Kind::Undecided);
}

std::string gist_of(const Change& change, const VariantDiff& variant) {
  const check::PropertyResult& property = change.finding.property;
  const bool limited = variant.after && !variant.after->result.limits_reached.empty();
  switch (change.kind) {
    case Change::Kind::Gone:
      return fmt::format("it is no longer checked, as {}{}",
                         variant.new_variant ? "it is gone or applies to nothing" : "its variant is gone",
                         change.waiver.empty() ? "; if that is meant, --waive " + property.name : "");
    case Change::Kind::Vacuous: return "it is now vacuous, since " + property.note;
    case Change::Kind::Undecided: return change.why;
    case Change::Kind::Fixed: return limited ? "no longer violated, within the scope limits" : "no longer violated";
    default: return gist(property, limited);
  }
}

Case case_of(const Change& change, const VariantDiff& variant) {
  using enum Case::Standing;
  struct Wording {
    Case::Standing standing;
    const char* label;
    const char* heading;
  };
  constexpr std::array<Wording, 8> kWordings{{{Failed, "broken", "BROKEN"},
                                              {Failed, "gone", "BROKEN"},
                                              {Failed, "newly vacuous", "BROKEN"},
                                              {Open, "undecided", "UNDECIDED"},
                                              {Passed, "fixed", "FIXED"},
                                              {Tolerated, "still failing", "STILL FAILS"},
                                              {Passed, "added", "ADDED"},
                                              {Passed, "holds", "HOLDS"}}};
  Wording wording =
      change.waiver.empty() ? kWordings.at(static_cast<size_t>(change.kind)) : Wording{Tolerated, "waived", "WAIVED"};
  if (change.kind >= Change::Kind::Added && change.finding.property.vacuous) {
    wording.standing = Idle;
    if (change.kind == Change::Kind::Unchanged) wording.label = "vacuous";
  }
  Case entry{wording.standing, wording.label, change.finding, gist_of(change, variant), {}, change.waiver};
  entry.is_new = change.kind != Change::Kind::StillFailing;
  Page page;
  if (change.kind != Change::Kind::Broken || !shows_counterexample(change))
    page.line("{} {}   {}", wording.heading, entry.name(), entry.gist);
  if (shows_counterexample(change))
    add_verdict(page, change.finding.property, false, change.kind == Change::Kind::Broken ? wording.heading : "");
  entry.details = page.text;
  return entry;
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
                {"Ignored input that changed", {}, true}},
      .sites = variant.after ? variant.after->sites : Sites{.input = variant.input},
      .seconds = (variant.before ? variant.before->seconds : 0) + (variant.after ? variant.after->seconds : 0)};
  for (const Change& change : comparison.changes) chapter.cases.push_back(case_of(change, variant));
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
  digest.headline = fmt::format("{}: {}", kHeadlines.at(static_cast<size_t>(digest.verdict)), tally(digest.chapters));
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
      unchanged.push_back(entry.name() + (entry.finding.property.vacuous ? " (vacuous)" : ""));
    } else {
      page.text += entry.details;
    }
  }
  if (!unchanged.empty()) page.line("HOLDS {}", join(unchanged));
  for (const Chapter::Note& note : chapter.notes) page.section(note.title, note.lines);
  for (const std::string& doubt : chapter.doubts) page.line("{}", doubt);
  if (!page.text.ends_with("\n\n")) page.line("");
  return page.text;
}

std::string summary(const DiffReport& report) {
  Page page;
  add_waivers(page, report.waivers);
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
