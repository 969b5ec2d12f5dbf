// What an expression comes to while a model is unrolled: a type, and a core expression for each of its cells.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "language/compile/types.hpp"

namespace kr::compile {

using Cells = std::vector<Expr>;

struct Value {
  const Type* type = nullptr;
  Cells cells;

  [[nodiscard]] Expr scalar() const { return cells[0]; }
  [[nodiscard]] Value part(const Type* of, Int offset) const {
    return {of, {cells.begin() + offset, cells.begin() + offset + of->cells}};
  }
};

// The cells of the state, of a constant, or of one local.
struct Storage {
  Cells cells;
  size_t born = 0;  // Tells what a loop's round declared from what the rounds share.
  Expr declared_under = kTrue;
  bool constant = false;
};

// A variable, or part of one. With an index that is not constant, it is one of several, and exactly one applies.
struct Place {
  struct Choice {
    Expr when;
    int offset;
  };
  const Type* type = nullptr;
  std::shared_ptr<Storage> storage;
  std::vector<Choice> choices{{kTrue, 0}};
  const char* fixed = nullptr;  // If it cannot be assigned: what it is.

  [[nodiscard]] Place part(const Type* of, int offset) const {
    Place inner = *this;
    inner.type = of;
    for (Choice& choice : inner.choices) choice.offset += offset;
    return inner;
  }
};

}  // namespace kr::compile
