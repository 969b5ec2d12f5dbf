// Apalache's Informal Trace Format, as its ADR-015 defines it.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/direction.hpp"
#include "base/text.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

using Itf = nlohmann::json;

constexpr const char* kActionTaken = "mbt::actionTaken";  // Where Quint's tools for model-based testing look.

bool is_integer(std::string_view value) {
  if (value.starts_with('-')) value.remove_prefix(1);
  return !value.empty() && value.find_first_not_of("0123456789") == std::string_view::npos;
}

// A trace has values only as words. A variable keeps one type throughout, so it is a string unless all of them fit.
struct Variable {
  bool is_bool = true;
  bool is_int = true;

  void admit(const std::string& value) {
    is_bool = is_bool && (value == "true" || value == "false");
    is_int = is_int && is_integer(value);
  }
  [[nodiscard]] const char* type() const {
    if (is_bool) return "Bool";
    return is_int ? "Int" : "Str";
  }
  [[nodiscard]] Itf encoded(const std::string& value) const {
    if (is_bool) return value == "true";
    return is_int ? Itf{{"#bigint", value}} : Itf(value);
  }
};

std::map<std::string, Variable> variables_of(const trace::Timeline& timeline) {
  std::map<std::string, Variable> variables;
  for (const auto* first : {&timeline.start, &timeline.state}) {
    for (const auto& [name, value] : *first) variables[name].admit(value);
  }
  for (const trace::Step& step : timeline.steps) {
    for (const auto& [name, value] : step.changes) {
      if (!variables.contains(name))
        refuse("bad-trace", fmt::format("this trace is damaged: it has no first value for {}", name));
      variables[name].admit(value);
    }
  }
  return variables;
}

Itf meta_of(const Story& story) {
  const trace::Saved& saved = *story.saved;
  Itf meta{{"format", "ITF"},
           {"source", join(saved.source.targets, " ")},
           {"description", story.title},
           {"verdict", story.verdict},
           {"property", saved.property},
           {"outcome", saved.timeline.outcome},
           {"varTypes", {{kActionTaken, "Str"}}}};
  if (saved.refused)
    meta["refused"] = {{"actor", saved.refused->actor}, {"text", saved.refused->text}, {"why", saved.refused->why}};
  return meta;
}

}  // namespace

std::string to_itf(const Request& request) {
  constexpr size_t kMostValues = 2'000'000;
  if (request.brief) refuse("usage", "itf is a list of states, so it cannot be --brief");
  require_one_trace(request, "itf");
  if (!request.hidden.empty()) refuse("usage", "itf lists every state, so it cannot --hide an actor");
  const Figure figure = compose(request, Detail::Whole);
  const trace::Timeline& timeline = request.traces[0].timeline;
  const std::map<std::string, Variable> variables = variables_of(timeline);
  if (const size_t values = variables.size() * timeline.steps.size(); values > kMostValues) {
    refuse("too-large", fmt::format("itf repeats each variable in each state: that makes {}, and the limit is {}",
                                    counted(values, "value"), fmt::group_digits(kMostValues)));
  }

  Itf document{{"#meta", meta_of(figure.stories[0])}};
  for (const auto& [name, variable] : variables) {
    document["vars"].push_back(name);
    document["#meta"]["varTypes"][name] = variable.type();
  }
  document["vars"].push_back(kActionTaken);
  Itf state{{"#meta", {{"index", 0}}}, {kActionTaken, "init"}};
  const auto apply = [&](const std::vector<trace::Change>& changes) {
    for (const auto& [name, value] : changes) state[name] = variables.at(name).encoded(value);
  };
  apply(timeline.start);
  apply(timeline.state);
  Itf& states = document["states"] = Itf::array({state});
  for (const trace::Step& step : timeline.steps) {
    state["#meta"] = {{"index", states.size()}, {"actor", step.actor}, {"time_ms", step.time}, {"text", step.text}};
    if (!step.stale.empty()) state["#meta"]["stale"] = step.stale;
    state[kActionTaken] = step.id;
    apply(step.changes);
    states.push_back(state);
  }
  if (timeline.loop_start) document["loop"] = *timeline.loop_start;
  return with_directions_escaped(document.dump(2, ' ', false, Itf::error_handler_t::replace)) + '\n';
}

}  // namespace kr::drawing
