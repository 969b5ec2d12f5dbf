// Runs syntax on the machine, checking types as it goes. Code on a path that cannot be taken still runs once, so that
// it is checked whatever the parameters are. The methods are spread over the files named below.
#pragma once

#include <functional>
#include <unordered_set>

#include "base/data.hpp"
#include "language/compile/machine.hpp"
#include "language/compile/symbols.hpp"

namespace kr::compile {

using Binding = std::vector<Value>;

struct Local {
  syntax::Name name;
  Place place;
};

// One activation: of a function, of a step, or of a declaration's own expressions.
struct Frame {
  const Symbol* owner = nullptr;
  Binding instance{};  // Of the owner's actor.
  std::vector<Local> locals{};
  const Type* result_type = nullptr;
  std::optional<Value> result{};
  std::optional<Place> position{};  // In a process: which stage comes next, from 1, or 0 if it is not running.
  size_t outer_loops = 0;           // Symmetric loops that were open when it began.
};

// What a name, or a path that starts with one, stands for.
struct Meaning {
  std::optional<Place> place{};
  const Type* type = nullptr;
  Symbol* symbol = nullptr;  // An actor, function, action or process,
  Binding indices{};         // with the indices given so far.
};

class Elaborator {
 public:
  // A fresh frame and context, for as long as it lives.
  class Activation {
   public:
    Activation(Elaborator& elaborator, const Symbol& owner, const Binding& instance = {});

   private:
    Scoped<Machine::Context> context_;
    Scoped<Frame> frame_;
  };

  Elaborator(Machine& machine, const Symbols& symbols, const Settings& settings, const Inputs& inputs,
             const Variation& variation)
      : machine(machine),
        pool_(machine.pool),
        symbols_(symbols),
        settings_(settings),
        inputs_(inputs),
        variation_(variation) {}

  Machine& machine;
  Frame frame;
  bool state_complete = false;  // Every slot is allocated, so `unused` can be worked out.
  bool used_old = false;
  std::set<int> parameters_read;
  std::vector<Symbol*> watches;  // Each after those that its source reads.

  // declarations.cpp
  Symbol& resolve(Symbol& symbol);
  void name_members(const Symbol& symmetric);
  const Type* type(const syntax::Type& type);
  std::vector<const Type*> types(const syntax::Binders& binders);
  const Type* indexed_by(const std::vector<const Type*>& indices, const Type* element, const Span& span);
  const std::vector<const Type*>& actor_indices(const Symbol& member);
  // constants.cpp
  Value constant(const syntax::Expr& expr, const Type* type);
  // A constant, or something that depends only on unknowns.
  Value term(const syntax::Expr& expr, const Type* type);
  // Refuses the first error so far that is certain, as any error in a constant is.
  void refuse_errors();

  // names.cpp
  Meaning meaning(const syntax::Expr& expr, const Type* hint = nullptr);
  Place locate(const syntax::Expr& expr, const Type* hint = nullptr);
  Place at(Place array, const Binding& indices, const Span& span);
  void declare(const syntax::Name& name, Place place);
  void bind(const syntax::Binders& binders, const Binding& values);
  // Visits every choice of values, the last changing fastest. What a visit declares ends with it.
  void for_each(const std::vector<const Type*>& types, const Span& span,
                const std::function<void(const Binding&)>& visit);
  void for_each(const syntax::Binders& binders, const std::function<void(const Binding&)>& visit);

  // expressions.cpp
  Value evaluate(const syntax::Expr& expr, const Type* hint = nullptr);
  Value evaluate_as(const syntax::Expr& expr, const Type* type);
  Expr condition(const syntax::Expr& expr);
  core::Sentence sentence(const syntax::Sentence& sentence);

  // calls.cpp
  void check_function(Symbol& function);
  bool is_builtin(const syntax::Expr& callee);

  // statements.cpp
  void run(const syntax::Block& block);  // Its locals stay in scope.
  void go_to(Int stage, const Span& span);
  void limit(core::Sentence sentence, const Span& span);

