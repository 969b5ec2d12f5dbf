// Symbolic execution of one step. Nothing branches: both arms of every `if` run, each under its own path condition,
// and a store becomes "the new value where the path holds, else the old one". Methods on values are in convert.cpp.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "language/compile/loop_order.hpp"
#include "language/compile/twins.hpp"
#include "language/compile/value.hpp"

namespace kr::compile {

// Sets a variable for as long as it lives.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, std::type_identity_t<T> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~Scoped() { variable_ = std::move(saved_); }
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;

 private:
  T& variable_;
  T saved_;
};

class Machine {
 public:
  struct Read {
    std::shared_ptr<Storage> storage;
    int cell;
  };
  // All that belongs to the step, guard or constant in hand.
  struct Context {
    bool may_write = false;
    bool may_use_old = false;
    bool reads_old = false;
    bool only_shown = false;  // In a sentence, which can neither fail nor tell members apart.
    Expr caller_path = kTrue;
    Expr path = kTrue;  // Within the present function: its locals then come out the same for every caller.
    Expr cut = kFalse;  // A `limit` has been passed.
    std::map<int, Expr> written{};
    std::vector<core::Remark> says{};
    std::vector<core::Remark> limits{};
    std::vector<core::Remark> errors{};
    std::vector<LoopOrder> loops{};
    std::vector<Read>* held_reads =
        nullptr;  // If set, reads wait here until it is known how the loops should count them.
  };

  Machine(core::Model& model, int widest_state);

  core::Model& model;
  core::Pool& pool;
  Types types;
  Twins twins;
  Context context;

  [[nodiscard]] Expr here() { return pool.both(context.caller_path, context.path); }
  [[nodiscard]] Scoped<Expr> assuming(Expr condition) { return {context.path, pool.both(context.path, condition)}; }
  void fail_if(Expr condition, const Span& span, core::Sentence message);

  // Refuses the model or, if that depends on unknowns, makes an error of the values for which it would.
  void exclude(Expr condition, const Span& span, const std::string& message);
  void require_known(std::span<const Expr> cells, const Span& span) const;

  // Adds a variable to the state. Its start is its first value until set.
  Place allocate(const std::string& name, const Type* type, const Span& span, bool bookkeeping = false);
  void set_start(const Place& variable, const Value& constant);
  [[nodiscard]] const core::State& start() const { return start_; }
  [[nodiscard]] const std::map<int, Expr>& open_start() const { return open_start_; }
  Value start_of(const Place& variable);
  [[nodiscard]] bool is_state(const Place& place) const { return place.storage == state_; }
  [[nodiscard]] Expr before_step(int slot);
  [[nodiscard]] size_t births() const { return births_; }

  Place hold(Value value, const char* fixed = "not a variable");
  Place element(const Place& array, const Value& index, const Span& span);
  Place unwrap(const Place& place, const Span& span);
  Value read(const Place& place);
  Value read_unnoted(const Place& place);
  void write(const Place& place, const Value& value, const Span& span, const std::optional<Access>& access = {});
  void note(const Storage& storage, int cell, const Access& access);
  void note(const Read& read);

  // convert.cpp
  [[nodiscard]] Value boolean(Expr truth) const { return {types.basic(Kind::Bool), {truth}}; }
  Value constant(const Type* type, Int value) { return {type, {pool.constant(value)}}; }
  Value string(const std::string& text);
  Value placeholder(const Type* type);
  Value first_value(const Type* type, const Span& span);
  Value convert(const Value& value, const Type* type, const Span& span);
  Value convert_or_fill(const Value& value, const Type* type, const Span& span);
  Value unwrap(const Value& value, const Span& span);
  Value choose(Expr condition, const Value& then, const Value& otherwise);
  Expr equal(const Value& a, const Value& b, const Span& span);
  // The finite type, if there is one, that fits these values of a type with `int` or `duration` in it.
  const Type* storable(const std::vector<Value>& values, const Span& span);

  // arithmetic.cpp
  Value arithmetic(Op op, const Value& a, const Value& b, const Span& span);
  Expr less(const Value& a, const Value& b, const Span& span);

 private:
  Expr cell(const Storage& storage, int index);
  Expr present(const Value& optional);
  Value payload(const Value& optional);
  Value to_optional(const Value& value, const Type* type, const Span& span);
  Expr within(const Value& number, const Type* type, const Span& span);
  Expr duration_arithmetic(Op op, const Value& a, const Value& b, const Span& span);
  Expr checked(Op op, Expr a, Expr b, const Span& span);

  std::shared_ptr<Storage> state_ = std::make_shared<Storage>();
  core::State start_;
  std::map<int, Expr> open_start_;  // What depends on unknowns, by slot.
  int widest_state_;
  int state_bits_ = 0;
  size_t births_ = 0;
  std::map<std::string, Int> strings_;
};

[[noreturn]] void refuse_mismatch(const Type* wanted, const Type* found, const Span& span);

}  // namespace kr::compile
