// What can be told from the syntax alone, for the compiler, the evaluator and the encoding at any size.
#pragma once

#include <optional>

#include "language/compile/symbols.hpp"

namespace kr::compile {

struct Accumulation {
  Op op;
  const syntax::Expr* operand;
};

// Recognises `x += e`, `x = x + e`, `x = max(x, e)`, `x = x || e` and their like.
std::optional<Accumulation> accumulation(const syntax::Statement& statement, bool value_is_builtin);

// Of a template's `typeof(e)`, which is the narrowest type that has all values of e.
const syntax::Expr* sample_of(const syntax::Type& type);

bool is_builtin(const syntax::Expr& callee, const Symbols& symbols, const Symbol& user);
inline bool declares_local(const syntax::Statement& statement) {
  return statement.kind == syntax::Statement::Kind::Let || statement.kind == syntax::Statement::Kind::Var;
}
[[noreturn]] void refuse_missing_input(const Symbol& input);

// Fills in an instance's actor, id and subject from the words for its indices and arguments, of which the first
// `of_actor` are the actor's indices, and the first `of_owner` are indices.
struct StepName {
  std::string actor;
  std::string owner;
  std::string suffix;
};
void identify(core::Action& action, const StepName& name, const std::vector<std::string>& words, size_t of_actor,
              size_t of_owner);

// From 1. Refuses a name that is none of the process's steps.
Int stage_named(const syntax::Declaration& process, const syntax::Name& name);

// No declaration can have a hyphen in its name, so this is never also the name of one of the controller's own steps.
constexpr const char* kRestartStep = "controller-restart";

// What the steps that no declaration spells out have to say.
constexpr const char* kRestarts = "restarts, and forgets what it was doing";
constexpr const char* kListsFromBehind = "it lists from an API server that is behind";
std::string standby_catches_up(const Symbol& watch);
std::string full_history(const Symbol& watch);

// In a restart.
bool is_lost(const Symbol* member);
bool has_something_to_lose(const Symbol* symbol);

}  // namespace kr::compile
