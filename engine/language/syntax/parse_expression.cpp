// Expressions and types.
#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/units.hpp"
#include "language/syntax/parser.hpp"

namespace kr::syntax {
namespace {

using Form = Expr::Kind;

// Loosest first.
constexpr std::array<std::array<std::string_view, 7>, 6> kOperators{{
    {"implies"},
    {"||"},
    {"&&"},
    {"==", "!=", "<", "<=", ">", ">=", "in"},
    {"+", "-"},
    {"*", "/", "%"},
}};
constexpr size_t kImplication = 0;
constexpr size_t kComparison = 3;
constexpr size_t kSum = 4;

ExprPtr node(Form kind, Span span, ExprPtr first = {}) {
  auto expr = std::make_unique<Expr>(Expr{.kind = kind, .span = std::move(span)});
  if (first) expr->operands.push_back(std::move(first));
  return expr;
}

ExprPtr literal(Form kind, Span span, std::int64_t number) {
  ExprPtr expr = node(kind, std::move(span));
  expr->number = number;
  return expr;
}

ExprPtr worded(Form kind, Name word, ExprPtr first = {}) {
  ExprPtr expr = node(kind, std::move(word.span), std::move(first));
  expr->text = std::move(word.text);
  return expr;
}

bool is_path(const Expr& expr) { return expr.kind == Form::Name || expr.kind == Form::Member; }

}  // namespace

ExprPtr Parser::whole_expression() {
  ExprPtr expr = expression();
  if (!at(Token::Kind::End)) expected("the end of the expression");
  return expr;
}

ExprPtr Parser::expression() {
  const Nested nested(*this, false);
  return formula();
}

ExprPtr Parser::header_expression() {
  const Nested nested(*this, true);
  return chain(kImplication);
}

ExprPtr Parser::braced_expression() {
  expect("{");
  ExprPtr body = expression();
  if (!accept("}")) expected("'}'", {"implies", "leadsto"});
  return body;
}

// A report quotes the condition on one line, without its comments.
void Parser::awaited(Expr& temporal) {
  auto outer = std::exchange(recording_, std::vector<Token>());
  temporal.operands.push_back(chain(kImplication));
  const std::vector<Token> tokens = std::exchange(recording_, std::move(outer)).value();
  std::string& text = temporal.names.emplace_back().text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i - 1].text.end() != tokens[i].text.begin()) text += ' ';
    text += tokens[i].text;
  }
}

ExprPtr Parser::formula() {
  if (in_liveness_ && (at("eventually") || at("always"))) {
    ExprPtr temporal = worded(Form::Temporal, word());
    if (temporal->text == "always") {
      expect("eventually");
      temporal->text = "always eventually";
    } else if (accept("always")) {
      temporal->text = "eventually always";
    }
    awaited(*temporal);
    return temporal;
  }
  ExprPtr left = chain(kImplication);
  if (!in_liveness_ || !at("leadsto")) return left;
  ExprPtr temporal = worded(Form::Temporal, word(), std::move(left));
  awaited(*temporal);
  if (accept("within")) temporal->operands.push_back(chain(kSum));
  return temporal;
}

// No statement starts with an operator, so one may open the line that it continues.
ExprPtr Parser::chain(size_t level) {
  if (level == kOperators.size()) return unary();
  const auto at_operator = [&] {
    return !at(Token::Kind::End) && std::ranges::find(kOperators[level], peek().text) != kOperators[level].end();
  };
  ExprPtr first = chain(level + 1);
  if (!at_operator()) return first;
  const Span span = first->span;
  ExprPtr expr = node(Form::Chain, span, std::move(first));
  while (at_operator()) {
    if (level == kComparison && !expr->names.empty()) {
      refuse("syntax", "comparisons do not chain", span_of(peek()), "join them with '&&'");
    }
    expr->names.push_back(word());
    const Nested nested(*this);
    expr->operands.push_back(chain(level == kImplication ? level : level + 1));
  }
  return expr;
}

ExprPtr Parser::unary() {
  if (!at("!") && !at("-")) return postfix();
  const Nested nested(*this);
  ExprPtr expr = worded(Form::Unary, word());
  expr->operands.push_back(unary());
  return expr;
}

ExprPtr Parser::postfix() {
  ExprPtr expr = primary();
  const int depth = depth_;
  for (;; deepen()) {
    const Span span = expr->span;
    if (accept(".")) {
      expr = worded(Form::Member, member_name(), std::move(expr));
    } else if (at_on_this_line("[")) {
      take();
      expr = node(Form::Index, span, std::move(expr));
      expr->operands.push_back(expression());
      expect("]");
    } else if (at_on_this_line("(")) {
      take();
      expr = node(Form::Call, span, std::move(expr));
      for (bool first = true; more_items(")", first); first = false) expr->operands.push_back(argument());
      if (in_reconciler_ && at("?")) expr = form(kTryForm, span_of(take()), std::move(expr));
    } else if (expr->kind == Form::Name && at(Token::Kind::String) && !peek().starts_line &&
               std::isupper(static_cast<unsigned char>(expr->text[0])) != 0) {
      expr = object(std::move(expr));
    } else if (at_on_this_line("{") && !in_header_ && is_path(*expr)) {
      expr = node(Form::Struct, span, std::move(expr));
      fields_of(*expr);
    } else {
      depth_ = depth;
      return expr;
    }
  }
}

