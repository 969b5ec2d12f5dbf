// What expressions and statements mean, by walking the tree.
#pragma once

#include <exception>

#include "plain/model.hpp"

namespace plain {

// A value out of range, a use of `none` or a division by zero.
struct Fault : std::exception {};
// A `limit` statement.
struct Cut : std::exception {};

enum class Flow { Next, Return, Stop };

class Evaluator {
 public:
  explicit Evaluator(const Model& model) : locals_(model.local_cells) {}

  // `before` is what old() reads.
  void enter(const Cells& state, const Cells* before = nullptr);
  [[nodiscard]] const Cells& state() const { return state_; }
  Number* cells_of(const Symbol& local) { return &locals_.at(local->offset); }
  void bind(const std::vector<Symbol>& symbols, const Cells& values);

  bool test(const Expr& condition) { return number(condition) != 0; }
  Number number(const Expr& expr);
  Cells value(const Expr& expr);
  void store(const Expr& target, const Cells& value);
  Flow run(const Block& block);

 private:
  Number scalar(const Expr& expr);
  Number* locate(const Expr& place);
  std::size_t position(const Type& index_type, const Expr& index);
  Number arithmetic(const Expr& expr);
  Number quantified(const Expr& expr, std::size_t variable);
  Number invoke(const Expr& expr);
  Number in_old_state(const Expr& expr);
  Flow run(const Statement& statement);

  Cells state_;
  const Cells* before_ = nullptr;
  Cells locals_;
  Number returned_ = 0;
};

}  // namespace plain
