// Evaluates terms and runs statements. The result of every loop is remembered along with what it read, and lapses only
// when a step writes to that, so the cost of a step follows what it changes. Searches are in machine_search.cpp.
#pragma once

#include "base/budget.hpp"
#include "language/compile/machine.hpp"
#include "language/evaluate/plan.hpp"

namespace kr::evaluate {

using compile::Scoped;

constexpr const char* kModelError = "model-error";

// A value of an index or an argument, or of a loop's variable.
struct Member {
  const Type* type;
  Int value;
};

struct Said {
  std::string text;
  std::vector<Member> rounds;  // Of the loops that it was said in.
};

// How a block ended.
struct Ending {
  enum class Kind { Done, Cut, Failed };
  Kind kind = Kind::Done;
  std::string message{};
  Span span{};
};

// Gives variables values for as long as it lives.
class Bound {
 public:
  Bound(const Nodes& variables, std::span<const Int> values);
  ~Bound();
  Bound(const Bound&) = delete;
  Bound& operator=(const Bound&) = delete;

 private:
  const Nodes& variables_;
  std::vector<Int> saved_;
};

class Machine {
 public:
  using Format = std::function<std::string(const Type&, std::span<const Int>)>;
  using Visit = std::function<bool()>;  // Returns whether to go on.

  Machine(Budget& budget, Format format);

  Store store;
  Terms terms;
  Budget& budget;

  // These three throw InputError, with the given code, if the model has an error there.
  Int value(Node term, const char* code = kModelError);
  std::vector<Int> cells(const Layout& layout, const char* code = kModelError);
  // Visits each choice in order, with the variables bound. False if a visit stopped it.
  bool each(Search& search, const Visit& visit);
  // The same as `value`, but it makes `reader` valid until the answer may have changed.
  Int watch(Node term, Reader& reader);
  // Lets everything lapse that the writes so far bear on.
  void settle();

  // What it writes stays written, however it ends.
  Ending run(const Block& block, std::vector<Said>* said = nullptr);
  // What an assignment would change.
  std::vector<Write> writes_of(const Statement& assignment);
  std::string say(const Sentence& sentence);

  // A measure of the time spent so far, which is the same on every machine.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  // How many results it has kept. It drops none.
  [[nodiscard]] size_t remembered() const { return memos_.size(); }
  void spend(std::uint64_t work) { work_ += work; }

 private:
  enum class Flow { Next, Left, Cut, Failed };
  // Values that a plan offers: those of a bucket, or else one.
  struct Offer {
    Bucket* bucket;
    Int value;
    bool changes;
  };

  Int evaluate(Node term) { return term->op <= Op::Variable ? term->value : operate(*term); }
  Int operate(const Term& term);
  // Negative if an index is out of range. GCC returns an optional through memory, which stalls this hottest of calls.
  Int cell_of(const Term& load, size_t but_for = SIZE_MAX);
  Int load(const Term& term);
  Int fail_unless(bool holds, const Term& term, Int value);
  Int enter(const Term& term);
  Memo& memo_for(Routine& routine, std::span<const Int> arguments);
  Int loop(Op op, Routine& routine);
  void fill(const Layout& layout, std::vector<Int>& cells);
  void fill(const Leaf& leaf, size_t level, Int offset, std::vector<Int>& cells);
  Flow execute(const Block& block);
  Flow execute(const Statement& statement);
  Flow repeat(const Statement& loop);
  void collect(const Statement& assignment, std::vector<Write>& writes);
  std::string describe(const Fault& fault);
  void refuse_fault(const char* code);
  void spend() {
    constexpr std::uint64_t kBetweenPolls = 1 << 12;
    if (++work_ % kBetweenPolls == 0) budget.check();
  }

  // machine_search.cpp
  bool search(Search& search, size_t level, const Visit& visit);
  // Nothing if every value has to be tried.
  std::optional<std::vector<Int>> candidates(const Plan& plan, Node variable);
  Int offer(const Plan& plan, Node variable, std::vector<Offer>& offers);
  Int offer_fewest(const Plan& meet, Node variable, std::vector<Offer>& offers);
  Bucket* filtered(const Plan& plan, Node variable);
  void build(Index& index);
  Int entry_of(Index& index, Int member);

  Format format_;
  Planner planner_{terms};
  Reader* reader_ = nullptr;
  Fault fault_;
  std::deque<Memo> memos_;
  std::vector<Int> arguments_;  // A stack.
  std::vector<std::pair<Index*, Int>> unsettled_;
  bool settling_ = false;
  std::vector<Said>* said_ = nullptr;
  std::vector<Member> rounds_;
  std::string limit_text_;
  std::uint64_t work_ = 0;
};

// The place of these values among all choices for the variables, the last changing fastest. Nothing if one is not in
// its variable's range, as can be where a term fails.
std::optional<Int> number_of(const Nodes& variables, std::span<const Int> values);

}  // namespace kr::evaluate
