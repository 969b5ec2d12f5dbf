// The commands that have properties decided.
#include "cli/prompt/commands.hpp"
#include "cli/prompt/layout.hpp"

namespace kr::prompt {
namespace {

std::string how_it_was_found(const explore::Answer& answer) {
  const check::Result& result = answer.result;
  const std::string states = counted(result.stats.states, "state");
  if (!result.stopped.empty())
    return fmt::format("The search was cut short, so there may be more to find: {}.", result.stopped);
  if (answer.recalled) return fmt::format("Answered from the {} already explored.", states);
  return fmt::format("Searched {}{}.", states, answer.why_searched.empty() ? "" : ", as " + answer.why_searched);
}

void decide(Session& session, const core::Model& model, const std::vector<std::string>& properties) {
  Stage& stage = *session.stage;
  report::Page& page = session.page;
  explore::Answer answer = stage.memory.decide(model, properties, session.budget());
  check::Result& result = answer.result;
  if (result.error) {
    report::add_timeline(page, result.error->timeline);
    throw InputError(result.error->diagnostic);
  }
  std::ranges::copy(stage.subject.limits, std::back_inserter(result.limits_reached));
  std::stable_partition(result.properties.begin(), result.properties.end(), [](const check::PropertyResult& property) {
    return property.verdict != check::Verdict::Violated;
  });
  bool shown = false;
  for (check::PropertyResult& property : result.properties) {
    add_verdict(page, property, !result.limits_reached.empty());
    const bool is_way =
        property.kind == core::PropertyKind::Reachable && !property.timelines.empty() && result.properties.size() == 1;
    if (is_way) report::add_timeline(page, property.timelines[0]);
    shown = shown || is_way || (property.verdict == check::Verdict::Violated && !property.timelines.empty());
    std::erase_if(stage.results, [&](const check::PropertyResult& known) { return known.name == property.name; });
    stage.results.push_back(std::move(property));
  }
  page.section("Scope limits reached", result.limits_reached);
  if (merges_steps(stage) && model.properties.size() > stage.outline().properties.size())
    page.line("With {}, this leaves out the states between a pod's merged steps.", kMergedSteps);
  for (const std::string& warning : result.warnings) page.line("warning: {}", warning);
  page.line("{}{}", how_it_was_found(answer), shown ? " 'load' steps into this run." : "");
}

std::string unused_name(const Session& session, const std::string& keyword) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}_{}", keyword, number);
    if (std::ranges::count(session.typed, name, &explore::Typed::name) == 0 &&
        std::ranges::count(session.stage->outline().properties, name, &core::Property::name) == 0)
      return name;
  }
}

// Mends the property's spelling, and names it if it has no name.
explore::Fitted fit_as_meant(Session& session, explore::Typed& property) {
  const bool has_name = !property.name.empty();
  const std::string& keyword = property.keyword;
  const char* quantifier = property.is_declaration || keyword == "rate" ? ""
                           : keyword == "reachable"                     ? "exists"
                                                                        : "forall";
  std::optional<explore::Fitted> fitted;
  in_right_spelling(session, std::string(property.text), quantifier, [&](const std::string& text) {
    property.text = text;
    const auto same = std::ranges::find_if(
        session.typed, [&](const explore::Typed& known) { return known.keyword == keyword && known.text == text; });
    if (!has_name) property.name = same != session.typed.end() ? same->name : unused_name(session, keyword);
    fitted = fit(*session.stage->design, session.stage->names, property);
  });
  return std::move(fitted.value());
}

bool fails_at_the_start(const check::PropertyResult& result) {
  return result.verdict == check::Verdict::Violated && !result.timelines.empty() && result.timelines[0].steps.empty();
}

// Compiles it again if the model has changed under it, which then says what is wrong.
const core::Model& model_of(Stage& stage, const explore::Typed& property) {
  if (!stage.fitted.contains(property.name))
    stage.fitted.emplace(property.name, fit(*stage.design, stage.names, property));
  return stage.fitted.at(property.name).model;
}

}  // namespace

void try_property(Session& session, const std::string& keyword, const std::string& text) {
  Stage& stage = *session.stage;
  explore::Typed property = explore::read_typed(keyword, text);
  explore::Fitted fitted = fit_as_meant(session, property);
  decide(session, fitted.model, {property.name});
  if (keyword == "invariant" && !property.is_declaration && stage.subject.has_manifests &&
      fails_at_the_start(stage.results.back()))
    session.page.line("It is false from the start. To ask whether it stays true: invariant old({0}) implies ({0})",
                      property.text);
  stage.fitted.insert_or_assign(property.name, std::move(fitted));
  std::erase_if(session.typed, [&](const explore::Typed& known) { return known.name == property.name; });
  session.typed.push_back(std::move(property));
}

void find_way(Session& session, const std::string& condition) {
  explore::Typed question{"reachable", unused_name(session, "reach"), condition};
  const explore::Fitted fitted = fit_as_meant(session, question);
  decide(session, fitted.model, {question.name});
}

void check_properties(Session& session, const std::string& names) {
  Stage& stage = *session.stage;
  std::vector<std::string> own = names.empty() ? default_properties(stage) : words_of(names);
  std::vector<const explore::Typed*> typed;
  for (const explore::Typed& property : session.typed) {
    if (names.empty() || std::erase(own, property.name) > 0) typed.push_back(&property);
  }
  if (own.empty() && typed.empty())
    refuse("nothing-to-check", "the model has no property to check", {}, "type one: 'help invariant' shows how");
  if (!own.empty()) decide(session, stage.design->model(), own);
  for (const explore::Typed* property : typed) {
    session.budget().check();
    decide(session, model_of(stage, *property), {property->name});
  }
}

void list_properties(Session& session, const std::string& /*nothing*/) {
  const Stage& stage = *session.stage;
  explore::Rows table{{"NAME", "KIND", "VERDICT", "SAYS"}};
  const auto add = [&](const std::string& name, const std::string& kind, const std::string& text) {
    const auto known = std::ranges::find(stage.results, name, &check::PropertyResult::name);
    const char* verdict = known == stage.results.end() ? "not checked"
                          : known->vacuous             ? "vacuous"
                                                       : name_of(known->verdict);
    table.push_back({name, kind, verdict, text});
  };
  for (const core::Property& property : stage.outline().properties) {
    if (property.applies) add(property.name, name_of(property.kind), property.comment);
  }
  for (const explore::Typed& property : session.typed)
    add(property.name, property.keyword, join(words_of(property.text), " "));
  add_table(session.page, table);
}

void forget_property(Session& session, const std::string& name) {
  if (std::erase_if(session.typed, [&](const explore::Typed& known) { return known.name == name; }) == 0)
    refuse("unknown-property", fmt::format("you have typed no property '{}'", name), {}, "'properties' lists them");
  session.stage->fitted.erase(name);
  std::erase_if(session.stage->results, [&](const check::PropertyResult& known) { return known.name == name; });
  session.page.line("Forgot {}.", name);
}

void show_assumptions(Session& session, const std::string& /*nothing*/) {
  const Stage& stage = *session.stage;
  const std::vector<std::string> assumptions = assumptions_of(stage);
  if (assumptions.empty()) session.page.line("The model states no assumption.");
  session.page.section("Assumptions", assumptions);
  session.page.section("Scope limits", stage.subject.limits);
  session.page.section("Ignored", stage.subject.ignored);
}

}  // namespace kr::prompt
