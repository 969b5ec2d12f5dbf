// The commands that make a run by hand, and move about in it.
#include <numeric>
#include <utility>

#include "check/trace/narrate.hpp"
#include "cli/prompt/commands.hpp"
#include "cli/prompt/layout.hpp"
#include "kube/yaml/field.hpp"
#include "runs/explore/why.hpp"

namespace kr::prompt {
namespace {

using explore::Walk;

size_t number_within(const std::string& text, size_t least, size_t most, const std::string& otherwise) {
  const std::optional<std::int64_t> number = text.empty() ? 1 : kube::parse_integer(text);
  if (!number || *number < 0) refuse("bad-value", fmt::format("'{}' is not a number of steps", text));
  if (std::cmp_less(*number, least) || std::cmp_greater(*number, most)) refuse("cannot-step", otherwise);
  return *number;
}

std::vector<int> enabled_matching(const Stage& stage, const std::string& words) {
  std::vector<int> enabled;
  for (const Walk::Choice& choice : stage.walk.choices()) enabled.push_back(choice.action);
  return words.empty() ? enabled : explore::matching(stage.model(), enabled, words_of(words));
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

void add_choices(Session& session, const std::vector<int>& actions) {
  const Walk& walk = session.stage->walk;
  const core::Model& model = session.stage->model();
  explore::Rows table;
  for (const int action : actions) {
    const Walk::Choice& choice = *walk.choice(action);
    const core::Run alone{.actions = {action}, .states = {walk.state(), walk.extended_by(choice).last()}, .times = {0}};
    const std::string text = walk.hindrance(choice).empty() ? trace::narrate(model, alone).steps[0].text + ' ' : "";
    table.push_back({fmt::format("{:>4}", &choice - walk.choices().data() + 1),
                     explore::compact_id(model.actions[action]), text + timing_of(walk, choice)});
  }
  add_table(session.page, table);
}

void tell_steps_since(Session& session, size_t place) {
  const trace::Timeline timeline = trace::narrate(session.stage->model(), session.stage->walk.so_far());
  for (; place < timeline.steps.size(); ++place) {
    const trace::Step& step = timeline.steps[place];
    session.page.line("{:>4}  +{}  {}  {}{}", place + 1, format_duration(step.time), step.actor, step.text,
                      step.stale.empty() ? "" : "     stale: " + step.stale);
    for (const auto& [variable, value] : step.changes) session.page.line("        {} = {}", variable, value);
  }
  add_place(session);
}

}  // namespace

void list_steps(Session& session, const std::string& filter) {
  const std::vector<int> actions = enabled_matching(*session.stage, filter);
  if (actions.empty()) session.page.line("No {}step is enabled here.", filter.empty() ? "" : "such ");
  add_choices(session, actions);
}

void take_step(Session& session, const std::string& choice) {
  Walk& walk = session.stage->walk;
  if (kube::parse_integer(choice)) {
    const size_t count = walk.choices().size();
    walk.take(walk.choices()[number_within(choice, 1, count,
                                           fmt::format("there is no step {} here: 'steps' lists {}", choice, count)) -
                             1]);
    return tell_steps_since(session, walk.place() - 1);
  }
  const std::vector<int> actions = enabled_matching(*session.stage, choice);
  if (actions.empty()) {
    refuse("cannot-step", fmt::format("no enabled step is like '{}'", choice), {},
           fmt::format("'steps' lists them, and 'why {}' says what is missing", choice));
  }
  if (actions.size() > 1) {
    add_choices(session, actions);
    refuse("cannot-step", fmt::format("{} are like '{}'", counted(actions.size(), "step"), choice), {},
           "give its number, or more of its id");
  }
  walk.take(*walk.choice(actions[0]));
  tell_steps_since(session, walk.place() - 1);
}

void let_time_pass(Session& session, const std::string& duration) {
  Walk& walk = session.stage->walk;
  std::optional<Millis> time = duration.empty() ? kUnbounded : parse_duration(duration);
  if (!time) refuse("bad-value", fmt::format("'{}' is not a duration", duration), {}, "write it as 500ms, 5s or 1m30s");
  if (duration.empty()) {
    for (const Walk::Choice& choice : walk.choices()) {
      for (const Millis moment : {choice.ready_in, choice.due_in}) time = moment > 0 ? std::min(*time, moment) : *time;
    }
    if (time == kUnbounded && walk.most_urgent() == nullptr)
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
  const size_t count = stage.model().initial.size();
  const size_t chosen = number_within(initial, 1, count, "the model has " + counted(count, "initial state"));
  stage.walk = Walk(stage.model(), {.initial = static_cast<int>(chosen - 1)});
  add_run(session);
}

void explain_action(Session& session, const std::string& words) {
  constexpr size_t kMostExplained = 12;
  const Stage& stage = *session.stage;
  std::vector<int> actions(stage.model().actions.size());
  std::iota(actions.begin(), actions.end(), 0);
  actions = explore::matching(stage.model(), actions, words_of(words));
  if (actions.empty()) {
    explore::Words names;
    for (const core::Action& action : stage.model().actions) names.insert(action.name);
    refuse("unknown-name", fmt::format("the model has no action like '{}'", words), {},
           suggest(words_of(words).front(), {names.begin(), names.end()}));
  }
  std::stable_partition(actions.begin(), actions.end(),
                        [&](int action) { return stage.model().actions[action].guard != core::kFalse; });
  const size_t left_out = actions.size() - std::min(actions.size(), kMostExplained);
  actions.resize(actions.size() - left_out);
  const std::vector<explore::Explanation> explanations = explain(*stage.design, stage.walk, actions);
  for (size_t index = 0; index < actions.size(); ++index) {
    session.page.line("{} {}", explore::compact_id(stage.model().actions[actions[index]]), explanations[index].verdict);
    for (const std::string& reason : explanations[index].reasons) session.page.line("      {}", reason);
  }
  if (left_out > 0) session.page.line("... and {} more: add a word to narrow them.", left_out);
}

void show_timeline(Session& session, const std::string& /*nothing*/) { add_run(session); }

}  // namespace kr::prompt
