// What a model is lowered to: scalar terms, in which quantifiers are still loops, and statements made of them.
// A term has no effects, and has a value even where it fails, so it can be evaluated anywhere and in any order.
#pragma once

#include <memory>
#include <unordered_set>

#include "language/evaluate/store.hpp"

namespace kr::evaluate {

struct Term;
struct Routine;
struct Plan;
using Node = const Term*;
using Nodes = std::vector<Node>;

// A way for a term to fail.
struct Hazard {
  Span span;
  std::string message;
  const Type* shown = nullptr;  // If set, the value at fault comes before the message.
};

struct Fault {
  const Hazard* hazard = nullptr;
  Int value = 0;
};

enum class Op : std::uint8_t {
  Constant,
  Variable,
  Load,  // The operands are the indices.
  Not,
  And,
  Or,
  Equal,
  Less,
  Add,
  Sub,
  Mul,
  Div,
  Mod,
  Min,
  Max,
  Choose,
  Check,    // The first operand, which fails unless it is from the second to the third.
  Require,  // The first operand, which fails unless the second is true.
  // The operands of these three are the routine's arguments. A Call has one more: which cell of the result it is.
  Exists,
  Sum,
  Call,
};

struct Term {
  Op op{};
  bool reads_state = false;
  bool may_fail = false;
  bool costly = false;    // It has a loop that reads the state.
  mutable Int value = 0;  // Of a constant, or of a variable as it is bound now.
  Nodes operands{};
  Column* column = nullptr;
  Routine* routine = nullptr;
  const Hazard* hazard = nullptr;
  Range range{};
  Nodes free{};              // Its variables, oldest first.
  int scratch = kNoScratch;  // The oldest local variable that it reads.
  int id = 0;

  [[nodiscard]] bool is(Int constant) const { return op == Op::Constant && value == constant; }
  [[nodiscard]] bool mentions(Node variable) const { return std::ranges::find(free, variable) != free.end(); }
  // Its variables alone decide it.
  [[nodiscard]] bool is_static() const { return !reads_state && scratch == kNoScratch; }
};

// The values of some variables for which a condition is true.
struct Search {
  Nodes variables;
  Node condition = nullptr;
  std::vector<const Plan*> plans{};  // For each variable, once it has been run.
};

// One scalar of a value, for all values of the indices that lead to it.
struct Leaf {
  Nodes indices;
  Node term;
  Int offset;  // Among the cells of the whole, where each index is at its first value.
  std::vector<Int> strides;
};

// A value, ready to be written out as cells.
struct Layout {
  const Type* type = nullptr;
  std::vector<Leaf> leaves{};
};

struct Phrase {
  std::string text;
  Layout value{};
};
using Sentence = std::vector<Phrase>;

// Part of an assignment: for each choice that the search finds, a cell and what it gets.
struct Copy {
  Node target;
  Node value;
  mutable Search search;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind {
    Let,
    Assign,  // All of its copies are worked out before any is made.
    If,
    For,
    Scope,
    Leave,    // The innermost scope.
    Quietly,  // Nothing in the body fails.
    Say,
    Limit,
  };
  Kind kind{};
  Node term = nullptr;
  Node variable = nullptr;
  const Type* type = nullptr;  // Of a loop's variable.
  std::vector<Copy> copies{};
  Block body{};
  Block otherwise{};
  Sentence sentence{};
};

struct Memo : Reader {
  Int value = 0;
  Fault fault;
  std::vector<Int> cells;
};

// A quantifier, or a function that has loops or assignments. It is closed, so every use shares its results.
struct Routine {
  Nodes parameters;
  bool reads_state = false;
  bool may_fail = false;
  int scratch = kNoScratch;

  Search search{};
  Node summand = nullptr;
  Block body{};
  Layout result{};

  // By the number of its arguments, if they can be numbered and nothing but they and the state decide the result.
  std::optional<Sparse<Memo*>> memos{};
  // If not, a function still remembers its last call, whose cells are asked for one by one.
  Memo last{};
  std::vector<Int> last_arguments{};
  std::uint64_t last_scratch_writes = 0;
};

// How many choices of values these variables have, unless that is too many to number.
std::optional<Int> choices_of(const Nodes& variables);
Int calculate(Op op, Int a, Int b);

// Makes each distinct term once, simplifying as it goes.
class Terms {
 public:
  using Substitution = std::vector<std::pair<Node, Node>>;

  // `value_of` gives the value of a term that depends on nothing, unless it fails.
  explicit Terms(std::function<std::optional<Int>(Node)> value_of) : value_of_(std::move(value_of)) {}

  Node constant(Int value);
  Node truth(bool value) { return constant(value ? 1 : 0); }
  Node variable(Range range);  // A constant, if the range has one value.
  Node load(Column& column, Nodes indices);

  Node negate(Node a);
  Node all(const Nodes& operands) { return junction(Op::And, operands); }
  Node any(const Nodes& operands) { return junction(Op::Or, operands); }
  Node equal(Node a, Node b);
  Node differ(Node a, Node b) { return negate(equal(a, b)); }
  Node less(Node a, Node b);
  Node arithmetic(Op op, Node a, Node b);
  Node choose(Node condition, Node then, Node otherwise);

  const Hazard* hazard(Hazard hazard) { return &hazards_.emplace_back(std::move(hazard)); }
  Node check(Node a, Range allowed, const Hazard* hazard);
  Node require(Node a, Node condition, const Hazard* hazard);

  Node exists(Node variable, Node condition);
  Node sum(Node variable, Node summand);
  // The variables and local variables that are no older than `since` are the function's own.
  struct Age {
    int term;
    int scratch;
  };
  [[nodiscard]] int next_id() const { return static_cast<int>(terms_.size()); }
  Routine& function(Block body, Layout result, Age since);
  Node call(Routine& function, Node cell, Range range);

  Node substitute(Node term, const Substitution& substitution);

 private:
  struct Hash {
    size_t operator()(Node term) const;
  };
  struct Same {
    bool operator()(Node a, Node b) const;
  };

  Node make(Term term);
  Node junction(Op op, const Nodes& operands);
  Node quantify(Op op, Node variable, Node condition, Node summand, Range range);
  Node rebuild(Node term, Nodes operands);
  Node substitute(Node term, const Substitution& substitution, std::unordered_map<Node, Node>& done);

  std::function<std::optional<Int>(Node)> value_of_;
  std::deque<Term> terms_;
  std::unordered_set<Node, Hash, Same> known_;
  std::unordered_map<Node, Node> folded_;
  std::unordered_map<Int, Node> constants_;
  std::deque<Routine> routines_;
  std::deque<Hazard> hazards_;
};

}  // namespace kr::evaluate
