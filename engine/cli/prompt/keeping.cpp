// The commands that bring runs and models in, and write work out.
#include <boost/algorithm/string/trim.hpp>

#include "base/output.hpp"
#include "check/saving.hpp"
#include "cli/prompt/commands.hpp"
#include "cli/prompt/layout.hpp"

namespace kr::prompt {
namespace {

// The marks that make it a loop, a long wait or a busy window go where its steps now are.
trace::Saved retold(trace::Saved saved, explore::Walk& walk, const replay::Followed& followed) {
  const trace::Timeline recorded = std::exchange(saved.timeline, walk.timeline(walk.length()));
  trace::Timeline& timeline = saved.timeline;
  timeline.loop_start = followed.loop_start;
  timeline.round_time = recorded.round_time;
  timeline.worst_case = recorded.worst_case;
  timeline.outcome = recorded.outcome;
  timeline.objects = recorded.objects;
  timeline.shortest = false;
  if (recorded.waiting_from) timeline.waiting_from = 0;
  for (size_t step = 0; step < timeline.steps.size(); ++step) {
    const std::optional<size_t> was = followed.recorded[step];
    if (was) timeline.steps[step].count = recorded.steps[*was].count;
    if (was && was < recorded.waiting_from) timeline.waiting_from = step + 1;
  }
  saved.refused.reset();
  return saved;
}

// A search follows only the clocks that bear on its question. A walk obeys them all, and so may need more steps.
void enter(Session& session, Stage& stage, const trace::Saved& saved) {
  const trace::Timeline& timeline = saved.timeline;
  const replay::Followed followed = stage.walk.follow(timeline, session.budget());
  stage.entered = followed.obstacle ? std::nullopt : std::optional(retold(saved, stage.walk, followed));
  report::Page& page = session.page;
  if (const auto added = std::ranges::count(followed.recorded, std::optional<size_t>()); added > 0)
    page.line("The model leaves no choice about {} more, which the run now has.", counted(added, "step"));
  if (followed.loop_start) {
    page.line("{}", *followed.loop_start < stage.walk.length()
                        ? fmt::format("Its loop, from step {} on, is gone round once.", *followed.loop_start + 1)
                        : "It ends at rest.");
  }
  if (!followed.obstacle) return;
  const replay::Obstacle& obstacle = *followed.obstacle;
  if (obstacle.kind == replay::Obstacle::Kind::Start) return page.line("The run cannot begin: {}.", obstacle.why);
  page.line("The run ends early, as {} cannot be taken: {}.", timeline.steps[obstacle.step].id, obstacle.why);
}

trace::Saved run_named(const Stage& stage, const std::string& what) {
  const auto found = std::ranges::find_if(
      stage.results.rbegin(), stage.results.rend(),
      [&](const check::PropertyResult& each) { return what.empty() ? !each.timelines.empty() : each.name == what; });
  if (found != stage.results.rend() && !found->timelines.empty()) return check::saved_from(*found, found->timelines[0]);
  if (found != stage.results.rend()) refuse("nothing-to-load", what + " has no counterexample or witness");
  if (what.empty() || std::ranges::count(stage.outline().properties, what, &core::Property::name) > 0)
    refuse("nothing-to-load", "no counterexample has been found yet", {}, "'check' looks for them");
  return trace::read_saved(Files().read({what}));
}

// A run that was stepped into keeps its claim if it stands as it was. Any other that ends in a violation is its
// counterexample.
trace::Saved run_so_far(const Session& session) {
  Stage& stage = *session.stage;
  trace::Saved saved{.timeline = stage.walk.timeline(stage.walk.place())};
  if (stage.entered && !stage.entered->property.empty() &&
      std::ranges::equal(saved.timeline.steps, stage.entered->timeline.steps,
                         [](const trace::Step& a, const trace::Step& b) { return a.id == b.id && a.time == b.time; }) &&
      stage.entered->kind != name_of(core::PropertyKind::Invariant))
    return *stage.entered;
  std::vector<Breach> found = breaches(session);
  if (found.empty()) return saved;
  std::stable_partition(found.begin(), found.end(),
                        [&](const Breach& each) { return stage.entered && each.property == stage.entered->property; });
  const Breach& breach = found.front();
  saved.role = trace::Saved::Role::Counterexample;
  saved.property = breach.property;
  saved.kind = name_of(core::PropertyKind::Invariant);
  saved.timeline.outcome = breach.outcome;
  if (breach.blamed) saved.timeline.objects = {*breach.blamed};
  return saved;
}

void save_trace(Session& session, const std::string& file) {
  const Stage& stage = *session.stage;
  trace::Saved saved = run_so_far(session);
  saved.scenario = stage.subject.scenario;
  saved.variant = stage.subject.variant;
  saved.description = stage.subject.description;
  saved.assumptions = assumptions_of(stage);

  trace::require_room_for_trace(file);
  saved.source = session.host.source(session.settings, stage.subject, file);
  write_atomically(file, to_json(saved));
  session.page.line("Wrote {} to {}{}.", counted(saved.timeline.steps.size(), "step"), file,
                    saved.property.empty() ? ", as a run that claims nothing" : ", as a trace of " + saved.property);
  if (stage.fitted.contains(saved.property))
    session.page.line("To replay it, save your invariants too, and name that file among the targets.");
}

void save_properties(Session& session, const std::string& file) {
  constexpr std::string_view kHeading = "// Properties from kuberace explore. Give this file as one more target.\n";
  if (session.typed.empty()) refuse("nothing-to-save", "you have typed no property yet");
  if (!file.ends_with(".kr")) refuse("usage", fmt::format("'{}' must end in .kr to be read as a model", file));
  std::error_code ignored;
  if (std::filesystem::exists(file, ignored) && !Files().read({file})->text.starts_with(kHeading))
    refuse("unwritable-output", fmt::format("'{}' is a model that this command did not write", file), {},
           "choose another name");
  for (const syntax::File& loaded : session.stage->design->program().files) {
    if (loaded.in_library || !std::filesystem::equivalent(loaded.source->name, file, ignored)) continue;
    refuse("unwritable-output", fmt::format("'{}' is part of the model, and its properties would be lost", file), {},
           "choose another name");
  }
  require_writable(file);
  write_atomically(file, std::string(kHeading) + declarations_of(session.typed, session.stage->names));
  std::vector<std::string> names(session.typed.size());
  std::ranges::transform(session.typed, names.begin(), &explore::Typed::name);
  session.page.line("Wrote {} to {}.", join(names), file);
}

// Nothing is given up until the new model has loaded.
void change_model(Session& session, Settings settings) {
  auto next = std::make_unique<Stage>(session.host.read(settings, session.start), session.host.options);
  for (const std::string& warning : next->subject.warnings) session.page.line("warning: {}", warning);
  for (const explore::Typed& property : session.typed) {
    try {
      next->fitted.emplace(property.name, fit(*next->design, next->names, property));
    } catch (const InputError& error) {
      session.page.line("warning: {} no longer fits the model: {}", property.name, error.diagnostic().message);
    }
  }
  explore::Walk& walk = session.stage->walk;
  enter(session, *next, {.timeline = walk.timeline(walk.length())});
  if (walk.place() < walk.length()) next->walk.go_to(std::min(walk.place(), next->walk.length()));
  session.stage = std::move(next);
  session.settings = std::move(settings);
  add_place(session);
  session.page.line("Earlier verdicts no longer stand: 'check' decides them again.");
}

}  // namespace

void load_run(Session& session, const std::string& what) {
  const trace::Saved saved = run_named(*session.stage, what);
  const bool is_from_a_file = !saved.source.targets.empty();
  if (is_from_a_file && saved.source.start.value_or(kube::kEmptyStart) == kube::kEmptyStart &&
      session.stage->subject.start != kube::kEmptyStart) {
    session.page.line("In this trace events do not wait for the apps, so the model now has --start empty too.");
    session.start = kube::kEmptyStart;
    change_model(session, session.settings);
  }
  if (std::ranges::count(saved.assumptions, kMergedSteps) > 0 && session.stage->subject.has_manifests &&
      !merges_steps(*session.stage)) {
    session.page.line(
        "This trace merges each pod's routine steps, so the model now does too. 'set detailed_pods=true' undoes that.");
    set_parameters(session, std::string(kMergedSteps));
  }
  enter(session, *session.stage, saved);
  add_run(session);
}

void save_work(Session& session, const std::string& words) {
  const std::string what = words_of(words).front();
  const std::string file = boost::trim_copy(words.substr(what.size()));
  if (file.empty() && what.ends_with(".json")) return save_trace(session, what);
  if (file.empty() && what.ends_with(".kr")) return save_properties(session, what);
  if (file.empty() || (what != "trace" && what != "invariants"))
    refuse("usage", "write 'save trace FILE' or 'save invariants FILE'");
  what == "trace" ? save_trace(session, file) : save_properties(session, file);
}

void set_parameters(Session& session, const std::string& assignments) {
  if (assignments.empty()) {
    explore::Rows table{{"NAME", "VALUE"}};
    for (const core::Parameter& parameter : session.stage->outline().parameters)
      table.push_back({parameter.name, parameter.value});
    return add_table(session.page, table);
  }
  std::vector<std::string> words = words_of(assignments);
  if (words.size() == 3 && words[1] == "=") words = {words[0] + '=' + words[2]};
  Settings settings = session.settings;
  for (const std::string& word : words) {
    const size_t sign = word.find('=');
    if (sign == std::string::npos || sign == 0) refuse("usage", fmt::format("'{}' is not NAME=VALUE", word));
    settings[word.substr(0, sign)] = {word.substr(sign + 1)};
  }
  change_model(session, std::move(settings));
}

void reload_model(Session& session, const std::string& /*nothing*/) { change_model(session, session.settings); }

}  // namespace kr::prompt