void Parser::operands_until(std::string_view closer, Expr& into) {
  for (bool first = true; more_items(closer, first); first = false) into.operands.push_back(expression());
}

void Parser::fields_of(Expr& literal) {
  expect("{");
  while (more_items("}", literal.names.empty())) {
    literal.names.push_back(name());
    expect(":");
    literal.operands.push_back(expression());
  }
}

ExprPtr Parser::primary() {
  const Span span = span_of(peek());
  switch (peek().kind) {
    case Token::Kind::Integer: return literal(Form::Integer, span, take().number);
    case Token::Kind::Duration: return literal(Form::Duration, span, take().number);
    case Token::Kind::Release: return literal(Form::Release, span, take().number);
    case Token::Kind::String: return worded(Form::String, {string(), span});
    case Token::Kind::Word: return word_expression();
    default: break;
  }
  if (at("[")) return bracketed();
  if (accept("{")) {
    ExprPtr set = node(Form::Set, span);
    operands_until("}", *set);
    return set;
  }
  if (!accept("(")) expected("an expression");
  ExprPtr inner = expression();
  expect(")");
  return inner;
}

ExprPtr Parser::word_expression() {
  const Span span = span_of(peek());
  if (accept("true")) return literal(Form::Boolean, span, 1);
  if (accept("false")) return literal(Form::Boolean, span, 0);
  if (accept("unbounded")) return literal(Form::Duration, span, kUnbounded);
  if (accept("none")) return node(Form::None, span);
  if (at("if")) return if_expression();
  const bool adds_up =
      (at("count") || at("sum")) && at(Token::Kind::Word, 1) && !peek(1).starts_line && (at(":", 2) || at("in", 2));
  if (!at("forall") && !at("exists") && !adds_up) return worded(Form::Name, name());
  ExprPtr quantifier = worded(Form::Quantifier, word());
  quantifier->binders = binders();
  quantifier->operands.push_back(braced_expression());
  return quantifier;
}

ExprPtr Parser::if_expression() {
  const Nested nested(*this);
  ExprPtr expr = node(Form::If, span_of(take()));
  expr->operands.push_back(header_expression());
  expr->operands.push_back(braced_expression());
  expect("else");
  expr->operands.push_back(at("if") ? if_expression() : braced_expression());
  return expr;
}

ExprPtr Parser::bracketed() {
  ExprPtr expr = node(at(":", 2) ? Form::Comprehension : Form::Array, span_of(peek()));
  take();
  if (expr->kind == Form::Array) {
    operands_until("]", *expr);
    return expr;
  }
  expr->binders.push_back({name(), nullptr});
  expect(":");
  expr->binders.back().type = type();
  expect("]");
  expr->operands.push_back(braced_expression());
  return expr;
}

TypePtr Parser::type() {
  const Nested nested(*this, true);
  TypePtr inner = unsuffixed_type();
  if (!accept("?")) return inner;
  const Span span = inner->span;
  return std::make_unique<Type>(Type{.kind = Type::Kind::Optional, .span = span, .element = std::move(inner)});
}

TypePtr Parser::unsuffixed_type() {
  auto result = std::make_unique<Type>(Type{.kind = Type::Kind::Array, .span = span_of(peek())});
  if (at("set") && at("[", 1)) result->kind = Type::Kind::Set;
  if (at("queue") && at("[", 1)) result->kind = Type::Kind::Queue;
  if (result->kind != Type::Kind::Array) take();
  if (accept("[")) {
    if (result->kind == Type::Kind::Queue) {
      result->first = expression();
    } else {
      result->index = type();
    }
    expect("]");
    if (result->kind != Type::Kind::Set) result->element = type();
    return result;
  }
  if (at("{") || at("=") || at(")") || at("}")) expected("a type");
  // `(0..3)?` is a type in parentheses, and `(n - 1)..n` is a range.
  size_t ahead = 0;
  while (at("(") && !at("..", ahead) && !at(")", ahead) && ahead < 64) ++ahead;
  if (at("..", ahead) && accept("(")) {
    result = type();
    expect(")");
    return result;
  }
  result->first = chain(kSum);
  result->kind = Type::Kind::Named;
  if (accept("..")) {
    result->kind = Type::Kind::Range;
    result->last = chain(kSum);
  } else if (!is_path(*result->first) && !(in_template_ && result->first->kind == Form::Call)) {
    refuse("syntax", "expected a type", result->span, "a range is written 0..3");
  }
  return result;
}

// As in Go, `a, b: T` gives both the same type.
Binders Parser::binders() {
  Binders list;
  do {
    list.push_back({name(), nullptr});
    if (at("in")) {
      list.back().type = among();
    } else if (!at(",")) {
      expect(":");
      list.back().type = type();
    }
    if (list.size() > kDeepestNesting) refuse("too-deep", "too many variables in one list", list.back().name.span);
  } while (accept(",") && !(list.back().type && at(")")));
  return list;
}

Binders Parser::binders_between(std::string_view opener, std::string_view closer) {
  if (!at_on_this_line(opener)) return {};
  take();
  Binders list = at(closer) ? Binders{} : binders();
  expect(closer);
  return list;
}

}  // namespace kr::syntax
