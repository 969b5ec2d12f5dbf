// From syntax to terms and statements, for a program that is well typed. It follows compile/elaborator.hpp rule for
// rule, but a binder becomes a variable, and nothing is looked at before it is needed. The methods are spread over the
// files named below.
#pragma once

#include "language/evaluate/effects.hpp"
#include "language/evaluate/tables.hpp"

namespace kr::evaluate {

using Binding = std::vector<Value>;

Nodes terms_of(const Binding& binding);

class Lowering {
 public:
  struct Local {
    std::string_view name;
    Value value;
  };
  // One activation: of a function, of a step, or of a declaration's own expressions.
  struct Frame {
    const Symbol* owner = nullptr;
    Binding instance{};
    std::vector<Local> locals{};
    std::optional<Value> result{};    // Where a function that is run as statements leaves it.
    std::optional<Value> position{};  // In a process.
  };
  struct Mode {
    bool dead = false;     // It cannot be reached, so only its type is wanted.
    bool earlier = false;  // Within `old`.
    bool in_step = false;  // The state can change.
    bool pinning = false;  // The expression in hand has effects, so each operand is evaluated in its turn.
    Block* block = nullptr;
  };
  // A fresh frame, for as long as it lives.
  class Activation {
   public:
    Activation(Lowering& lowering, const Symbol& owner, const Binding& instance, Mode mode);
    Activation(Lowering& lowering, const Symbol& owner) : Activation(lowering, owner, {}, {}) {}

   private:
    Scoped<Mode> mode_;
    Scoped<Frame> frame_;
  };
  struct ProcessVariable {
    std::string_view name;
    const Type* type;  // As the process sees it. A bare symmetric value is stored as an optional.
    Storage storage;
  };
  // What a declaration has come to.
  struct Entity {
    Value constant;
    Storage storage;  // Of a variable or a cache, or where a process is.
    bool started = false;
    std::optional<std::deque<ProcessVariable>> variables;
  };

  Lowering(const syntax::Program& program, Settings settings, const Inputs& inputs, Budget& budget);

  core::Model names;  // It has only the types, strings, origins and members.
  compile::Types types;
  compile::Symbols symbols;
  Machine machine;
  Terms& terms = machine.terms;
  Values values{machine, types};
  Frame frame;
  Mode mode;
  std::map<std::string, int> sizes;  // Of symmetric types, whatever they declare.
  bool used_unused = false;
  std::vector<Symbol*> watches;  // Each after those that its source reads.

  // lower_declarations.cpp
  Entity& resolve(Symbol& symbol);
  const Type* type(const syntax::Type& type);
  std::vector<const Type*> types_of(const syntax::Binders& binders);
  std::vector<const Type*> indices_of(Symbol& symbol);  // Its actor's, and then its own.
  Binding variables(const std::vector<const Type*>& of);
  Int constant(const syntax::Expr& expr, Kind kind);
  // A variable's initial value, or a watch's source.
  Value declared_value(Symbol& symbol, const Binding& instance);
  // Gives a variable or a cache its initial value, unless it has it.
  void start(Symbol& symbol);
  // Outside any step, for every instance.
  void initialise(const Storage& storage, Symbol& symbol);
  const std::deque<ProcessVariable>& variables_of(Symbol& process);
  [[nodiscard]] bool has_init_blocks() const;
  [[nodiscard]] bool is_set(const Symbol& parameter) const { return settings_.contains(parameter.name()); }
  void name_members();

  // lower_names.cpp
  struct Meaning {
    std::optional<Value> value{};
    const Type* type = nullptr;
    Symbol* symbol = nullptr;  // An actor, function, action or process,
    Binding indices{};         // with the indices given so far.
  };
  Meaning meaning(const syntax::Expr& expr, const Type* hint = nullptr);
  Meaning of_symbol(Symbol& symbol, const Binding& instance);
  Value read(const Storage& storage, const Binding& indices);
  void bind(const syntax::Binders& binders, std::span<const Value> given);

  // lower_expressions.cpp
  Value evaluate(const syntax::Expr& expr, const Type* hint = nullptr);
  Value evaluate_as(const syntax::Expr& expr, const Type* type);
  Node condition(const syntax::Expr& expr) { return evaluate_as(expr, types.basic(Kind::Bool)).term; }
  Sentence sentence(const syntax::Sentence& sentence);

