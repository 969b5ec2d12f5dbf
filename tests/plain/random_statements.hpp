// Random statements and functions.
#pragma once

#include <optional>

#include "plain/random_expressions.hpp"

namespace plain {

class RandomStatements {
 public:
  RandomStatements(Model& model, Dice& dice, RandomExpressions& expressions);

  // What the statements declare is added to the scope.
  Block block(Scope& scope, Number length, int depth);
  Statement declaration(Scope& scope);
  FunctionData function(Scope scope);
  FunctionData procedure(Scope scope);

 private:
  Block nested(Scope scope, int depth);
  std::optional<Statement> statement(Scope& scope, int depth);
  std::optional<Statement> assignment(const Scope& scope, const RandomExpressions::Filter& wanted);
  std::optional<Statement> adjustment(const Scope& scope);
  Statement branch(const Scope& scope, int depth);
  std::optional<Statement> loop(const Scope& scope, int depth);
  std::optional<Statement> own_element(const Scope& scope, const Symbol& round);
  std::optional<Statement> accumulation(const Scope& scope, const Symbol& round);
  Block counting(Scope& scope);
  Symbol variable(Scope& scope, const Type& type);

  Model& model_;
  Dice& dice_;
  RandomExpressions& expressions_;
};

}  // namespace plain
