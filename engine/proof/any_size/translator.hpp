// Runs syntax on the machine for any size. The program has compiled already, so nothing here checks a type. The methods
// are spread over the files named below.
#pragma once

#include "language/compile/elaborator.hpp"
#include "proof/any_size/machine.hpp"

namespace kr::any_size {

using compile::Declared;
using compile::Symbol;
using Form = syntax::Expr::Kind;

// One leaf of the state, as a function of its symmetric indices.
struct Cell {
  Leaf leaf;  // Its path starts with the variable's name.
  Terms holes;
  Term term;
  Term live;  // False while it belongs to a process that is not running.
  bool clock = false;
};

class Translator {
 public:
  struct Local {
    std::string name;
    Place place;
  };
  struct Frame {
    const Symbol* owner = nullptr;
    Values instance{};
    std::vector<Local> locals{};
    const Type* result_type = nullptr;
    std::optional<Value> result{};
    std::optional<Place> position{};
    bool starting = false;  // In the start of a process.
    bool jumped = false;
  };
  struct Variable {
    std::string name;
    const Type* type;  // As its process sees it. A bare symmetric value is stored as an optional.
    Place all;
  };

  Translator(Logic& logic, const syntax::Program& program, Settings settings);

 private:
  Settings settings_;
  Inputs no_inputs_;
  Variation no_variation_;
  core::Model own_size_;
  compile::Machine ground_;

 public:
  compile::Symbols symbols;
  compile::Elaborator elaborator;  // At the model's own sizes, for what does not depend on them.
  Machine machine;
  Frame frame;
  std::vector<Cell> cells;
  std::map<const Symbol*, Place> places;                     // Of variables, caches, and where processes are.
  std::map<const Symbol*, std::vector<Variable>> variables;  // Of processes.
  bool used_old = false;

  // declarations.cpp
  [[nodiscard]] Scoped<Frame> enter(const Symbol& owner, const Values& instance = {});
  Place allocate(const std::string& name, const Types& indices, const Type* element);
  const Type* type(const syntax::Type& type);
  Types types(const syntax::Binders& binders);
  Types indices_of(const Symbol& symbol);  // Its actor's, and then its own.
  Int fixed_number(const syntax::Expr& expr);

  // names.cpp
  void bind(const syntax::Binders& binders, const Values& values);

  // expressions.cpp
  Value evaluate(const syntax::Expr& expr, const Type* hint = nullptr);
  Value evaluate_as(const syntax::Expr& expr, const Type* type) { return machine.convert(evaluate(expr, type), type); }
  Term condition(const syntax::Expr& expr) { return evaluate_as(expr, machine.types.basic(Kind::Bool)).scalar(); }
  void quantify(const syntax::Binders& binders, const std::function<void(const Terms&, const Term&)>& visit);

  // statements.cpp
  void run(const syntax::Block& block);  // Its locals stay in scope.
  void go_to(Int stage, const Span& span);

 private:
  struct Meaning {
    std::optional<Place> place{};
    const Type* type = nullptr;
    Symbol* symbol = nullptr;
    Values indices{};
  };

  // declarations.cpp
  void find_sizes();
  const Type* named_type(Symbol& symbol);
  Value constant(const Symbol& symbol, const Span& use);

  // names.cpp
  Meaning meaning(const syntax::Expr& expr, const Type* hint = nullptr);
  Place locate(const syntax::Expr& expr, const Type* hint = nullptr) { return meaning(expr, hint).place.value(); }
  Meaning name(const syntax::Expr& expr, const Type* hint);
  Meaning member(const syntax::Expr& expr);
  Meaning of_symbol(Symbol& symbol, const Values& instance, const Span& span);
  [[nodiscard]] const Local* find_local(const std::string& name) const;
  bool needs_context(const syntax::Expr& expr);

  // expressions.cpp
  Value chain(const syntax::Expr& expr);
  Term connective(const syntax::Expr& expr);
  Term comparison(const syntax::Expr& expr);
  Term membership(const syntax::Expr& expr);
  Value conditional(const syntax::Expr& expr, const Type* hint);
  Value quantifier(const syntax::Expr& expr);
  Value collection(const syntax::Expr& expr, const Type* hint);
  Value record(const syntax::Expr& expr);

  // calls.cpp
  std::optional<Value> call(const syntax::Expr& expr);
  bool is_builtin(const syntax::Expr& callee);
  Value builtin(const syntax::Expr& expr);
  std::optional<Value> method(const syntax::Expr& expr, const Place& receiver);
  Term unused(const Value& member, const Span& span);

  // statements.cpp
  void execute(const syntax::Statement& statement);
  void run_scoped(const syntax::Block& block);
  void local(const syntax::Statement& statement);
  void assign(const syntax::Statement& statement);
  void branch(const syntax::Statement& statement);
  void leave(const syntax::Statement& statement);

  Logic& logic_;
  std::map<const Symbol*, std::pair<Value, Term>> constants_;  // Each with when it fails.
  std::map<const Symbol*, const Type*> sizes_;                 // The parameters that are a type's size.
  std::map<const Symbol*, const Type*> behind_sizes_;          // Whatever else a size is computed from.
};

// The parameter that is a symmetric type's size, if it is written so.
const Symbol* size_parameter(const compile::Symbols& symbols, const Symbol& symmetric);

}  // namespace kr::any_size
