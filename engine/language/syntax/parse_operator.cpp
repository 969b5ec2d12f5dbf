// Resources, what the user may do to them, reconcilers and goals, and the forms of expression that go with them.
#include "language/syntax/parser.hpp"

namespace kr::syntax {
namespace {

ExprPtr leaf(Expr::Kind kind, Name word) {
  return std::make_unique<Expr>(Expr{.kind = kind, .span = std::move(word.span), .text = std::move(word.text)});
}

}  // namespace

ExprPtr form(const char* name, const Span& span, ExprPtr first) {
  ExprPtr call = leaf(Expr::Kind::Call, {"", span});
  call->operands.push_back(leaf(Expr::Kind::Name, {name, span}));
  call->operands.push_back(std::move(first));
  return call;
}

bool Parser::operator_declaration() {
  OperatorDeclaration result;
  if (accept("resource")) {
    resource(result);
  } else if (accept("user")) {
    user(result);
  } else if (accept("reconciler")) {
    reconciler(result);
  } else if (accept("goal")) {
    result.kind = OperatorDeclaration::Kind::Goal;
    result.name = name();
    expect(":");
    result.of = name();
    result.rules.push_back(braced_expression());
  } else {
    return false;
  }
  end_line();
  operators.push_back(std::move(result));
  return true;
}

void Parser::resource(OperatorDeclaration& resource) {
  resource.of = name();
  expect("{");
  while (more_lines()) {
    if (accept("rule")) {
      resource.rules.push_back(expression());
      continue;
    }
    if (!at("spec") && !at("status")) expected("'spec', 'status', 'rule' or '}'", {"spec", "status", "rule"});
    Binders& part = take().text == "spec" ? resource.spec : resource.status;
    Declaration record{.kind = Declaration::Kind::Struct};
    fields(record);
    std::ranges::move(record.indices, std::back_inserter(part));
  }
}

std::vector<Name> Parser::names() {
  std::vector<Name> list{name()};
  while (accept(",")) list.push_back(name());
  return list;
}

void Parser::user(OperatorDeclaration& user) {
  user.kind = OperatorDeclaration::Kind::User;
  expect("may");
  user.verbs = names();
  user.of = name();
  user.name.span = span_of(peek());
  user.name.text = string();
  if (accept("with")) user.spec = binders();
  if (accept("up")) {
    expect("to");
    user.times = header_expression();
    if (!accept("time")) expect("times");
  }
  user.waits_for_rest = accept("at");
  if (user.waits_for_rest) expect("rest");
}

void Parser::reconciler(OperatorDeclaration& reconciler) {
  reconciler.kind = OperatorDeclaration::Kind::Reconciler;
  reconciler.name = name();
  expect("for");
  reconciler.of = name();
  if (accept("owns")) reconciler.owns = names();
  if (accept("watches")) reconciler.watches = names();
  reconciler.options = leaf(Expr::Kind::Struct, reconciler.name);
  for (bool more = accept("with"); more; more = accept(",")) {
    reconciler.options->names.push_back(name());
    expect(":");
    reconciler.options->operands.push_back(header_expression());
  }
  if (!accept("{")) expected("'owns', 'watches', 'with' or '{', in that order", {"owns", "watches", "with"});
  in_reconciler_ = true;
  while (more_lines()) {
    if (at("remembers") && at(Token::Kind::Word, 1)) {
      take();
      variable(reconciler.memory.emplace_back(Declaration{.kind = Declaration::Kind::Var, .name = name()}));
    } else {
      reconciler.body.push_back(statement());
    }
  }
  in_reconciler_ = false;
}

ExprPtr Parser::argument() {
  if (!at(Token::Kind::Word) || !at(":", 1)) return expression();
  const Name label = word();
  take();
  ExprPtr named = form(kNamedForm, label.span, leaf(Expr::Kind::String, label));
  named->operands.push_back(expression());
  return named;
}

ExprPtr Parser::object(ExprPtr kind) {
  const Span span = span_of(peek());
  Sentence pieces(1);
  add_phrases(take(), pieces);
  ExprPtr literal = form(kObjectForm, kind->span, leaf(Expr::Kind::String, {kind->text, kind->span}));
  for (Phrase& piece : pieces) {
    literal->operands.push_back(leaf(Expr::Kind::String, {piece.text, span}));
    if (piece.value) literal->operands.push_back(std::move(piece.value));
  }
  return literal;
}

TypePtr Parser::among() {
  const Span span = span_of(take());
  return std::make_unique<Type>(Type{.span = span, .first = form(kAmongForm, span, header_expression())});
}

}  // namespace kr::syntax
