// Which code may do more than give a value: change the state, say something, or cut the step. It errs toward yes.
#pragma once

#include <unordered_map>

#include "language/compile/symbols.hpp"

namespace kr::evaluate {

using compile::Declared;
using compile::Symbol;

class Effects {
 public:
  explicit Effects(const compile::Symbols& symbols) : symbols_(symbols) {}

  bool of(const syntax::Expr& expr, const Symbol& owner);
  bool of(const Symbol& function);

 private:
  bool of(const syntax::Block& block, const Symbol& owner, std::vector<std::string_view> locals);
  [[nodiscard]] const Symbol* callee(const syntax::Expr& expr, const Symbol& owner) const;

  const compile::Symbols& symbols_;
  std::unordered_map<const void*, bool> known_;
};

}  // namespace kr::evaluate
