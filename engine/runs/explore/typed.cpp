#include "runs/explore/typed.hpp"

#include <fmt/core.h>

#include "language/syntax/lexer.hpp"

namespace kr::explore {
namespace {

using syntax::Token;

struct Nested {
  Token token;
  int depth;  // Of brackets, after it.
};

// As far as they can be read. What stops that is for the parser to report.
std::vector<Nested> tokens_of(std::string_view text) {
  std::vector<Nested> tokens;
  try {
    syntax::Lexer lexer(text, {std::make_shared<SourceFile>(), 1, 1});
    int depth = 0;
    for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
      if (token.text == "(" || token.text == "[" || token.text == "{") ++depth;
      if (token.text == ")" || token.text == "]" || token.text == "}") --depth;
      tokens.push_back({token, depth});
    }
  } catch (const InputError&) {
    if (!tokens.empty()) tokens.back().depth = 0;
  }
  return tokens;
}

// The test joins the left side of the outermost operator, so that this remains the trigger.
std::string under_test(const Typed& property, const Grounded& grounded) {
  const std::string& text = grounded.text;
  if (property.keyword == "reachable") return fmt::format("{} && (\n    {}\n  )", grounded.test, text);
  const std::string_view joint = property.keyword == "invariant" ? "implies" : "leadsto";
  const std::vector<Nested> tokens = tokens_of(text);
  for (const auto& [token, depth] : tokens) {
    if (depth != 0 || token.text != joint) continue;
    const size_t at = token.text.data() - text.data();
    return fmt::format("{} &&\n    ({}) {}", grounded.test, text.substr(0, text.find_last_not_of(' ', at - 1) + 1),
                       text.substr(at));
  }
  if (property.keyword == "invariant") return fmt::format("{} implies (\n    {}\n  )", grounded.test, text);
  const auto awaited = std::ranges::find_if(
      tokens, [](const Nested& each) { return each.token.text != "always" && each.token.text != "eventually"; });
  if (property.keyword == "liveness" && awaited != tokens.end()) {
    const size_t at = awaited->token.text.data() - text.data();
    return fmt::format("{}({} implies (\n    {}\n  ))", text.substr(0, at), grounded.test, text.substr(at));
  }
  refuse("unknown-name", "a rate cannot name one member or object", {},
         "quantify over its type, and test for " + grounded.test);
}

std::string declaration_of(const Typed& property, const Names& names, Words& constants) {
  if (property.is_declaration) return fmt::format("{} {}{}\n", property.keyword, property.name, property.text);
  Grounded grounded = names.ground(property.text);
  // Its brackets must not pair up with those that are put around it.
  if (property.keyword == "invariant" || property.keyword == "reachable") parse_typed_expression(grounded.text);
  if (grounded.parameters.empty())
    return fmt::format("{} {} {{\n  {}\n}}\n", property.keyword, property.name, grounded.text);
  constants.merge(grounded.constants);
  return fmt::format("{} {}({}) {{\n  {}\n}}\n", property.keyword, property.name, grounded.parameters,
                     under_test(property, grounded));
}

}  // namespace

Typed read_typed(std::string keyword, std::string_view text) {
  const std::vector<Nested> tokens = tokens_of(text);
  const auto at = [&](size_t index, std::string_view word) {
    return index < tokens.size() && tokens[index].token.text == word;
  };
  if (tokens.empty() || tokens[0].token.kind != Token::Kind::Word) return {std::move(keyword), "", std::string(text)};
  const std::string name(tokens[0].token.text);
  const auto after = [&](size_t index) { return text.substr(tokens[index].token.text.end() - text.begin()); };
  if (at(1, ":")) {
    const std::string_view condition = after(1);
    const size_t start = std::min(condition.find_first_not_of(" \t\n"), condition.size());
    return {std::move(keyword), name, std::string(condition.substr(start))};
  }
  size_t past_parameter = 3;
  while (at(past_parameter, ",")) past_parameter += 2;
  const bool counts_steps = keyword == "rate" && name == "steps";
  if ((at(1, "{") && !counts_steps) || at(1, "when") || (at(1, "(") && at(past_parameter, ":")))
    return {std::move(keyword), name, std::string(after(0)), true};
  return {std::move(keyword), "", std::string(text)};
}

std::string declarations_of(const std::vector<Typed>& properties, const Names& names) {
  Words constants;
  std::string declarations;
  for (const Typed& property : properties) declarations += "\n" + declaration_of(property, names, constants);
  std::string text;
  for (const std::string& constant : constants) text += "\n" + constant + "\n";
  return text + declarations;
}

Fitted fit(Design& design, const Names& names, const Typed& property) {
  Words constants;
  const syntax::File alone = parse_typed_file(declaration_of(property, names, constants));
  if (alone.declarations.size() > 1)
    refuse("syntax", "only one property can be typed at a time", alone.declarations[1].name.span);
  syntax::File file = design.lowered(parse_typed_file(declarations_of({property}, names)));
  core::Model model = design.with(file);
  return {std::move(model), design.stepper().adopt(std::move(file)).front()};
}

bool is_unfinished(std::string_view text) {
  const std::vector<Nested> tokens = tokens_of(text);
  return !tokens.empty() && tokens.back().depth > 0 &&
         (tokens.back().token.text == "{" || text.find('\n') != std::string_view::npos);
}

}  // namespace kr::explore
