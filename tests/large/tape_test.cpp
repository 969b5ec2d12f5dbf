// Both ways to run a tape against the plain evaluator, with every operation at every width.
#include "search/interpreter/tape.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "search/native/build.hpp"
#include "support/seeds.hpp"

namespace {

using kr::core::Expr;
using kr::core::Int;
using kr::core::Op;
using kr::core::Range;

class RandomExpressions {
 public:
  explicit RandomExpressions(std::uint32_t seed) : dice_(seed) {
    for (int slot = 0; slot < 24; ++slot) {
      const Int lo = one_of<Int>({0, 0, 0, 1, -3, -128, 120, -70'000});
      const Range range{lo, lo + one_of<Int>({1, 1, 2, 5, 11, 127, 255, 256, 100'000, Int{1} << 40})};
      slots.push_back({.range = range});
      numbers_.push_back(pool.slot(slot, range));
    }
    for (const Int value : {0, 2, -1, -128, 127, 128, -1000}) numbers_.push_back(pool.constant(value));
    while (all.size() < 150) add_operation();
  }

  // The ends of a range are where a lane that is too narrow would show.
  kr::core::State state() {
    kr::core::State values;
    for (const kr::core::Slot& slot : slots) {
      const Int within = slot.range.lo + static_cast<Int>(dice_() % (slot.range.span() + 1));
      values.push_back(one_of<Int>({slot.range.lo, slot.range.hi, within, within}));
    }
    return values;
  }

  kr::core::Pool pool;
  std::vector<kr::core::Slot> slots;
  std::vector<Expr> all;

 private:
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[dice_() % choices.size()];
  }

  void add_operation() {
    const Op op = one_of<Op>({Op::Not, Op::And, Op::Or, Op::Eq, Op::Lt, Op::Lt, Op::Add, Op::Sub, Op::Mul, Op::Div,
                              Op::Mod, Op::Min, Op::Max, Op::Ite});
    const Expr a = one_of(op <= Op::Or || op == Op::Ite ? truths_ : numbers_);
    const Expr b = one_of(op <= Op::Or ? truths_ : numbers_);
    const Expr c = one_of(numbers_);
    try {
      all.push_back(pool.make(op, a, b, c));
    } catch (const kr::core::Overflow&) {
      return;
    }
    if (!pool.is_constant(all.back())) (op <= Op::Lt ? truths_ : numbers_).push_back(all.back());
  }

  std::mt19937_64 dice_;
  std::vector<Expr> numbers_;
  std::vector<Expr> truths_{kr::core::kTrue};
};

void require_plain_values(RandomExpressions& random, const kr::core::Layout& layout, const kr::interpreter::Tape& tape,
                          std::span<const Expr> results, size_t count) {
  std::vector<kr::core::State> states;
  std::vector<kr::core::Word> packed;
  while (states.size() < count)
    std::ranges::copy(layout.pack(states.emplace_back(random.state())), back_inserter(packed));
  const kr::interpreter::Registers& registers = tape.run(packed.data(), count);
  std::vector<Int> found;
  std::vector<Int> expected;
  for (size_t lane = 0; lane < count; ++lane) {
    const kr::core::Evaluator value_of = evaluator(random.pool, states[lane]);
    for (const Expr expr : results) {
      found.push_back(registers.value(tape.result(expr), lane));
      expected.push_back(value_of(expr));
    }
  }
  REQUIRE(found == expected);
}

}  // namespace

TEST_CASE("A tape gives the values of random expressions, interpreted and compiled", "[large]") {
  for (std::uint32_t seed = support::first_seed(); seed < support::first_seed() + support::model_count(8); ++seed) {
    INFO("KUBERACE_RANDOM_SEED=" << seed << " KUBERACE_RANDOM_MODELS=1");
    RandomExpressions random(seed);
    const kr::core::Layout layout(random.slots);
    // The rest are only operands, whose registers are used again.
    const std::span<const Expr> results = std::span(random.all).last(90);
    kr::interpreter::Tape tape(random.pool, layout, results);
    for (const size_t count : {64, 37, 1}) require_plain_values(random, layout, tape, results, count);

    kr::native::Build build({&tape, 1});
    while (!build.poll()) std::this_thread::yield();
    for (const size_t count : {64, 37, 1}) require_plain_values(random, layout, tape, results, count);
  }
}
