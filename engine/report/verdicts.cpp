// Each property's verdict, with its timelines, as text.
#include <utility>

#include "check/trace/wording.hpp"
#include "kube/tables/excerpt.hpp"
#include "report/page.hpp"
#include "report/report.hpp"

namespace kr::report {
namespace {

using check::PropertyResult;

std::string time_of(const trace::Step& step) { return "+" + format_duration(step.time); }

std::string margin(const trace::Timeline& timeline, size_t index) {
  const trace::Step& step = timeline.steps[index];
  std::string notes = step.stale.empty() ? "" : "     stale: " + step.stale;
  if (step.count > 0) notes += timeline.loop_start ? "     counted" : fmt::format("     counted: {}", step.count);
  if (timeline.waiting_from == index + 1) notes += "     the wait begins";
  return notes;
}

// How many steps from here on would only say the same again: the middle of a busy window, or of one step's repeats.
size_t repetitive_steps(const trace::Timeline& timeline, size_t index) {
  constexpr size_t kHead = 40;
  constexpr size_t kTail = 10;
  constexpr size_t kFewest = 20;
  const std::vector<trace::Step>& steps = timeline.steps;
  if (index == kHead && steps.size() > 2 * kHead && steps.back().count > 0 && !timeline.loop_start)
    return steps.size() - kTail - kHead;
  size_t end = index;
  while (index > 0 && end + 1 < steps.size() && steps[end + 1].id == steps[index - 1].id &&
         steps[end].text == steps[index - 1].text && timeline.loop_start != end && timeline.waiting_from != end + 1 &&
         steps[end].count == 0)
    ++end;
  return end - index >= kFewest ? end - index : 0;
}

std::string heading(const PropertyResult& property) {
  std::string word = name_of(property.verdict);
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::toupper(c); });
  return word + " " + property.name;
}

std::string measure(const PropertyResult& property, core::Int worst_case) {
  const std::string window = property.kind == core::PropertyKind::Rate ? " in " + format_duration(property.window) : "";
  return fmt::format("worst case {}{}, against {} allowed", format_amount(property.kind, worst_case), window,
                     format_amount(property.kind, property.allowed));
}

std::string counterexample(const PropertyResult& property, const trace::Timeline& timeline) {
  const size_t steps = timeline.steps.size();
  if (timeline.worst_case) return measure(property, *timeline.worst_case);
  if (!timeline.loop_start) return counted(steps, "step") + (timeline.shortest ? ", shortest possible" : "");
  if (timeline.loop_start == steps) return "at rest after " + counted(steps, "step");
  return fmt::format("{} into a loop of {}", counted(*timeline.loop_start, "step"), steps - *timeline.loop_start);
}

const char* warrant(const PropertyResult& property) {
  return property.basis == check::Basis::Run ? "replayed on the whole cluster" : "certified by Z3";
}

std::string grounds(const PropertyResult& property, bool limited) {
  if (property.vacuous) return "vacuous, since " + property.note;
  if (!property.undecided.empty()) return fmt::format("for {}: {}", kube::describe(property.undecided), property.note);
  const bool is_sliced = property.basis == check::Basis::Slices;
  const std::string scope =
      std::string(is_sliced ? ", workload by workload" : "") + (limited ? " within the scope limits" : "");
  if (property.worst_case && is_sliced)
    return fmt::format("{}, or better{}", measure(property, *property.worst_case), scope);
  if (property.worst_case)
    return measure(property, *property.worst_case) + (property.note.empty() ? scope : ", but " + property.note);
  if (!property.timelines.empty())
    return fmt::format("reached in {}, {}", counted(property.timelines[0].steps.size(), "step"), warrant(property));
  if (!property.note.empty()) return property.note;
  return property.certified ? fmt::format("in every run{}, certified by Z3", scope)
                            : fmt::format("in every fair run{}", scope);
}

void add_counted_times(Page& page, const trace::Timeline& timeline) {
  constexpr size_t kMost = 12;
  std::vector<std::string> times;
  for (const trace::Step& step : timeline.steps) {
    if (step.count > 0) times.push_back(time_of(step));
  }
  if (times.size() > kMost) times.erase(times.begin() + kMost - 1, times.end() - 1)[-1] = "...";
  if (!times.empty()) page.line("      reached by steps at {}", join(times));
}

}  // namespace

std::string format_amount(core::PropertyKind kind, core::Int amount) {
  return kind == core::PropertyKind::Rate && amount != kUnbounded ? std::to_string(amount) : format_duration(amount);
}

