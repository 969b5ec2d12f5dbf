#include "cli/prompt/layout.hpp"

#include <iterator>
#include <sstream>

#include "check/timing_parameters.hpp"
#include "check/trace/narrate.hpp"

namespace kr::prompt {

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

void add_table(report::Page& page, const explore::Rows& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:<{}}   ", row[column], widths[column]);
    page.line("{}", line);
  }
}

void add_run(Session& session) {
  report::add_timeline(session.page, trace::narrate(session.stage->model(), session.stage->walk.whole()));
  add_place(session);
}

void add_place(Session& session) {
  const explore::Walk& walk = session.stage->walk;
  const std::string place = walk.place() == 0 ? "at the start" : fmt::format("after step {}", walk.place());
  const size_t ahead = walk.length() - walk.place();
  session.page.line("You are {}, at +{}{}.", place, format_duration(walk.now()),
                    ahead == 0 ? "" : ", with " + counted(ahead, "step") + " ahead");
  for (const Breach& breach : breaches(session)) {
    session.page.line("VIOLATED {}   here. {}", breach.property->name,
                      trace::outcome(*breach.model, *breach.instance, walk.so_far()));
  }
}

std::vector<Breach> breaches(const Session& session) {
  const Stage& stage = *session.stage;
  std::vector<Breach> found;
  const auto examine = [&](const core::Model& model, const core::Property& property) {
    if (property.kind != core::PropertyKind::Invariant || (property.of_steps && stage.walk.place() == 0)) return;
    const core::Evaluator value_of = core::evaluator(model.pool, stage.walk.state(), stage.walk.before());
    if (std::ranges::any_of(property.errors, [&](const core::Remark& error) { return value_of(error.when) != 0; }))
      return;
    const auto instance = std::ranges::find_if(
        property.cases, [&](const core::Property::Case& each) { return value_of(each.condition) == 0; });
    if (instance != property.cases.end()) found.push_back({&model, &property, &*instance});
  };
  const std::vector<std::string> checked = default_properties(stage);
  for (const core::Property& property : stage.model().properties) {
    if (std::ranges::count(checked, property.name) > 0) examine(stage.model(), property);
  }
  for (const auto& [name, model] : stage.typed_models) examine(model, model.properties.back());
  return found;
}

std::vector<std::string> default_properties(const Stage& stage) {
  if (!stage.subject.properties.empty()) return stage.subject.properties;
  std::vector<std::string> names;
  for (const core::Property& property : stage.model().properties) {
    if (property.by_default && property.applies) names.push_back(property.name);
  }
  return names;
}

bool merges_steps(const Stage& stage) {
  return stage.subject.has_manifests && std::ranges::any_of(stage.model().parameters, [](const core::Parameter& each) {
           return each.name + '=' + each.value == kMergedSteps;
         });
}

std::vector<std::string> assumptions_of(const Stage& stage) {
  const core::Model& model = stage.model();
  std::vector<std::string> lines = check::timing_parameters(model, std::vector<bool>(model.actions.size(), true));
  std::ranges::copy(model.assumptions, std::back_inserter(lines));
  std::ranges::copy(stage.subject.assumptions, std::back_inserter(lines));
  return lines;
}

}  // namespace kr::prompt
