// The commands that make a run by hand, and move about in it.
#include <utility>

#include "cli/prompt/commands.hpp"
#include "cli/prompt/layout.hpp"
#include "kube/yaml/field.hpp"
#include "runs/explore/why.hpp"
#include "runs/walk/narrate.hpp"

namespace kr::prompt {
namespace {

using explore::Walk;
using walk::Instance;

size_t number_within(const std::string& text, size_t least, size_t most, const std::string& otherwise) {
  const std::optional<std::int64_t> number = text.empty() ? 1 : kube::parse_integer(text);
  if (!number || *number < 0) refuse("bad-value", fmt::format("'{}' is not a number of steps", text));
  if (std::cmp_less(*number, least) || std::cmp_greater(*number, most)) refuse("cannot-step", otherwise);
  return *number;
}

std::vector<Instance> like(const Stage& stage, const std::vector<Instance>& enabled, const std::string& words) {
  return words.empty() ? enabled : explore::matching(stage.stepper(), enabled, words_of(words));
}

std::string timing_of(const Walk& walk, const Walk::Choice& choice) {
  if (const std::string hindrance = walk.hindrance(choice); !hindrance.empty()) return "(not now: " + hindrance + ')';
  std::vector<std::string> bounds;
  if (choice.ready_in > 0) bounds.push_back("after " + format_duration(choice.ready_in));
  if (choice.due_in < kUnbounded)
    bounds.push_back(choice.due_in == 0 ? "due now" : "within " + format_duration(choice.due_in));
  if (walk.follows_run(choice)) bounds.emplace_back("next in the run");
  return bounds.empty() ? "" : '(' + join(bounds) + ')';
}

// Each has its number among all that are enabled. A long list shows a few of each action.
void add_choices(Session& session, const std::vector<Instance>& steps, const std::vector<Instance>& enabled) {
  constexpr size_t kMostListed = 100;
  const Walk& walk = session.stage->walk;
  std::map<int, size_t> listed;
  for (const Instance step : steps) listed[step.family] = 0;
  const size_t most = steps.size() <= kMostListed ? kMostListed : std::max<size_t>(kMostListed / 4 / listed.size(), 3);
  explore::Rows table;
  for (const Instance step : steps) {
    if (listed[step.family]++ >= most) continue;
    const Walk::Choice choice = walk.choice(step);
    const std::string text = walk.hindrance(choice).empty() ? walk::words_for(walk.stepper(), step) + ' ' : "";
    table.push_back({fmt::format("{:>4}", std::ranges::lower_bound(enabled, step, std::less()) - enabled.begin() + 1),
                     explore::compact_id(walk.stepper(), step), text + timing_of(walk, choice)});
  }
  add_table(session.page, table);
  if (table.size() < steps.size())
    session.page.line("... and {}: add a word to narrow them.", counted(steps.size() - table.size(), "more step"));
}

void tell_steps_since(Session& session, size_t place) {
  const trace::Timeline timeline = session.stage->walk.timeline(session.stage->walk.place());
  for (; place < timeline.steps.size(); ++place) {
    const trace::Step& step = timeline.steps[place];
    session.page.line("{:>4}  +{}  {}  {}{}", place + 1, format_duration(step.time), step.actor, step.text,
                      step.stale.empty() ? "" : "     stale: " + step.stale);
    for (const auto& [variable, value] : step.changes) session.page.line("        {} = {}", variable, value);
  }
  add_place(session);
}

// Actions that can ever be taken come first. Of these, each has its turn before any has a second.
void keep_a_few_of_each(const evaluate::Stepper& stepper, std::vector<Instance>& actions, size_t most) {
  std::map<int, size_t> seen;
  std::vector<std::tuple<bool, size_t, Instance>> ranked;
  ranked.reserve(actions.size());
  for (const Instance action : actions)
    ranked.emplace_back(!stepper.families()[action.family].possible, seen[action.family]++, action);
  std::ranges::sort(ranked, std::less());
  ranked.resize(std::min(ranked.size(), most));
  std::ranges::sort(ranked, std::less(),
                    [](const auto& each) { return std::pair(std::get<0>(each), std::get<2>(each)); });
  actions.resize(ranked.size());
  std::ranges::transform(ranked, actions.begin(), [](const auto& each) { return std::get<2>(each); });
}

}  // namespace

void list_steps(Session& session, const std::string& filter) {
  const std::vector<Instance> enabled = session.stage->walk.enabled();
  const std::vector<Instance> steps = like(*session.stage, enabled, filter);
  if (steps.empty()) session.page.line("No {}step is enabled here.", filter.empty() ? "" : "such ");
  add_choices(session, steps, enabled);
}

void take_step(Session& session, const std::string& choice) {
  Walk& walk = session.stage->walk;
  const std::vector<Instance> enabled = walk.enabled();
  const size_t count = enabled.size();
  const std::string lacking = fmt::format("there is no step {} here: 'steps' lists {}", choice, count);
  const std::vector<Instance> actions = kube::parse_integer(choice)
                                            ? std::vector{enabled[number_within(choice, 1, count, lacking) - 1]}
                                            : like(*session.stage, enabled, choice);
  if (actions.empty()) {
    refuse("cannot-step", fmt::format("no enabled step is like '{}'", choice), {},
           fmt::format("'steps' lists them, and 'why {}' says what is missing", choice));
  }
  if (actions.size() > 1) {
    add_choices(session, actions, enabled);
    refuse("cannot-step", fmt::format("{} are like '{}'", counted(actions.size(), "step"), choice), {},
           "give its number, or more of its id");
  }
  walk.take(walk.choice(actions[0]));
  tell_steps_since(session, walk.place() - 1);
}

void let_time_pass(Session& session, const std::string& duration) {
  Walk& walk = session.stage->walk;
  std::optional<Millis> time = duration.empty() ? kUnbounded : parse_duration(duration);
  if (!time) refuse("bad-value", fmt::format("'{}' is not a duration", duration), {}, "write it as 500ms, 5s or 1m30s");
  if (duration.empty()) {
    for (const Walk::Choice& choice : walk.timed_choices()) {
      for (const Millis moment : {choice.ready_in, choice.due_in}) time = moment > 0 ? std::min(*time, moment) : *time;
    }
    if (time == kUnbounded && !walk.most_urgent())
      refuse("cannot-wait", "no step is waiting for time to pass", {}, "say how long, as in 'wait 5s'");
    if (time == kUnbounded) time = 1;
  }
  walk.wait(*time);
  add_place(session);
}

void go_back(Session& session, const std::string& count) {
  Walk& walk = session.stage->walk;
  // To wait is undone first, as a move of its own.
  const size_t behind = walk.place() + (walk.has_waited() ? 1 : 0);
  walk.go_to(behind - number_within(count, 1, behind, fmt::format("you have taken {}", counted(walk.place(), "step"))));
  add_place(session);
}

void go_forward(Session& session, const std::string& count) {
  Walk& walk = session.stage->walk;
  const size_t from = walk.place();
  const size_t ahead = walk.length() - from;
  walk.go_to(from + number_within(count, 1, ahead, fmt::format("the run has {} ahead", counted(ahead, "step"))));
  tell_steps_since(session, from);
}

void go_to(Session& session, const std::string& place) {
  Walk& walk = session.stage->walk;
  const size_t length = walk.length();
  walk.go_to(place == "end" ? length : number_within(place, 0, length, "the run has " + counted(length, "step")));
  add_place(session);
}

void start_again(Session& session, const std::string& initial) {
  Stage& stage = *session.stage;
  const size_t count = stage.stepper().starts().size();
  const size_t chosen = number_within(initial, 1, count, "the model has " + counted(count, "initial state"));
  stage.walk.restart(chosen - 1);
  add_run(session);
}

void explain_action(Session& session, const std::string& words) {
  constexpr size_t kMostExplained = 12;
  const Stage& stage = *session.stage;
  const evaluate::Stepper& stepper = stage.stepper();
  std::vector<Instance> actions = explore::matching(stepper, words_of(words));
  if (actions.empty()) {
    explore::Words names;
    for (const evaluate::Family& family : stepper.families()) names.insert(family.name);
    refuse("unknown-name", fmt::format("the model has no action like '{}'", words), {},
           suggest(words_of(words).front(), {names.begin(), names.end()}));
  }
  const bool has_more = actions.size() > kMostExplained;
  keep_a_few_of_each(stepper, actions, kMostExplained);
  for (const Instance action : actions) {
    const auto [verdict, reasons] = explain(*session.stage->design, stage.walk, action);
    session.page.line("{} {}", explore::compact_id(stepper, action), verdict);
    for (const std::string& reason : reasons) session.page.line("      {}", reason);
  }
  if (has_more) session.page.line("... and more: add a word to narrow them.");
}

void show_timeline(Session& session, const std::string& /*nothing*/) { add_run(session); }

}  // namespace kr::prompt
