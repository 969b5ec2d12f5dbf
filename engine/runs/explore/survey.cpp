#include "runs/explore/survey.hpp"

#include <fmt/core.h>

namespace kr::explore {
namespace {

// A query's values are the phrases of a property's `say`. To mention `old` in its condition lets them use it too.
syntax::File file_of(const std::vector<Query>& queries, bool as_library, const Words& constants) {
  std::string text;
  for (size_t index = 0; index < queries.size(); ++index) {
    text += fmt::format("invariant kuberace_query_{}({}) {{ old(true) && (\n{}\n) }}\n", index,
                        queries[index].parameters, queries[index].where);
  }
  for (const std::string& constant : constants) text += constant + "\n";
  syntax::File file = parse_typed_file(std::move(text));
  file.in_library = as_library;
  for (size_t index = 0; index < queries.size(); ++index) {
    for (const std::string& value : queries[index].values)
      file.declarations[index].clauses.outcome.push_back({"", parse_typed_expression(value)});
  }
  return file;
}

}  // namespace

Survey::Survey(const Design& design, const std::vector<Query>& queries, bool as_library, const Words& constants)
    : model_(design.with(file_of(queries, as_library, constants))), first_(design.model().properties.size()) {}

Rows Survey::rows(size_t query, const core::State& state, const core::State& before) const {
  const core::Evaluator value_of = core::evaluator(model_.pool, state, before);
  Rows rows;
  for (const core::Property::Case& instance : model_.properties[first_ + query].cases) {
    if (value_of(instance.condition) == 0) continue;
    std::vector<std::string>& row = rows.emplace_back();
    for (const core::Phrase& phrase : instance.outcome) row.push_back(format_sentence(model_, {phrase}, value_of));
  }
  return rows;
}

std::vector<Origin> Survey::origins(size_t query, const core::State& state) const {
  const core::Evaluator value_of = core::evaluator(model_.pool, state);
  std::vector<Origin> found;
  for (const core::Property::Case& instance : model_.properties[first_ + query].cases) {
    if (value_of(instance.condition) != 0)
      found.push_back(model_.origins.at(value_of(instance.outcome.back().cells.at(0))));
  }
  return found;
}

std::vector<std::string> evaluate(const Design& design, const Names& names, std::string_view expression,
                                  const core::State& state, const core::State& before) {
  const Grounded grounded = names.ground(expression);
  Query query{grounded.parameters, grounded.test.empty() ? "true" : grounded.test, {grounded.text}};
  std::vector<std::string> values;
  for (auto& row : Survey(design, {query}, false, grounded.constants).rows(0, state, before))
    values.push_back(std::move(row[0]));
  if (std::ranges::count(values, "?") == 0) return values;

  // A sentence keeps its errors to itself, and a condition does not.
  query.where += fmt::format(" && (\n{0}\n) == (\n{0}\n)", grounded.text);
  const core::Model model = design.with(file_of({query}, false, grounded.constants));
  const core::Evaluator value_of = core::evaluator(model.pool, state, before);
  for (const core::Remark& error : model.properties.back().errors) {
    if (value_of(error.when) != 0) refuse("no-value", format_sentence(model, error.sentence, value_of), error.span);
  }
  return values;
}

}  // namespace kr::explore
