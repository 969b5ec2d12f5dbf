// Symbolic execution of one step at any size. It follows language/compile/machine.hpp, but an array over a symmetric
// type is one element, whose cells have a hole for the index. Methods on values are in values.cpp, and loops in
// rounds.cpp.
#pragma once

#include <functional>
#include <memory>

#include "language/compile/machine.hpp"
#include "proof/any_size/logic.hpp"

namespace kr::any_size {

using compile::Scoped;
using Kind = Type::Kind;
using Types = std::vector<const Type*>;

struct Value {
  const Type* type = nullptr;
  Terms cells;

  [[nodiscard]] const Term& scalar() const { return cells[0]; }
};
using Values = std::vector<Value>;

struct Leaf {
  const Type* type;
  Types indices{};     // The symmetric ones, outermost first.
  std::string path{};  // As in the names of slots, with "[]" for each of the `indices`.
};

struct Storage {
  Terms cells;
  size_t born;
  Term declared_under;
};

struct Place {
  struct Choice {
    Term when;
    size_t offset;
  };
  const Type* type = nullptr;
  std::shared_ptr<Storage> storage;
  std::vector<Choice> choices;  // With a finite index that is not constant, exactly one applies.
  Terms keys{};                 // The symmetric indices so far,
  Types key_types{};            // and their types.

  [[nodiscard]] Place part(const Type* of, size_t offset) const;
};

// Refuses a construct that has no meaning at any size, or none that this encoding can give it.
[[noreturn]] void refuse_construct(const std::string& what, const Span& span, std::string hint = {});

class Machine {
 public:
  enum class Use { Read, Write, Add, Min, Max };
  struct Context {
    Term caller_path;
    Term path;
    Term cut;
    Term fails;
    bool reads_old = false;
  };

  Machine(Logic& logic, compile::Types& types);

  Logic& logic;
  compile::Types& types;
  Context context;
  std::shared_ptr<Storage> state;
  Terms start;  // The state when the step began.
  Terms old;
  size_t work = 0;  // Expressions evaluated since the step began.

  [[nodiscard]] Context fresh_context() const;
  void begin(const Terms& cells);
  [[nodiscard]] Term here() const { return both(context.caller_path, context.path); }
  [[nodiscard]] Scoped<Term> assuming(const Term& condition) { return {context.path, both(context.path, condition)}; }
  void fail_if(const Term& condition);
  void limit(const Span& span);

  const std::vector<Leaf>& leaves(const Type* type);
  size_t offset_of(const Type* record, size_t field);
  Place hold(Value value);
  Place element(const Place& array, const Value& index);
  Place at(Place array, const Values& indices);
  Place unwrap(const Place& place);
  Value read(const Place& place, bool noted = true);
  void write(const Place& place, const Value& value, const Span& span, Use use = Use::Write);

  // rounds.cpp
  [[nodiscard]] Values values_of(const Type* finite) const;
  // Visits each choice of the finite types, with a variable for each symmetric one. The visit cannot write.
  using Visit = std::function<void(const Values& binding, const Terms& variables, const Term& domain)>;
  void quantify(const Types& domains, const Visit& visit);
  // Runs `round` for each choice, in no order if a type is symmetric.
  void loop(const Types& domains, const Span& span, const std::function<void(const Values&)>& round);
  [[nodiscard]] bool shared_by_rounds(const Place& place) const {
    return loop_born_ && place.storage->born <= *loop_born_;
  }
  Value tabulate(const Type* index, const std::function<Value(const Value&)>& element);
  Value tabulate(const Types& indices, const std::function<Value(const Values&)>& element);

  // values.cpp
  [[nodiscard]] Value boolean(const Term& truth) const { return {types.basic(Kind::Bool), {truth}}; }
  [[nodiscard]] Value integer(const Term& number) const { return {types.basic(Kind::Int), {number}}; }
  [[nodiscard]] Value constant(const Type* type, Int value) const { return {type, {logic.constant(type, value)}}; }
  Value first_value(const Type* type);
  Value part(const Value& whole, const Type* type, size_t offset);
  Value convert(const Value& value, const Type* type);
  Value convert_or_fill(const Value& value, const Type* type);
  Value unwrap(const Value& value);
  static Value select(const Term& condition, const Value& then, const Value& otherwise);
  Term equal(const Value& a, const Value& b);
  Value arithmetic(core::Op op, const Value& a, const Value& b);
  Term is_unbounded(const Value& number);

  // queues.cpp
  Term holds_nth(const Value& queue, Int i);
  Value nth(const Value& queue, Int i);
  Value front(const Place& queue);
  void push(const Place& queue, const Value& value, const Span& span);
  void pop(const Place& queue, const Span& span);

 private:
  // A cell's use within a loop over a symmetric type.
  struct Access {
    std::shared_ptr<Storage> storage;
    size_t cell;
    Use use;
    Terms keys;
    Leaf leaf;
    Term before;
    Term written;
  };

  Terms key_holes(const Place& place, const Leaf& leaf);
  void note(const Place& place, size_t cell, const Leaf& leaf, Use use, const Term& written);
  void rounds(const Types& domains, Values& binding, const Span& span, const std::function<void(const Values&)>& round);
  void summarise(const Value& member, size_t first_access, const Span& span);
  Term after_all_rounds(const Value& member, const Access& first, const std::vector<const Access*>& uses,
                        const Span& span);
  Term present(const Value& optional);
  Value payload(const Value& optional);
  Value to_optional(const Value& value, const Type* type);

  std::map<const Type*, std::vector<Leaf>> leaves_;
  size_t births_ = 0;
  size_t depth_ = 0;                       // How many variables are bound.
  std::optional<size_t> loop_born_;        // Storage born after this belongs to one round of the innermost loop.
  std::optional<size_t> quantifier_born_;  // The same for a quantifier.
  std::vector<Access> accesses_;
};

}  // namespace kr::any_size
