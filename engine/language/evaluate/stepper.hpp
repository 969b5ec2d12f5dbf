// The state of a world, and the steps that change it. Steps can be undone, last first. It knows nothing of time
// passing.
#pragma once

#include <set>

#include "language/evaluate/claim.hpp"

namespace kr::evaluate {

class Families;

// The instances of one action, of one step of a process, or of one step of a watch.
struct Family {
  enum class Role { Action, Start, Step, Sync, Older, Standby, Restart };

  Role role = Role::Action;
  std::string actor;   // Without its indices.
  std::string owner;   // The action, process or watch.
  std::string suffix;  // What follows that in an id.
  std::string name;    // This and the next four are as core::Action has them.
  std::string declared;
  Span span;
  bool in_library = false;
  core::Fairness fairness = core::Fairness::Weak;
  std::vector<const Type*> dimensions{};  // The actor's indices, then the process's, then the arguments.
  std::vector<std::string> type_names{};  // Of each, as it is written. Ranges that are equal are one type.
  std::vector<std::string> binders{};     // The name of each.
  Int stage = 0;                          // Where its process must be, from 0 for one that is not running.
  size_t of_actor = 0;                    // How many of them are the actor's,
  size_t of_owner = 0;                    // and how many are indices.
  bool possible = false;                  // False if its guard is never true.
  bool timed = false;                     // Some instance may have a wait or a deadline.
};

// They are ordered as the compiled model's actions are.
struct Instance {
  int family = 0;
  Int number = 0;

  bool operator==(const Instance&) const = default;
  bool operator<(const Instance& other) const {
    return family != other.family ? family < other.family : number < other.number;
  }
};

class Stepper {
 public:
  using Visit = std::function<bool(Instance, std::span<const Int> binding)>;  // As Query::Visit.
  struct Wait {
    Millis after;
    Millis within;
  };

  // A conjunct of a guard that is false, or a wait that is unbounded.
  struct Unmet {
    const syntax::Expr* written;
    bool is_wait;
    bool is_static;       // It is so in every state.
    std::string grounds;  // As grounds.hpp words them.
  };

  explicit Stepper(Lowering& lowering);
  ~Stepper();
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  [[nodiscard]] const std::vector<Family>& families() const;
  // Of the largest symmetric type that an action ranges over.
  [[nodiscard]] Int most_members() const;
  [[nodiscard]] std::vector<Int> binding(Instance instance) const;
  [[nodiscard]] std::optional<Instance> instance(int family, std::span<const Int> binding) const;
  // Its names, binding and fairness. It has no expressions.
  [[nodiscard]] core::Action label(Instance instance) const;

  // For each initial state, what sets it apart from the variables' declared values. It begins in the first.
  [[nodiscard]] const std::vector<std::vector<Write>>& starts() const { return starts_; }
  // Undoes every step, too.
  void start(size_t index);

  bool is_enabled(Instance instance);
  // In order. `wanted` is as for Query::each. False if a visit stopped it.
  bool each_enabled(int family, const Visit& visit, const std::function<bool(Int)>& wanted = {});
  Wait wait(Instance instance);
  // The values that decide its guard, as grounds.hpp words them.
  std::string grounds(Instance instance);
  // Less those that have no value here.
  std::vector<Unmet> unmet_clauses(Instance instance);
  // Where the process is that this family is a step of. The binding need have only the indices.
  Int stage_of(int family, std::span<const Int> binding);

  // It must be enabled. A step that is cut or fails changes nothing, and is not there to undo.
  Ending take(Instance instance, std::vector<Said>* said = nullptr);
  void undo();
  [[nodiscard]] size_t steps() const { return machine_.store.steps(); }
  [[nodiscard]] std::vector<Write> changes(size_t from, size_t to) const { return machine_.store.changes(from, to); }
  // Equal states have equal hashes.
  [[nodiscard]] std::uint64_t hash() const { return machine_.store.hash(); }
  [[nodiscard]] std::uint64_t work() const { return machine_.work(); }
  [[nodiscard]] size_t remembered() const { return machine_.remembered(); }

  // Of a watch's Sync: the cells of the cache that are out of date, each with its source.
  std::vector<Write> lag(Instance sync);
  // Makes these writes as if they were a step, to see what would follow. It is to be undone.
  void suppose(std::span<const Write> writes);

  // "pod[pod-1].phase"
  [[nodiscard]] std::string name_of(const Column& column, Int cell) const;
  [[nodiscard]] std::string spell(const Type* scalar, Int value) const;
  [[nodiscard]] const std::deque<Column>& columns() const { return machine_.store.columns(); }

  // Null if there is none of that name.
  Claim* claim(const std::string& property);
  // For a file of properties and constants that is well typed in the program: a claim for each property.
  std::vector<Claim*> adopt(syntax::File file);

 private:
  struct Guest;

  void list_starts(size_t block, std::set<std::uint64_t>& seen);

  Lowering& lowering_;
  Machine& machine_;
  std::unique_ptr<Families> families_;
  std::vector<std::vector<Write>> starts_;
  std::optional<size_t> started_;
  std::map<std::string, Claim> claims_;
  std::vector<std::unique_ptr<Guest>> guests_;
};

}  // namespace kr::evaluate
