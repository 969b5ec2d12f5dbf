#include "report/render/story.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "check/trace/wording.hpp"

namespace kr::drawing {
namespace {

using Role = trace::Saved::Role;

std::string default_title(const trace::Saved& saved) {
  std::vector<std::string> parts;
  if (!saved.scenario.empty()) {
    parts.push_back(saved.scenario);
  } else {
    for (const std::filesystem::path target : saved.source.targets)
      parts.push_back((target.has_filename() ? target : target.parent_path()).filename().string());
  }
  if (!saved.variant.empty()) parts.push_back("variant " + saved.variant);
  for (const auto& [name, value] : saved.source.settings) parts.push_back(fmt::format("{}={}", name, value));
  return parts.empty() ? "A run" : abridged(parts);
}

std::string summary_of(const trace::Saved& saved) {
  const trace::Timeline& timeline = saved.timeline;
  if (saved.refused) return fmt::format("step {} cannot happen", timeline.steps.size() + 1);
  if (!timeline.worst_case || !saved.allowed) return trace::shape_of(timeline, saved.role != Role::Run);
  return fmt::format("worst case {}{}, against {} allowed", amount(saved, *timeline.worst_case),
                     saved.kind == "rate" ? " in " + format_duration(saved.window) : "", amount(saved, *saved.allowed));
}

std::pair<Tone, std::string> verdict_of(const trace::Saved& saved) {
  switch (saved.role) {
    case Role::Counterexample: return {Tone::Bad, "VIOLATED"};
    case Role::Witness: return {Tone::Good, "REACHED"};
    case Role::WorstCase: return {Tone::Neutral, "WORST CASE"};
    case Role::Run: break;
  }
  // One blocked schedule says nothing of the others.
  const std::string verdict = saved.checked ? saved.checked->verdict : "";
  if (verdict == "violated") return {Tone::Bad, "NOT FIXED"};
  return {verdict == "holds" ? Tone::Good : Tone::Neutral, saved.refused ? "BLOCKED" : "RUN"};
}

std::string assignment(std::string_view variable, const std::string& value) {
  return fmt::format("{} = {}", variable, value);
}

// To kubelet[node-a], kubelet.pod_cache[node-a][web-0] is pod_cache[web-0].
std::string as_seen_by(const std::string& actor, const std::string& variable) {
  const size_t bracket = std::min(actor.find('['), actor.size());
  if (!variable.starts_with(actor.substr(0, bracket) + '.')) return variable;
  std::string own = variable.substr(bracket + 1);
  const std::string instance = actor.substr(bracket);
  const size_t indices = std::min(own.find('['), own.size());
  return own.compare(indices, instance.size(), instance) == 0 ? own.erase(indices, instance.size()) : variable;
}

void add_words(Story& story) {
  const trace::Saved& saved = *story.saved;
  const trace::Timeline& timeline = saved.timeline;
  std::vector<std::string> start;
  for (const auto& [variable, value] : timeline.start) start.push_back(assignment(variable, value));
  if (!start.empty() && !story.is_brief) story.opening.push_back(fmt::format("It starts with {}.", abridged(start)));
  if (timeline.waiting_from == 0) story.opening.emplace_back("The wait begins at the start.");
  if (saved.refused) {
    // Not the stored outcome, which in an old trace counts the steps of the run that was replayed.
    story.closing.push_back(fmt::format("This schedule is blocked at step {}.", timeline.steps.size() + 1));
  } else if (!timeline.outcome.empty()) {
    story.closing.push_back(timeline.outcome);
  }
  if (saved.refused || saved.checked) story.closing.push_back(trace::other_runs_note(saved.checked));
  if (timeline.loop_start == timeline.steps.size()) {
    story.closing.push_back(trace::rest_note(timeline));
  } else if (timeline.loop_start) {
    story.loop = trace::loop_note(timeline);
  }
}

Row step_row(const trace::Saved& saved, size_t index) {
  const trace::Timeline& timeline = saved.timeline;
  const trace::Step& step = timeline.steps[index];
  std::vector<std::string> remarks;
  if (step.count > 0) remarks.push_back(timeline.loop_start ? "counted" : fmt::format("counted: {}", step.count));
  if (timeline.waiting_from == index + 1) remarks.emplace_back("the wait begins");
  return {.index = index,
          .text = step.text,
          .warning = step.stale.empty() ? "" : "stale: " + step.stale,
          .remark = join(remarks, "; "),
          .in_loop = timeline.loop_start && index >= *timeline.loop_start,
          .violates =
              saved.role == Role::Counterexample && saved.kind == "invariant" && index + 1 == timeline.steps.size()};
}

void fold(Story& story) {
  constexpr std::ptrdiff_t kHead = 8;
  constexpr std::ptrdiff_t kTail = 2;
  constexpr std::ptrdiff_t kFewest = 4;
  std::vector<Row>& rows = story.rows;
  const std::ptrdiff_t folded = std::ssize(rows) - kHead - kTail;
  if (story.saved->kind != "rate" || !story.saved->timeline.worst_case || story.saved->timeline.loop_start ||
      folded < kFewest)
    return;
  rows[kHead] = {.kind = Row::Kind::Fold,
                 .index = rows[kHead].index,
                 .text = counted(rows.end()[-kTail].index - rows[kHead].index, "more step")};
  rows.erase(rows.begin() + kHead + 1, rows.end() - kTail);
}

size_t place_in(std::vector<std::string>& names, const std::string& name) {
  const size_t place = std::ranges::find(names, name) - names.begin();
  if (place == names.size()) names.push_back(name);
  return place;
}

Story without_rows(const trace::Saved& saved, bool is_brief) {
  Story story{.saved = &saved,
              .title = default_title(saved),
              .description = saved.description,
              .summary = summary_of(saved),
              .is_brief = is_brief};
  std::tie(story.tone, story.verdict) = verdict_of(saved);
  add_words(story);
  return story;
}

void finish(Story& story) {
  const trace::Saved& saved = *story.saved;
  for (Row& row : story.rows) {
    if (row.kind == Row::Kind::Step) row.lane = place_in(story.lanes, story.step(row).actor);
  }
  if (const auto first = std::ranges::find_if(story.rows, &Row::in_loop); first != story.rows.end()) {
    first->opens_loop = true;
  } else if (!story.loop.empty()) {
    story.closing.emplace_back("Steps that are not shown can then repeat for ever.");
  }
  if (saved.refused) {
    story.rows.push_back({.kind = Row::Kind::Refused,
                          .index = saved.timeline.steps.size(),
                          .lane = place_in(story.lanes, saved.refused->actor),
                          .text = saved.refused->text,
                          .warning = "cannot happen: " + saved.refused->why});
  }
}

std::string note_on_folds(const trace::Timeline& timeline, const Essence& essence) {
  const auto shown = static_cast<size_t>(std::ranges::count(essence.kept, true));
  size_t bearing = 0;
  for (size_t index = 0; index < essence.kept.size(); ++index)
    bearing += essence.bears[index] && !essence.kept[index] ? 1 : 0;
  if (shown == timeline.steps.size()) return {};
  std::string count = fmt::format("Shown: {} of {}.", shown, counted(timeline.steps.size(), "step"));
  if (!timeline.grounds || timeline.loop_start) return count;
  if (bearing == 0) return count + " The rest bring caches up to date, or are beside the point.";
  return fmt::format("{} Of the rest, {} also {} a part in it.", count, bearing, bearing == 1 ? "has" : "have");
}

}  // namespace

std::optional<size_t> Story::row_of(size_t step) const {
  const auto row = std::ranges::lower_bound(rows, step, {}, &Row::index);
  if (row == rows.end() || row->index != step || row->kind != Row::Kind::Step) return std::nullopt;
  return row - rows.begin();
}

std::string Story::headline() const { return saved->property.empty() ? verdict : verdict + ' ' + saved->property; }

std::string Story::number(const Row& row) { return row.kind == Row::Kind::Fold ? "" : std::to_string(row.index + 1); }

std::string Story::time(const Row& row) const {
  return row.kind == Row::Kind::Step ? "+" + format_duration(step(row).time) : "";
}

std::vector<std::string> Story::changes(const Row& row) const {
  std::vector<std::string> lines;
  if (row.kind != Row::Kind::Step || is_brief) return lines;
  for (const auto& [variable, value] : step(row).changes)
    lines.push_back(assignment(as_seen_by(step(row).actor, variable), value));
  return lines;
}

std::vector<std::string> Story::brief_changes(const Row& row) const {
  constexpr size_t kShown = 3;
  std::vector<std::string> lines = changes(row);
  if (lines.size() > kShown + 1) {
    lines[kShown] = fmt::format("and {} more", lines.size() - kShown);
    lines.resize(kShown + 1);
  }
  return lines;
}

bool is_named(const std::string& actor, const std::string& name) {
  return actor == name || actor.starts_with(name + '[');
}

std::string amount(const trace::Saved& saved, std::int64_t value) {
  return saved.kind == "rate" && value != kUnbounded ? std::to_string(value) : format_duration(value);
}

Story tell(const trace::Saved& saved, const std::vector<std::string>& hidden, Detail detail) {
  Story story = without_rows(saved, false);
  const std::vector<trace::Step>& steps = saved.timeline.steps;
  std::vector<std::string> left_out;
  size_t not_shown = 0;
  for (size_t index = 0; index < steps.size(); ++index) {
    if (const size_t folded = detail == Detail::Whole ? 0 : trace::background_stretch(saved.timeline, index)) {
      story.rows.push_back({.kind = Row::Kind::Fold,
                            .index = index,
                            .text = trace::background_note(folded),
                            .in_loop = saved.timeline.loop_start && index >= *saved.timeline.loop_start});
      index += folded - 1;
    } else if (std::ranges::any_of(hidden,
                                   [&](const std::string& name) { return is_named(steps[index].actor, name); })) {
      ++not_shown;
      place_in(left_out, steps[index].actor);
    } else {
      story.rows.push_back(step_row(saved, index));
    }
  }
  if (!left_out.empty()) {
    story.hidden = fmt::format("Not shown: {} of {}.", counted(not_shown, "step"), abridged(left_out));
  }
  if (detail == Detail::Folded) fold(story);
  finish(story);
  return story;
}

Story tell_briefly(const trace::Saved& saved, const Essence& essence, size_t first, size_t end) {
  const trace::Timeline& timeline = saved.timeline;
  Story story = without_rows(saved, true);
  story.hidden = note_on_folds(timeline, essence);
  for (size_t index = first; index < end;) {
    if (essence.kept[index]) {
      story.rows.push_back(step_row(saved, index));
      story.rows.back().cause = nearest_cause(timeline, essence.kept, index++);
      continue;
    }
    const size_t from = index++;
    while (index < end && !essence.kept[index] && index != timeline.loop_start) ++index;
    story.rows.push_back(
        {.kind = Row::Kind::Fold,
         .index = from,
         .text = index == from + 1 ? fmt::format("step {}", index) : fmt::format("steps {} to {}", from + 1, index),
         .in_loop = timeline.loop_start && from >= *timeline.loop_start});
  }
  finish(story);
  return story;
}

}  // namespace kr::drawing