void add_steps(Page& page, const trace::Timeline& timeline, size_t folded) {
  std::vector<std::string> start;
  for (const auto& [variable, value] : timeline.start) start.push_back(fmt::format("{} = {}", variable, value));
  if (!start.empty()) page.line("   It starts with {}.", join(start));

  const size_t steps = timeline.steps.size();
  const size_t time_width = widest(timeline.steps, time_of);
  size_t actor_width = 0;
  for (size_t index = 0; index < steps; index += std::max<size_t>(trace::background_stretch(timeline, index), 1)) {
    if (trace::background_stretch(timeline, index) == 0)
      actor_width = std::max(actor_width, timeline.steps[index].actor.size());
  }
  if (folded > 0)
    page.line("      ... {} in which the apps come up, which --verbose shows ...", counted(folded, "step"));
  for (size_t index = folded; index < steps; ++index) {
    if (const size_t skipped = repetitive_steps(timeline, index)) {
      page.line("      ... {} more like these, which --format json has ...", skipped);
      index += skipped;
    }
    if (timeline.loop_start == index) page.line("      {}", loop_note(timeline) + ":");
    if (const size_t stretch = trace::background_stretch(timeline, index)) {
      page.line("      ... {} ...", trace::background_note(stretch));
      index += stretch - 1;
      continue;
    }
    const trace::Step& step = timeline.steps[index];
    page.line("{:>4}  {:>{}}  {:<{}}  {}{}", index + 1, time_of(step), time_width, step.actor, actor_width, step.text,
              margin(timeline, index));
  }
  if (timeline.loop_start == steps) {
    page.line("      {}", timeline.worst_case ? "No deadline is running, so this can last any length of time."
                                              : "Nothing that bears on this ever has to happen again.");
  }
}

void add_timeline(Page& page, const trace::Timeline& timeline) {
  add_steps(page, timeline);
  if (!timeline.outcome.empty()) page.line("{}", timeline.outcome);
}

std::string warranted_gist(const PropertyResult& property, const trace::Timeline& timeline) {
  return fmt::format("{}, {}", counterexample(property, timeline), warrant(property));
}

std::string plain_gist(const PropertyResult& property, bool limited) {
  if (property.vacuous) return "nothing here puts it to the test";
  const bool says_no_more = property.verdict == check::Verdict::Holds && !property.worst_case &&
                            property.timelines.empty() && property.note.empty();
  if (!says_no_more) return grounds(property, limited);
  return limited ? "in every run within the scope limits" : "in every run";
}

std::string gist(const PropertyResult& property, bool limited) {
  if (property.verdict == check::Verdict::Violated && !property.timelines.empty())
    return counterexample(property, property.timelines[0]);
  if (property.proof && property.verdict == check::Verdict::Holds && !property.vacuous)
    return fmt::format("by {}{}", property.proof->method, limited ? ", within the scope limits" : "");
  return grounds(property, limited);
}

void add_verdict(Page& page, const PropertyResult& property, bool limited, const std::string& word) {
  if (property.proof && property.verdict == check::Verdict::Holds) return add_proof(page, property, limited);
  if (property.verdict != check::Verdict::Violated || property.timelines.empty()) {
    page.line("{}   {}", heading(property), grounds(property, limited));
    if (!property.rests_on.empty() && !property.vacuous) page.line("      given {}", join(property.rests_on));
    if (!property.timelines.empty()) add_counted_times(page, property.timelines[0]);
    if (property.obstacle) add_obstacle(page, *property.obstacle);
    return;
  }
  for (const trace::Timeline& timeline : property.timelines) {
    const std::string own = timeline.waived ? "WAIVED" : word;
    page.line("{}   {}", own.empty() ? heading(property) : own + " " + property.name,
              warranted_gist(property, timeline));
    add_timeline(page, timeline);
    add_advice(page, timeline, property.name);
    if (property.kind == core::PropertyKind::Invariant && !property.note.empty() &&
        &timeline == &property.timelines.back())
      page.line("Note: {}.", property.note);
    if (!property.undecided.empty() && &timeline == &property.timelines.back())
      page.line("Undecided for {}.", kube::describe(property.undecided));
    page.line("");
  }
}

void add_verdicts(Page& page, const check::Result& result) {
  std::string last_reason;
  for (const bool violated : {true, false}) {
    for (const PropertyResult& property : result.properties) {
      if ((property.verdict == check::Verdict::Violated) != violated) continue;
      const bool is_undecided = !violated && !property.undecided.empty();
      if (is_undecided && std::exchange(last_reason, property.note) == property.note) {
        page.line("{}   for {}, for the same reason", heading(property), kube::describe(property.undecided));
      } else {
        add_verdict(page, property, !result.limits_reached.empty());
      }
    }
  }
  if (!page.text.ends_with("\n\n")) page.line("");
}

}  // namespace kr::report
