// How a value of the language lies in a row of integer cells.
#pragma once

#include <string>
#include <vector>

#include "core/expr.hpp"

namespace kr::core {

struct Type {
  enum class Kind {
    Bool,
    Int,
    Duration,
    Release,
    String,
    Origin,
    Enum,
    Symmetric,
    None,
    Optional,
    Struct,
    Array,
    Queue
  };
  struct Field {
    std::string name;
    const Type* type;
    int offset;
  };

  Kind kind{};
  std::string name;
  // A finite scalar is one cell within `range`. Its optional is one cell too, with `none` just below that range. Any
  // other optional is a flag and then the value, and a queue is its length and then its places. What is not in use
  // holds its first value, so that equal values have equal cells.
  bool finite_scalar = false;
  Range range{};
  Expr top = kFalse;  // If set, the upper end depends on unknowns, and `range` covers all that it can be.
  int cells = 1;
  int symmetric = -1;  // Which symmetric type it is, or is the optional of.
  std::vector<std::string> enumerators{};
  std::vector<Field> fields{};
  const Type* index = nullptr;
  const Type* element = nullptr;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] Int count() const { return static_cast<Int>(range.span()) + 1; }
};

}  // namespace kr::core
