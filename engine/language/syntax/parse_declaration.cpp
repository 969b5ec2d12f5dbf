// Declarations, at the top of a file and inside an actor.
#include <fmt/core.h>

#include <array>
#include <utility>

#include "language/syntax/parser.hpp"

namespace kr::syntax {
namespace {

using Declared = Declaration::Kind;

enum class Place { Top, Actor, Either };

struct Keyword {
  std::string_view text;
  Declared kind;
  Place place;
};

constexpr std::array<Keyword, 23> kKeywords{{
    {"import", Declared::Import, Place::Top},
    {"param", Declared::Param, Place::Top},
    {"const", Declared::Const, Place::Either},
    {"input", Declared::Input, Place::Top},
    {"type", Declared::Alias, Place::Either},
    {"enum", Declared::Enum, Place::Either},
    {"struct", Declared::Struct, Place::Either},
    {"symmetric", Declared::Symmetric, Place::Top},
    {"var", Declared::Var, Place::Either},
    {"func", Declared::Func, Place::Either},
    {"init", Declared::Init, Place::Top},
    {"assume", Declared::Assume, Place::Top},
    {"restarts", Declared::Restarts, Place::Top},
    {"controller", Declared::Controller, Place::Top},
    {"environment", Declared::Environment, Place::Top},
    {"extend", Declared::Extend, Place::Top},
    {"action", Declared::Action, Place::Actor},
    {"process", Declared::Process, Place::Actor},
    {"watch", Declared::Watch, Place::Actor},
    {"invariant", Declared::Invariant, Place::Top},
    {"reachable", Declared::Reachable, Place::Top},
    {"liveness", Declared::Liveness, Place::Top},
    {"rate", Declared::Rate, Place::Top},
}};

}  // namespace

std::vector<Declaration> Parser::whole_file() {
  std::vector<Declaration> declarations;
  while (!at(Token::Kind::End)) {
    if (!accept(";") && !operator_declaration()) declarations.push_back(declaration(false));
  }
  if (declarations.empty() && operators.empty() && !in_template_)
    refuse("empty-model", "the file is empty: it declares nothing", {file_});
  return declarations;
}

Declared Parser::declaration_kind(bool in_actor) {
  std::vector<std::string> words{"replace", "strong",   "optional",   "durable", "scope",
                                 "field",   "resource", "reconciler", "goal"};
  for (const Keyword& keyword : kKeywords) {
    words.emplace_back(keyword.text);
    if (!at(keyword.text)) continue;
    if (keyword.place == (in_actor ? Place::Top : Place::Actor)) {
      refuse("syntax",
             fmt::format("'{}' belongs {} a controller or environment", keyword.text, in_actor ? "outside" : "inside"),
             span_of(peek()), in_actor ? "is a '}' missing above?" : "");
    }
    take();
    return keyword.kind;
  }
  expected("a declaration", words);
}

Declaration Parser::declaration(bool in_actor) {
  Declaration result;
  if (peek().starts_line && !text_.empty()) result.comment = comment_above(peek(), text_);
  const Span start = span_of(peek());
  if (!in_actor && accept("field")) return field(std::move(result));
  result.replaces = !in_actor && accept("replace");
  result.optional = accept("optional");
  result.durable = accept("durable");
  result.scope = accept("scope");
  result.step.strong = accept("strong");
  result.step.idle = in_template_ && accept("idle");
  result.kind = declaration_kind(in_actor || result.replaces);
  const bool behaves = result.kind == Declared::Action || result.kind == Declared::Process;
  if (result.step.strong && !behaves) refuse("syntax", "only an action or a process can be strong", start);
  if (result.replaces && !behaves && result.kind != Declared::Func)
    refuse("syntax", "only an action, a process or a function can be replaced", start);
  if (result.optional && result.kind < Declared::Invariant) refuse("syntax", "only a property can be optional", start);
  if (result.scope && result.kind != Declared::Param) refuse("syntax", "only a param can be marked scope", start);
  const bool holds_state = result.kind == Declared::Var || result.kind == Declared::Watch;
  if (result.durable && !(in_actor ? holds_state : result.kind == Declared::Controller)) {
    refuse("syntax", "only a controller, or a variable or watch inside one, can be durable", start);
  }
  if (result.kind == Declared::Import) {
    result.name.span = span_of(peek());
    result.name.text = string();
  } else {
    const bool nameless = result.kind >= Declared::Init && result.kind <= Declared::Restarts;
    result.name = nameless ? Name{"", start} : name();
  }
  if (result.replaces && (behaves || at("."))) {
    expect(".");
    result.replaces_in = std::exchange(result.name, name());
  }
  result.step.name = result.name;
  declaration_rest(result);
  end_line();
  return result;
}

// It is a function, whose name is its type's and then its path.
Declaration Parser::field(Declaration result) {
  result.kind = Declared::Func;
  result.name = member_name();
  while (accept(".")) result.name.text += '.' + member_name().text;
  declaration_rest(result);
  const Binders& parameters = result.step.parameters;
  if (parameters.empty() || parameters.size() > 2 || !parameters[0].type ||
      parameters[0].type->kind != Type::Kind::Named) {
    refuse("syntax", "a field takes an object of a named type, and perhaps a key", result.name.span,
           "as in: field status.phase(p: Pod): Phase { ... }");
  }
  result.name.text.insert(0, parameters[0].type->first->text + '.');
  result.step.name = result.name;
  end_line();
  return result;
}

void Parser::declaration_rest(Declaration& declaration) {
  switch (declaration.kind) {
    case Declared::Import: return;
    case Declared::Param:
    case Declared::Const:
    case Declared::Input:
    case Declared::Var: return variable(declaration);
    case Declared::Alias:
      expect("=");
      declaration.type = type();
      return;
    case Declared::Enum:
    case Declared::Struct: return fields(declaration);
    case Declared::Symmetric:
      expect("[");
      declaration.value = expression();
      expect("]");
      if (accept("named")) declaration.named = expression();
      return;
    case Declared::Func:
      if (!at("(")) expect("(");
      declaration.step.parameters = binders_between("(", ")");
      if (accept(":")) declaration.type = type();
      declaration.step.body = block();
      return;
    case Declared::Assume:
      declaration.sentence = sentence();
      if (accept("when")) declaration.step.guard = expression();
      return;
    case Declared::Restarts:
      expect("when");
      declaration.step.guard = header_expression();
      declaration.step.body = block();
      return;
    case Declared::Controller:
    case Declared::Environment: declaration.indices = binders_between("[", "]"); [[fallthrough]];
    case Declared::Extend:
      expect("{");
      while (more_lines()) declaration.members.push_back(this->declaration(true));
      return;
    case Declared::Init:
    case Declared::Action:
      clauses(declaration.step);
      declaration.step.body = block();
      return;
    case Declared::Process:
      declaration.indices = binders_between("[", "]");
      clauses(declaration.step);
      return process_body(declaration);
    case Declared::Watch: return watch(declaration);
    default: return property(declaration);
  }
}

void Parser::variable(Declaration& declaration) {
  const bool needs_type = declaration.kind == Declared::Input || (declaration.kind == Declared::Var && !at("="));
  if (needs_type || at(":")) {
    expect(":");
    declaration.type = type();
  }
  if (declaration.kind == Declared::Input || (declaration.kind == Declared::Var && !at("="))) return;
  expect("=");
  declaration.value = expression();
}

void Parser::fields(Declaration& declaration) {
  expect("{");
  while (more_items("}", declaration.indices.empty())) {
    declaration.indices.push_back({name(), nullptr});
    if (declaration.kind == Declared::Enum) continue;
    expect(":");
    declaration.indices.back().type = type();
  }
}

void Parser::watch(Declaration& declaration) {
  if (accept(":")) declaration.type = type();
  expect("=");
  declaration.value = header_expression();
  if (accept("within")) declaration.step.within = header_expression();
  if (accept("history")) declaration.history = header_expression();
  if (at("{")) declaration.step.body = block();
}

void Parser::rate(Declaration& declaration) {
  PropertyClauses& clauses = declaration.clauses;
  clauses.counts_steps = at("{", 1) && accept("steps");
  declaration.value = clauses.counts_steps ? braced_expression() : postfix();
  if (accept("*")) clauses.weight = postfix();
  expect("<=");
  clauses.most = expression();
  expect("per");
  clauses.window = expression();
}

void Parser::property(Declaration& declaration) {
  PropertyClauses& clauses = declaration.clauses;
  declaration.step.parameters = binders_between("(", ")");
  if (accept("when")) declaration.step.guard = header_expression();
  expect("{");
  in_liveness_ = declaration.kind == Declared::Liveness;
  if (declaration.kind == Declared::Rate) {
    rate(declaration);
  } else {
    declaration.value = expression();
  }
  in_liveness_ = false;
  while (more_lines()) {
    if (!clauses.trigger && accept("trigger")) {
      clauses.trigger = expression();
      if (accept("else")) clauses.advice = string();
    } else if (!clauses.assuming && declaration.kind == Declared::Liveness && accept("assuming")) {
      clauses.assuming = expression();
    } else if (!clauses.blame && accept("blame")) {
      clauses.blame = expression();
    } else if (clauses.outcome.empty() && accept("say")) {
      clauses.outcome = sentence();
    } else {
      expected("'}' after the property's one condition", {"trigger", "assuming", "blame", "say", "implies", "leadsto"});
    }
  }
}

}  // namespace kr::syntax
