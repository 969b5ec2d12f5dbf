// Statements, and the steps of actions and processes.
#include <fmt/core.h>

#include "base/text.hpp"
#include "language/syntax/parser.hpp"

namespace kr::syntax {

using Kind = Statement::Kind;

Block Parser::block() {
  const Nested nested(*this, false);
  expect("{");
  Block statements;
  while (more_lines()) {
    if (at_step()) refuse("syntax", "a step can only stand directly in a process", span_of(peek()));
    statements.push_back(statement());
  }
  return statements;
}

Statement Parser::statement() {
  Statement result{.span = span_of(peek())};
  if (at("let") || at("var")) {
    local(result);
  } else if (at("if")) {
    conditional(result);
  } else if (accept("for")) {
    result.kind = Kind::For;
    result.binders = binders();
    result.body = block();
  } else if (accept("return")) {
    result.kind = Kind::Return;
    if (!at_line_end()) result.value = expression();
  } else if ((at("say") || at("limit")) && at(Token::Kind::String, 1)) {
    result.kind = take().text == "say" ? Kind::Say : Kind::Limit;
    result.sentence = sentence();
  } else if (at("stop") && at_line_end(1)) {
    take();
    result.kind = Kind::Stop;
  } else if (in_template_ && accept("start_over")) {
    result.kind = Kind::StartOver;
  } else if (at("goto") && at(Token::Kind::Word, 1)) {
    take();
    result.kind = Kind::Goto;
    result.name = name();
  } else {
    assignment_or_call(result);
  }
  end_line();
  return result;
}

void Parser::local(Statement& statement) {
  statement.kind = take().text == "let" ? Kind::Let : Kind::Var;
  statement.name = name();
  if (accept(":")) statement.type = type();
  if (statement.kind == Kind::Let || !statement.type || at("=")) {
    expect("=");
    statement.value = expression();
  }
}

void Parser::conditional(Statement& statement) {
  const Nested nested(*this);
  expect("if");
  statement.kind = Kind::If;
  statement.value = header_expression();
  statement.body = block();
  if (!accept("else")) return;
  if (at("if")) {
    statement.otherwise.push_back({.span = span_of(peek())});
    conditional(statement.otherwise.back());
  } else {
    statement.otherwise = block();
  }
}

void Parser::assignment_or_call(Statement& statement) {
  if (!at(Token::Kind::Word)) expected("a statement");
  statement.target = postfix();
  if (at("=") || at("+=") || at("-=")) {
    statement.kind = Kind::Assign;
    statement.name = word();
    statement.value = expression();
    return;
  }
  statement.kind = Kind::Call;
  if (statement.target->kind == Expr::Kind::Call) return;
  std::string hint;
  if (statement.target->kind == Expr::Kind::Name) {
    hint =
        suggest(statement.target->text, {"let", "var", "if", "for", "return", "say", "limit", "stop", "goto", "step"});
  }
  if (at("==")) hint = "to assign, write '='";
  if (at(":") && at("=", 1)) hint = "declare a name with 'let'";
  if ((at("+") || at("-")) && at(peek().text, 1)) hint = fmt::format("write '{}= 1'", peek().text);
  refuse("syntax", "this is not a statement: expected an assignment or a call", statement.span, hint);
}

void Parser::clauses(Step& step) {
  step.parameters = binders_between("(", ")");
  while (!at("{")) {
    ExprPtr* clause = nullptr;
    if (at("when")) clause = &step.guard;
    if (at("after")) clause = &step.after;
    if (at("within")) clause = &step.within;
    if (clause == nullptr) expected("'when', 'after', 'within' or '{'", {"when", "after", "within", "implies"});
    const Name keyword = word();
    if (*clause) refuse("syntax", fmt::format("'{}' is given twice", keyword.text), keyword.span);
    *clause = header_expression();
  }
  if (step.strong && step.after) {
    refuse("syntax", "a strongly fair action cannot have 'after'", step.after->span,
           "its wait restarts whenever it is disabled, so it might never be allowed to happen");
  }
}

bool Parser::at_step() {
  return (at("step") && at(Token::Kind::Word, 1)) || ((at("strong") || at("or")) && at(Token::Kind::Word, 1));
}

void Parser::process_body(Declaration& process) {
  expect("{");
  while (more_lines()) {
    if (!at_step()) {
      if (!process.stages.empty())
        expected("'step' or '}': statements go before the first step or inside one", {"step"});
      process.step.body.push_back(statement());
      continue;
    }
    if (process.stages.empty() || !accept("or")) process.stages.emplace_back();
    Step step;
    step.strong = accept("strong");
    expect("step");
    step.name = name();
    clauses(step);
    step.body = block();
    process.stages.back().push_back(std::move(step));
  }
}

}  // namespace kr::syntax
