// The syntax tree of a .kr file. docs/language.md has the grammar by example.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace kr::syntax {

constexpr int kDeepestNesting = 200;

// A part of the tree, which is copied along with what holds it.
template <class Part>
class Box : public std::unique_ptr<Part> {
 public:
  using std::unique_ptr<Part>::unique_ptr;
  Box(std::unique_ptr<Part> part) : std::unique_ptr<Part>(std::move(part)) {}  // NOLINT(*-explicit-*)
  Box(const Box& other) : std::unique_ptr<Part>(other ? std::make_unique<Part>(*other) : nullptr) {}
  Box(Box&&) noexcept = default;
  Box& operator=(Box other) noexcept {
    this->swap(other);
    return *this;
  }
  ~Box() = default;
};

struct Expr;
struct Type;
using ExprPtr = Box<Expr>;
using TypePtr = Box<Type>;

struct Name {
  std::string text;
  Span span;
};

struct Binder {
  Name name;
  TypePtr type;
};
using Binders = std::vector<Binder>;

struct Type {
  enum class Kind { Named, Range, Optional, Array, Set, Queue };
  Kind kind{};
  Span span;
  ExprPtr first;    // Named: the name. Range: the lower end. Queue: the capacity.
  ExprPtr last;     // Range: the upper end.
  TypePtr index;    // Array, Set.
  TypePtr element;  // Optional, Array, Queue.
};

struct Expr {
  enum class Kind {
    Integer,
    Duration,
    Release,
    Boolean,
    String,
    None,
    Name,
    Member,         // operands[0].text
    Index,          // operands[0][operands[1]]
    Call,           // operands[0](operands[1], ...)
    Unary,          // text operands[0]
    Chain,          // operands[0] names[0] operands[1] ..., at one precedence: a long sum is flat, not deep
    If,             // condition, then, else
    Quantifier,     // text binders { operands[0] }
    Comprehension,  // [binders[0]] { operands[0] }
    Struct,         // operands[0]{names[0]: operands[1], ...}
    Array,
    Set,
    // text is the operator, and names[0] the awaited condition as it is written. For leadsto, the operands are both
    // sides and perhaps a deadline.
    Temporal,
  };
  Kind kind{};
  Span span;
  std::int64_t number = 0;
  std::string text;
  std::vector<ExprPtr> operands;
  std::vector<Name> names;
  Binders binders;
};

// A piece of a sentence: literal text, then perhaps a value.
struct Phrase {
  std::string text;
  ExprPtr value;
};
using Sentence = std::vector<Phrase>;

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind { Let, Var, Assign, If, For, Call, Return, Say, Limit, Stop, Goto, StartOver };
  Kind kind{};
  Span span;
  Name name;  // Let, Var: the variable. Assign: the operator. Goto: the step.
  TypePtr type;
  ExprPtr target;
  ExprPtr value;  // Also the condition of an If.
  Binders binders;
  Block body;
  Block otherwise;
  Sentence sentence;
};

// An action, or the start or one step of a process.
struct Step {
  Name name;
  bool strong = false;
  bool idle = false;  // It waits until no step is fair or has a deadline, those like itself aside.
  Binders parameters;
  ExprPtr guard;
  ExprPtr after;
  ExprPtr within;
  Block body;
};

// What follows the condition in a property's braces.
struct PropertyClauses {
  ExprPtr trigger;
  std::string advice;
  ExprPtr blame;
  Sentence outcome;
  ExprPtr assuming;
  ExprPtr most;  // Of a rate, with what follows.
  ExprPtr window;
  ExprPtr weight;
  bool counts_steps = false;  // Its value is a condition on steps, and not an action's name.
};

struct Declaration {
  enum class Kind {
    Import,
    Param,
    Const,
    Input,
    Alias,
    Enum,
    Struct,
    Symmetric,
    Var,
    Func,
    Init,
    Assume,
    Restarts,
    Controller,
    Environment,
    Extend,
    Action,
    Process,
    Watch,
    Invariant,
    Reachable,
    Liveness,
    Rate,
  };
  Kind kind{};
  Name name;
  std::string comment;  // The comment lines right above it.
  bool replaces = false;
  Name replaces_in;  // The actor, unless what it replaces stands outside any.
  bool optional = false;
  bool durable = false;
  bool scope = false;
  bool is_made = false;  // For the library to use, from an operator's declarations. A variable is then not shown.
  TypePtr type;
  ExprPtr value;                          // An initialiser, a size, a watch's source or a property's condition.
  ExprPtr named;                          // Of a symmetric type.
  ExprPtr history;                        // Of a watch.
  Binders indices;                        // Of an actor or process; also a struct's fields and an enum's values.
  Step step;                              // Parameters, guard, bounds and body, for each kind that has some of them.
  std::vector<std::vector<Step>> stages;  // A process's steps, each with its alternatives.
  std::vector<Declaration> members;
  Sentence sentence;
  PropertyClauses clauses;
};

// A declaration of an operator's model. language/operators turns it into those above.
struct OperatorDeclaration {
  enum class Kind { Resource, User, Reconciler, Goal };
  Kind kind{};
  Name name;     // Of a reconciler, a goal's variable, or the user's object.
  Name of;       // The kind of object.
  Binders spec;  // Also the fields that the user chooses.
  Binders status;
  std::vector<ExprPtr> rules;  // Also a goal's condition.
  std::vector<Name> verbs;
  ExprPtr times;
  bool waits_for_rest = false;
  std::vector<Name> owns;
  std::vector<Name> watches;
  ExprPtr options;  // As a struct.
  std::vector<Declaration> memory;
  Block body;
};

// What only operators' models have is written as a call of one of these, which no function can be named.
constexpr const char* kObjectForm = "an object";        // The kind, and then the name's pieces of text and values.
constexpr const char* kNamedForm = "a named argument";  // The name, and the value.
constexpr const char* kTryForm = "?";
constexpr const char* kAmongForm = "in";  // In place of a variable's type.

struct File {
  std::shared_ptr<const SourceFile> source;
  bool in_library = false;
  std::vector<Declaration> declarations;
  std::vector<OperatorDeclaration> operators{};
};

// Each file comes after those that it imports.
struct Program {
  std::vector<File> files;
  std::set<std::string> identities{};  // Of the files, wherever they were imported from.
  const Program* base = nullptr;       // If set, its files come before these.
};

}  // namespace kr::syntax
