#include "runs/explore/spelling.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "language/syntax/fields.hpp"

namespace kr::explore {
namespace {

using Form = syntax::Expr::Kind;

// Loosest first.
enum class Binding { Implication, Or, And, Comparison, Sum, Product, Unary, Postfix };

Binding binding_of(const syntax::Expr& expr) {
  static const std::map<std::string, Binding> operators{{"implies", Binding::Implication},
                                                        {"||", Binding::Or},
                                                        {"&&", Binding::And},
                                                        {"+", Binding::Sum},
                                                        {"-", Binding::Sum},
                                                        {"*", Binding::Product},
                                                        {"/", Binding::Product},
                                                        {"%", Binding::Product}};
  if (expr.kind != Form::Chain) return expr.kind == Form::Unary ? Binding::Unary : Binding::Postfix;
  const auto found = operators.find(expr.names[0].text);
  return found == operators.end() ? Binding::Comparison : found->second;
}

struct Speller {
  std::map<std::string, std::string> replacements;

  [[nodiscard]] std::string expression(const syntax::Expr& expr) const {
    const auto operand = [&](size_t index) { return expression(*expr.operands[index]); };
    switch (expr.kind) {
      case Form::Integer: return std::to_string(expr.number);
      case Form::Duration: return format_duration(expr.number);
      case Form::Release: return format_release(expr.number);
      case Form::Boolean: return expr.number != 0 ? "true" : "false";
      case Form::String: return string_literal(expr.text);
      case Form::None: return "none";
      case Form::Name: return replacements.contains(expr.text) ? replacements.at(expr.text) : expr.text;
      case Form::Member: return tighter_than(Binding::Unary, *expr.operands[0]) + "." + expr.text;
      case Form::Index: return fmt::format("{}[{}]", tighter_than(Binding::Unary, *expr.operands[0]), operand(1));
      case Form::Call: return call(expr);
      case Form::Unary: return expr.text + tighter_than(Binding::Product, *expr.operands[0]);
      case Form::Chain: return chain(expr);
      case Form::If: return fmt::format("if {} {{ {} }} else {{ {} }}", operand(0), operand(1), operand(2));
      case Form::Quantifier: return fmt::format("{} {} {}", expr.text, binders(expr.binders), body(expr));
      case Form::Comprehension: return fmt::format("[{}] {}", binders(expr.binders), body(expr));
      case Form::Struct: return fmt::format("{}{{{}}}", operand(0), list(expr, 1));
      case Form::Array: return fmt::format("[{}]", list(expr, 0));
      case Form::Set: return fmt::format("{{{}}}", list(expr, 0));
      case Form::Temporal: break;
    }
    throw InternalError("a temporal operator stands outside a liveness property");
  }

  [[nodiscard]] std::string tighter_than(Binding binding, const syntax::Expr& expr) const {
    return binding_of(expr) > binding ? expression(expr) : "(" + expression(expr) + ")";
  }

  [[nodiscard]] std::string call(const syntax::Expr& expr) const {
    const std::optional<std::string> field = syntax::field_path(expr.operands[0]->text);
    if (!field) return fmt::format("{}({})", expression(*expr.operands[0]), list(expr, 1));
    const std::string path = tighter_than(Binding::Unary, *expr.operands[1]) + '.' + *field;
    return expr.operands.size() > 2 ? fmt::format("{}[{}]", path, list(expr, 2)) : path;
  }

  [[nodiscard]] std::string chain(const syntax::Expr& expr) const {
    std::string text = tighter_than(binding_of(expr), *expr.operands[0]);
    for (size_t i = 0; i < expr.names.size(); ++i)
      text += fmt::format(" {} {}", expr.names[i].text, tighter_than(binding_of(expr), *expr.operands[i + 1]));
    return text;
  }

  [[nodiscard]] std::string list(const syntax::Expr& expr, size_t first) const {
    std::vector<std::string> items;
    for (size_t i = first; i < expr.operands.size(); ++i)
      items.push_back((expr.names.empty() ? "" : expr.names[i - first].text + ": ") + expression(*expr.operands[i]));
    return join(items);
  }

  [[nodiscard]] std::string body(const syntax::Expr& expr) const {
    Speller inner = *this;
    for (const syntax::Binder& binder : expr.binders) inner.replacements.erase(binder.name.text);
    return fmt::format("{{ {} }}", inner.expression(*expr.operands[0]));
  }

  [[nodiscard]] std::string binders(const syntax::Binders& all) const {
    std::vector<std::string> items;
    for (const auto& [name, of] : all) items.push_back(of ? name.text + ": " + type(*of) : name.text);
    return join(items);
  }

  [[nodiscard]] std::string type(const syntax::Type& of) const {
    using enum syntax::Type::Kind;
    switch (of.kind) {
      case Named: return expression(*of.first);
      case Range: return expression(*of.first) + ".." + expression(*of.last);
      case Optional: return type(*of.element) + "?";
      case Array: return fmt::format("[{}]{}", type(*of.index), type(*of.element));
      case Set: return fmt::format("set[{}]", type(*of.index));
      case Queue: break;
    }
    return fmt::format("queue[{}]{}", expression(*of.first), type(*of.element));
  }
};

}  // namespace

std::string spell(const syntax::Expr& expr, const std::map<std::string, std::string>& replacements) {
  return Speller{replacements}.expression(expr);
}

std::string spell(const syntax::Type& type) { return Speller{}.type(type); }

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

}  // namespace kr::explore
