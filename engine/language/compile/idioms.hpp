// What can be told from the syntax alone, for the compiler and for the encoding at any size.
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

// From 1. Refuses a name that is none of the process's steps.
Int stage_named(const syntax::Declaration& process, const syntax::Name& name);

// No declaration can have a hyphen in its name, so this is never also the name of one of the controller's own steps.
constexpr const char* kRestartStep = "controller-restart";

// In a restart.
bool is_lost(const Symbol* member);
bool has_something_to_lose(const Symbol* symbol);

}  // namespace kr::compile
