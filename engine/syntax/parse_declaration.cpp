// Declarations, at the top of a file and inside an actor.
#include <fmt/core.h>

#include <array>

#include "syntax/parser.hpp"

namespace kr::syntax {
namespace {

using Kind = Declaration::Kind;

enum class Place { Top, Actor, Either };

struct Keyword {
  std::string_view text;
  Kind kind;
  Place place;
};

constexpr std::array<Keyword, 22> kKeywords{{
    {"import", Kind::Import, Place::Top},
    {"param", Kind::Param, Place::Top},
    {"const", Kind::Const, Place::Either},
    {"input", Kind::Input, Place::Top},
    {"type", Kind::Alias, Place::Either},
    {"enum", Kind::Enum, Place::Either},
    {"struct", Kind::Struct, Place::Either},
    {"symmetric", Kind::Symmetric, Place::Top},
    {"var", Kind::Var, Place::Either},
    {"func", Kind::Func, Place::Either},
    {"init", Kind::Init, Place::Top},
    {"assume", Kind::Assume, Place::Top},
    {"controller", Kind::Controller, Place::Top},
    {"environment", Kind::Environment, Place::Top},
    {"extend", Kind::Extend, Place::Top},
    {"action", Kind::Action, Place::Actor},
    {"process", Kind::Process, Place::Actor},
    {"watch", Kind::Watch, Place::Actor},
    {"invariant", Kind::Invariant, Place::Top},
    {"reachable", Kind::Reachable, Place::Top},
    {"liveness", Kind::Liveness, Place::Top},
    {"rate", Kind::Rate, Place::Top},
}};

}  // namespace

std::vector<Declaration> Parser::whole_file() {
  std::vector<Declaration> declarations;
  while (!at(Token::Kind::End)) {
    if (!accept(";")) declarations.push_back(declaration(false));
  }
  if (declarations.empty()) refuse("empty-model", "the file is empty: it declares nothing", {file_});
  return declarations;
}

Kind Parser::declaration_kind(bool in_actor) {
  std::vector<std::string> words{"replace", "strong", "optional"};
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
  if (peek().starts_line) result.comment = comment_above(peek(), text_);
  const Span start = span_of(peek());
  const bool replaces = !in_actor && accept("replace");
  result.optional = accept("optional");
  result.step.strong = accept("strong");
  result.kind = declaration_kind(in_actor || replaces);
  if ((replaces || result.step.strong) && result.kind != Kind::Action && result.kind != Kind::Process) {
    refuse("syntax", fmt::format("only an action or a process can be {}", replaces ? "replaced" : "strong"), start);
  }
  if (result.optional && result.kind < Kind::Invariant) refuse("syntax", "only a property can be optional", start);
  if (replaces) {
    result.replaces_in = name();
    expect(".");
  }
  if (result.kind == Kind::Import) {
    result.name.span = span_of(peek());
    result.name.text = string();
  } else {
    result.name = result.kind == Kind::Init || result.kind == Kind::Assume ? Name{"", start} : name();
  }
  result.step.name = result.name;
  declaration_rest(result);
  end_line();
  return result;
}

void Parser::declaration_rest(Declaration& declaration) {
  switch (declaration.kind) {
    case Kind::Import: return;
    case Kind::Param:
    case Kind::Const:
    case Kind::Input:
    case Kind::Var: return variable(declaration);
    case Kind::Alias:
      expect("=");
      declaration.type = type();
      return;
    case Kind::Enum:
    case Kind::Struct: return fields(declaration);
    case Kind::Symmetric:
      expect("[");
      declaration.value = expression();
      expect("]");
      if (accept("named")) declaration.named = expression();
      return;
    case Kind::Func:
      if (!at("(")) expect("(");
      declaration.step.parameters = binders_between("(", ")");
      if (accept(":")) declaration.type = type();
      declaration.step.body = block();
      return;
    case Kind::Assume:
      declaration.sentence = sentence();
      if (accept("when")) declaration.step.guard = expression();
      return;
    case Kind::Controller:
    case Kind::Environment: declaration.indices = binders_between("[", "]"); [[fallthrough]];
    case Kind::Extend:
      expect("{");
      while (more_lines()) declaration.members.push_back(this->declaration(true));
      return;
    case Kind::Init:
    case Kind::Action:
      clauses(declaration.step);
      declaration.step.body = block();
      return;
    case Kind::Process:
      declaration.indices = binders_between("[", "]");
      clauses(declaration.step);
      return process_body(declaration);
    case Kind::Watch: return watch(declaration);
    default: return property(declaration);
  }
}

void Parser::variable(Declaration& declaration) {
  const bool needs_type = declaration.kind == Kind::Input || (declaration.kind == Kind::Var && !at("="));
  if (needs_type || at(":")) {
    expect(":");
    declaration.type = type();
  }
  if (declaration.kind == Kind::Input || (declaration.kind == Kind::Var && !at("="))) return;
  expect("=");
  declaration.value = expression();
}

void Parser::fields(Declaration& declaration) {
  expect("{");
  while (more_items("}", declaration.indices.empty())) {
    declaration.indices.push_back({name(), nullptr});
    if (declaration.kind == Kind::Enum) continue;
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

void Parser::property(Declaration& declaration) {
  PropertyClauses& clauses = declaration.clauses;
  declaration.step.parameters = binders_between("(", ")");
  if (accept("when")) declaration.step.guard = header_expression();
  expect("{");
  in_liveness_ = declaration.kind == Kind::Liveness;
  declaration.value = declaration.kind == Kind::Rate ? postfix() : expression();
  in_liveness_ = false;
  if (declaration.kind == Kind::Rate) {
    expect("<=");
    clauses.most = expression();
    expect("per");
    clauses.window = expression();
  }
  while (more_lines()) {
    if (!clauses.trigger && accept("trigger")) {
      clauses.trigger = expression();
      if (accept("else")) clauses.advice = string();
    } else if (!clauses.blame && accept("blame")) {
      clauses.blame = expression();
    } else if (clauses.outcome.empty() && accept("say")) {
      clauses.outcome = sentence();
    } else {
      expected("'}' after the property's one condition", {"trigger", "blame", "say", "implies", "leadsto"});
    }
  }
}

}  // namespace kr::syntax