 private:
  // Counts one level of depth for as long as it lives.
  [[nodiscard]] Scoped<int> descend(const Span& span);
  void spend(size_t work, const Span& span);
  // True if nothing can reach this piece of syntax and it has been checked before.
  bool can_skip(const void* syntax);
  [[nodiscard]] bool is_trusted(const Symbol& symbol) const { return variation_.trusts_library && symbol.in_library; }

  // constants.cpp
  void resolve_constant(Symbol& symbol);
  Value setting(const Symbol& parameter, const Setting& setting, const Type* type);
  Value unknown(const Symbol& parameter, int index, const Value& usual);

  // declarations.cpp
  void resolve_type(Symbol& symbol);
  void resolve_variable(Symbol& symbol);
  void resolve_watch(Symbol& symbol);
  const Type* range_type(const syntax::Type& type);

  // names.cpp
  Meaning name(const syntax::Expr& expr, const Type* hint);
  Meaning member(const syntax::Expr& expr);
  Place process_variable(const Meaning& process, const syntax::Expr& expr);
  Meaning index(const syntax::Expr& expr);
  Meaning of_symbol(Symbol& symbol, const Binding& instance, const Span& span);
  const Local* find_local(const std::string& name) const;
  std::vector<const Type*> visible_enums();
  bool needs_context(const syntax::Expr& expr);
  [[noreturn]] void refuse_unknown(const syntax::Expr& expr, const Type* hint);

  // expressions.cpp
  Value evaluate_kind(const syntax::Expr& expr, const Type* hint);
  Value unary(const syntax::Expr& expr);
  Value chain(const syntax::Expr& expr);
  Expr logic(const syntax::Expr& expr);
  Expr comparison(const syntax::Expr& expr);
  Expr membership(const syntax::Expr& expr);
  Value conditional(const syntax::Expr& expr, const Type* hint);
  Value quantifier(const syntax::Expr& expr);

  // literals.cpp
  Value array_of(const std::vector<Value>& elements, const Type* index, const Span& span);
  Value comprehension(const syntax::Expr& expr, const Type* hint);
  Value array_literal(const syntax::Expr& expr, const Type* hint);
  Value set_literal(const syntax::Expr& expr, const Type* hint);
  Value struct_literal(const syntax::Expr& expr);

  // calls.cpp
  std::optional<Value> call(const syntax::Expr& expr);
  std::optional<Value> invoke(Symbol& function, const Binding& instance, const Binding& arguments, const Span& span);
  std::optional<Value> recall(Symbol& function, const Binding& instance, const Binding& arguments, const Span& span);
  Value builtin(const syntax::Expr& expr);
  std::optional<Value> method(const syntax::Expr& expr, const Place& receiver);
  Expr running(const syntax::Expr& argument);
  Expr position_of(const Meaning& process, const Span& span);
  Expr unused(const Value& member, const Span& span);

  // statements.cpp
  void run_scoped(const syntax::Block& block);
  void execute(const syntax::Statement& statement);
  void branch(const syntax::Statement& statement);
  void loop(const syntax::Statement& statement);
  void leave(const syntax::Statement& statement);
  void start_over(const Span& span);

  // assignments.cpp
  void local(const syntax::Statement& statement);
  void assign(const syntax::Statement& statement);
  bool accumulate(const syntax::Statement& statement, const Place& target);

  core::Pool& pool_;
  const Symbols& symbols_;
  const Settings& settings_;
  const Inputs& inputs_;
  const Variation& variation_;
  std::unordered_set<const void*> checked_;
  std::set<const Symbol*> calling_;
  // What a call came to in the state before a step, by its function and the cells of its indices and arguments.
  struct Answer {
    std::optional<Value> result;
    std::vector<core::Remark> errors;
    std::set<int> parameters;
  };
  std::map<std::pair<const Symbol*, Cells>, Answer> answers_;
  size_t work_ = 0;
  int depth_ = 0;
};

}  // namespace kr::compile
