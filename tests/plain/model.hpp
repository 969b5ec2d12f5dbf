// The syntax tree of the plain checker. It shares nothing with the engine, so that the two cannot share a mistake.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace plain {

// Every scalar is one number: false is 0, enum values and members count from 0, and durations are whole seconds.
using Number = std::int64_t;
using Cells = std::vector<Number>;

constexpr Number kNone = std::numeric_limits<Number>::min();
constexpr Number kForever = std::numeric_limits<Number>::max();
constexpr Number kLongestWait = 5;

enum class Kind { Bool, Range, Duration, Enum, Symmetric, Optional, Array, Struct };

struct TypeData;
using Type = std::shared_ptr<const TypeData>;

struct TypeData {
  Kind kind{};
  std::string name{};  // Empty if the type is spelled out where it is used.
  Number low = 0;      // An optional has the bounds of what it holds.
  Number high = 0;
  std::vector<std::string> labels{};  // Enum values or field names.
  Type index{};
  Type element{};  // Of an array or an optional.
  std::vector<Type> fields{};
  std::size_t cells = 1;
};

Type boolean();
Type range(Number low, Number high, std::string name = {});
Type enumeration(std::string name, std::vector<std::string> labels);
Type symmetric(std::string name, Number members);
Type optional_of(const Type& element);
Type array_of(const Type& index, const Type& element);
Type structure(std::string name, std::vector<std::string> labels, std::vector<Type> fields);

bool same(const Type& left, const Type& right);
bool is_scalar(const Type& type);
Cells values_of(const Type& scalar);
Cells first_value(const Type& type);
// The scalar type of each cell of a value, in order.
std::vector<Type> leaves_of(const Type& type);

// With no recursion in the language, even a local can have its cells at a fixed offset.
struct SymbolData {
  std::string name;
  Type type;
  bool in_state = false;
  std::size_t offset = 0;
  std::string actor{};
  Type actor_index{};  // If set, each instance of the actor has its own copy.
  std::optional<Number> fill{};
};
using Symbol = std::shared_ptr<const SymbolData>;

Type stored_type(const Symbol& symbol);
// Every way to give each of these symbols a value, the last varying fastest.
std::vector<Cells> choices_for(const std::vector<Symbol>& symbols);

// clang-format off
enum class Op {
  Literal, Name, Index, Field, Record, Call, Old, If,
  Not, Implies, Or, And, Equal, Unequal, Less, AtMost, Greater, AtLeast, In,
  Negate, Add, Subtract, Multiply, Divide, Remainder, Min, Max,
  Forall, Exists, Count, Sum,
};
// clang-format on

struct FunctionData;
using Function = std::shared_ptr<const FunctionData>;

struct Expr {
  Op op{};
  Type type;                      // For arithmetic, a range that contains every result.
  std::vector<Expr> operands{};   // A name has one if it belongs to an indexed actor: the instance.
  Number number = 0;              // A literal's value or a field's position.
  std::vector<Symbol> symbols{};  // What is named, or what a quantifier binds.
  Function function{};
};

Expr literal(const Type& type, Number value);
Expr integer(Number value);
Expr truth(bool value);
Expr seconds(Number value);
Expr named(const Symbol& symbol);
Expr named(const Symbol& symbol, const Expr& instance);
Expr at(const Expr& array, const Expr& index);
Expr field(const Expr& record, std::size_t position);
Expr record(const Type& type, std::vector<Expr> leading_fields = {});
Expr call(const Function& function, std::vector<Expr> arguments);
Expr old(const Expr& operand);
Expr choose(const Expr& condition, const Expr& then, const Expr& otherwise);
Expr negation(const Expr& operand);
Expr minus(const Expr& operand);
Expr binary(const Expr& left, Op op, const Expr& right);
Expr is(const Expr& subject, Number value);
Expr is_not(const Expr& subject, Number value);
Expr is_in(const Expr& subject, const Cells& values);
Expr all_of(const std::vector<Expr>& conditions);
Expr quantify(Op op, std::vector<Symbol> bound, const Expr& body);

bool uses(const Expr& expr, Op op);
bool alike(const Expr& left, const Expr& right);

enum class Do { Let, Var, Assign, Increase, Decrease, If, For, Call, Return, Stop, Limit };

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Do what{};
  std::vector<Expr> operands{};
  Symbol symbol{};
  Block body{};
  Block otherwise{};
};

Statement assign(const Expr& target, const Expr& value);
Statement set(const Expr& target, Number value);
Statement when(const Expr& condition, Block body, Block otherwise = {});

struct FunctionData {
  std::string name;
  std::vector<Symbol> parameters;
  Type result;  // Null for a function that is called for its writes.
  Block body;
};

struct Action {
  std::string name;
  std::vector<Symbol> parameters{};
  std::optional<Expr> guard{};
  std::optional<Expr> after{};
  std::optional<Expr> within{};
  Block body{};
  bool strong = false;
};

struct Process {
  std::vector<Symbol> index;  // One at most.
  Action start;
  std::vector<Action> steps;
};

struct Watch {
  Symbol cache;
  Expr source;
  std::optional<Expr> within{};
};

struct Actor {
  std::string name;
  std::vector<Symbol> index{};  // One at most.
  bool environment = false;
  std::vector<Watch> watches{};
  std::vector<Action> actions{};
  std::vector<Process> processes{};
};

// A variable as its own actor sees it.
Expr own(const Actor& actor, const Symbol& variable);

enum class Claim { Invariant, Reachable, Eventually, LeadsTo, AlwaysEventually, EventuallyAlways, Deadline, Rate };

bool is_temporal(Claim claim);

struct Property {
  std::string name;
  Claim claim{};
  Expr condition;  // Of a `leadsto`, the right side. Of a rate that names no action, what a step must meet to count.

  // The rest is for temporal claims.
  std::vector<Symbol> parameters{};  // A rate hands them to the action that it names.
  std::vector<Symbol> quantified{};  // By a `forall` around the formula.
  std::optional<Expr> trigger{};     // The left side of a `leadsto`.
  std::optional<Expr> assumption{};
  std::string action{};  // What a rate counts, as "actor.action".
  Number allowed = 0;    // Seconds for a deadline, steps for a rate.
  Number window = 0;
};

struct Model {
  std::vector<Type> types;  // Those with names.
  std::vector<Symbol> variables;
  std::vector<Function> functions;
  std::vector<Actor> actors;
  std::vector<Property> properties;
  std::size_t variable_cells = 0;
  std::size_t local_cells = 0;
  Number longest_wait = kLongestWait;  // That any finite `after` or `within` can come to.
};

Type add_type(Model& model, const Type& type);
Symbol add_local(Model& model, std::string name, const Type& type);
Symbol add_variable(Model& model, std::string name, const Type& type, const Actor* owner = nullptr,
                    std::optional<Number> fill = {});
Symbol add_watch(Model& model, Actor& owner, std::string name, const Expr& source, std::optional<Expr> within = {});
Function add_function(Model& model, FunctionData function);

}  // namespace plain
