#include "runs/explore/survey.hpp"

#include <fmt/core.h>

#include "runs/explore/spelling.hpp"

namespace kr::explore {
namespace {

// A query's rows are the cases that break an invariant, and its values the phrases of the `say`.
// To mention `old` in its condition lets them use it too.
syntax::File file_of(const Design& design, const Query& query, bool as_library, const Words& constants = {}) {
  std::string text =
      fmt::format("invariant kuberace_query({}) {{ !(old(true) && (\n{}\n)) }}\n", query.parameters, query.where);
  for (const std::string& constant : constants) text += constant + "\n";
  syntax::File file = parse_typed_file(std::move(text));
  file.in_library = as_library;
  syntax::PropertyClauses& clauses = file.declarations[0].clauses;
  for (const std::string& value : query.values) clauses.outcome.push_back({"", parse_typed_expression(value)});
  if (!query.origin.empty()) clauses.blame = parse_typed_expression(query.origin);
  return design.lowered(std::move(file));
}

void quote_if_text(std::string& value, const core::Type& type) {
  using Is = core::Type::Kind;
  if (type.is(Is::String) || (type.is(Is::Optional) && type.element->is(Is::String) && value != "none"))
    value = string_literal(value);
}

Survey survey_of(Design& design, syntax::File file, bool is_typed) {
  evaluate::Claim& claim = *design.stepper().adopt(std::move(file)).front();
  std::vector<std::vector<core::Int>> choices;
  claim.unmet().each([&](std::span<const core::Int> choice) {
    choices.emplace_back(choice.begin(), choice.end());
    return true;
  });
  Survey found;
  for (const std::vector<core::Int>& choice : choices) {
    found.rows.push_back(claim.values(choice, is_typed));
    if (is_typed) quote_if_text(found.rows.back()[0], claim.type_of_value(0));
    found.origins.push_back(claim.blamed(choice).value_or(Origin{}));
  }
  return found;
}

}  // namespace

Survey survey(Design& design, const Query& query) {
  if (query.has_users_text) design.check_types(file_of(design, query, true));
  return survey_of(design, file_of(design, query, true), false);
}

std::vector<std::string> value_of(Design& design, const Names& names, std::string_view expression) {
  const Grounded grounded = names.ground(expression);
  Query query{grounded.parameters, "true", {grounded.text}};
  design.check_types(file_of(design, query, false));
  if (!grounded.test.empty()) query.where = grounded.test;
  std::vector<std::string> values;
  for (auto& row : survey_of(design, file_of(design, query, false, grounded.constants), true).rows)
    values.push_back(std::move(row[0]));
  return values;
}

}  // namespace kr::explore
