// Random expressions that type-check. Most cannot fault; a careless scope lets some of them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "plain/dice.hpp"
#include "plain/model.hpp"

namespace plain {

struct Scope {
  std::vector<Symbol> readable{};
  std::vector<Symbol> writable{};
  std::vector<Expr> bound{};    // Scalars that cannot change here: arguments, indices and the like.
  std::vector<Expr> present{};  // Optionals that were just seen not to be `none`.
  std::vector<Function> functions{};
  const Actor* actor = nullptr;
  bool careless = false;
  bool can_stop = false;
  bool can_limit = false;
};

// A range that is there to make the state wide. Only a few of its values are used, and never in arithmetic.
bool is_wide(const Type& type);
bool is_counter(const Type& type);

class RandomExpressions {
 public:
  using Filter = std::function<bool(const Type&)>;

  RandomExpressions(Model& model, Dice& dice);

  std::string fresh_name(const std::string& stem) { return stem + std::to_string(++names_); }
  // Declares a local, and makes it available in the scope.
  Symbol bind(Scope& scope, const Type& type);
  // A small scalar type to index, loop or quantify over.
  Type domain();
  std::vector<Type> types_of(Kind kind);

  Number constant(const Type& scalar);
  std::optional<Expr> source(const Scope& scope, const Filter& wanted, int depth = 1);
  std::optional<Expr> target(const Scope& scope, const Filter& wanted);
  // Something that can be stored in that type.
  std::optional<Expr> value(const Scope& scope, const Type& type, int depth);
  std::optional<Expr> invocation(const Scope& scope, const Filter& wanted_result, int depth);
  Expr number(const Scope& scope, int depth);
  Expr condition(const Scope& scope, int depth);
  Expr comparison(const Scope& scope, const Expr& subject, int depth);
  Expr fitted(const Scope& scope, const Expr& number, const Type& type);

 private:
  std::optional<Expr> place(const Scope& scope, bool to_write, const Filter& wanted, int depth);
  std::optional<Expr> root(const Scope& scope, const Symbol& symbol, bool to_write, int depth);
  std::optional<Expr> index(const Scope& scope, const Type& type, int depth);
  std::optional<Expr> member(const Scope& scope, const Type& type);
  Expr optional_value(const Scope& scope, const Type& type, int depth);
  Expr record_value(const Scope& scope, const Type& type);
  Expr arithmetic(const Scope& scope, int depth);
  Expr quantified(const Scope& scope, Op op, int depth);
  std::optional<Expr> guarded_use(const Scope& scope, int depth);

  Model& model_;
  Dice& dice_;
  int names_ = 0;
};

}  // namespace plain