  // lower_calls.cpp
  std::vector<const Type*> parameters_of(const Symbol& function);
  std::optional<Value> apply(Symbol& function, const Binding& instance, const Binding& arguments);

  // lower_statements.cpp
  void run(const syntax::Block& block);  // Its locals stay in scope.
  void execute(const syntax::Statement& statement);
  void emit(Statement statement) const { mode.block->push_back(std::move(statement)); }
  Block collect(const std::function<void()>& lower);
  void emit_if(Node condition, const std::function<void()>& lower);
  void emit_scope(const std::function<void()>& lower);
  void assign(const Value& target, const Value& value, const Span& span);
  Value scratch(const Type* type);

 private:
  struct Template {
    Nodes parameters;
    Value value;
  };

  // lower_declarations.cpp
  void resolve_type(Symbol& symbol);
  void resolve_constant(Symbol& symbol, Entity& entity);
  void resolve_state(Symbol& symbol, Entity& entity);
  const Type* storable(const Value& value);
  // Lowers it once for each symbol, over variables, and puts the arguments in their place.
  Value instantiate(const Symbol& symbol, const Binding& arguments, const std::function<Value(const Binding&)>& lower);

  // lower_names.cpp
  Meaning name(const syntax::Expr& expr, const Type* hint);
  Meaning member(const syntax::Expr& expr);
  Meaning index(const syntax::Expr& expr);
  Value locate(const syntax::Expr& expr, const Type* hint = nullptr);
  [[nodiscard]] const Local* find_local(const std::string& name) const;
  [[nodiscard]] bool needs_context(const syntax::Expr& expr) const;

  // lower_expressions.cpp
  Value evaluate_kind(const syntax::Expr& expr, const Type* hint);
  Value only_if(Node condition, const std::function<Value()>& lower);
  Value chain(const syntax::Expr& expr);
  Node logic(const syntax::Expr& expr);
  Node comparison(const syntax::Expr& expr);
  Node membership(const syntax::Expr& expr);
  Value conditional(const syntax::Expr& expr, const Type* hint);
  Value quantifier(const syntax::Expr& expr);
  Value quantifier_in_turn(const syntax::Expr& expr);
  void each_in_turn(const syntax::Binders& binders, const std::function<void()>& visit);

  // lower_literals.cpp
  Value array_of(std::vector<Value> elements, const Type* index, const Span& span);
  Value comprehension(const syntax::Expr& expr, const Type* hint);
  Value array_literal(const syntax::Expr& expr, const Type* hint);
  Value set_literal(const syntax::Expr& expr, const Type* hint);
  Value struct_literal(const syntax::Expr& expr);

  // lower_calls.cpp
  std::optional<Value> call(const syntax::Expr& expr);
  Value builtin(const syntax::Expr& expr);
  Node running(const syntax::Expr& argument);
  Node is_held(const Value& enumerator);
  std::optional<Value> method(const syntax::Expr& expr, const Value& receiver);
  Value pure_call(const Symbol& function, const Binding& instance, const Binding& arguments, const Type* result);
  struct Returned {
    Node when;
    Value value;
  };
  Returned returned_by(const syntax::Block& block, const Type* result);

  // lower_statements.cpp
  // The value as it is at this point of the block, whatever is written later.
  Value hold(const Value& value);
  void run_scoped(const syntax::Block& block);
  void local(const syntax::Statement& statement);
  void loop(const syntax::Statement& statement, size_t binder, const std::vector<const Type*>& of);
  void leave(const syntax::Statement& statement);
  void start_over();

  Settings settings_;
  const Inputs& inputs_;
  Tables tables_;
  Effects effects_{symbols};
  std::unordered_map<const Symbol*, Entity> entities_;
  std::map<std::pair<const Symbol*, bool>, Template> templates_;
  std::unordered_map<const Symbol*, std::vector<const Type*>> parameters_;
  std::deque<Storage> scratch_;
  std::vector<Symbol*> unnamed_;
};

}  // namespace kr::evaluate
