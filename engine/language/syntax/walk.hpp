// Every expression, type and block of a piece of syntax, for passes that rewrite it.
#pragma once

#include <functional>

#include "language/syntax/ast.hpp"

namespace kr::syntax {

// Each hook is called after the parts within, and may replace what it is given. Any may be empty.
struct Walk {
  std::function<void(ExprPtr&)> on_expression{};
  std::function<void(TypePtr&)> on_type{};
  std::function<void(Block&)> on_block{};

  void through(ExprPtr& expr) const;
  void through(TypePtr& type) const;
  void through(Binders& binders) const;
  void through(Sentence& sentence) const;
  void through(Block& block) const;
  void through(Step& step) const;
  void through(Declaration& declaration) const;
  void through(OperatorDeclaration& declaration) const;

 private:
  void all(auto&... parts) const { (through(parts), ...); }
};

}  // namespace kr::syntax
