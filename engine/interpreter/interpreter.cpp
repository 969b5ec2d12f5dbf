#include "interpreter/interpreter.hpp"

#include <bit>

#include "core/effect.hpp"
#include "interpreter/tape.hpp"

namespace kr::interpreter {
namespace {

std::vector<Expr> roots_of(const core::Model& model) {
  std::vector<Expr> roots;
  for (const core::Action& action : model.actions) {
    if (action.fires == core::kFalse) continue;
    roots.push_back(action.fires);
    for (const core::Update& update : action.updates) {
      if (!model.pool.is_constant(update.value)) roots.push_back(update.value);
    }
  }
  return roots;
}

class Interpreter final : public core::Kernel {
 public:
  explicit Interpreter(const core::KernelSource& source)
      : words_(source.layout.words), tape_(source.model.pool, source.layout, roots_of(source.model)) {
    const core::Model& model = source.model;
    for (size_t index = 0; index < model.actions.size(); ++index) {
      const core::Action& action = model.actions[index];
      if (action.fires == core::kFalse) continue;
      Move move{static_cast<int>(index), tape_.result(action.fires), effect_of(action, model.pool, source.layout), {}};
      for (const auto& computed : move.effect.computed) move.values.push_back(tape_.result(computed.value));
      moves_.push_back(std::move(move));
    }
    for (const core::Probe& probe : source.probes) {
      Conditions& conditions =
          probes_.emplace_back(Conditions{{model.pool, source.layout, probe}, {}, core::row_words(probe)});
      for (const Expr condition : probe) conditions.results.push_back(conditions.tape.result(condition));
    }
  }

  size_t expand(const Word* states, size_t count, Word* successors, core::Cause* causes) const override {
    const Registers& registers = tape_.run(states, count);
    size_t found = 0;
    for (const Move& move : moves_) {
      for (Word lanes = registers.truth(move.fires, count); lanes != 0; lanes &= lanes - 1) {
        const size_t lane = std::countr_zero(lanes);
        Word* next = successors + found * words_;
        for (size_t w = 0; w < words_; ++w)
          next[w] = (states[lane * words_ + w] & move.effect.keep[w]) | move.effect.set[w];
        for (size_t i = 0; i < move.values.size(); ++i)
          move.effect.computed[i].field.set(next, registers.value(move.values[i], lane));
        causes[found++] = core::cause(lane, move.action);
      }
    }
    return found;
  }

  void probe(size_t which, const Word* states, size_t count, Word* rows) const override {
    const Conditions& conditions = probes_[which];
    const Registers& registers = conditions.tape.run(states, count);
    std::fill_n(rows, count * conditions.row_words, 0);
    for (size_t bit = 0; bit < conditions.results.size(); ++bit) {
      for (Word lanes = registers.truth(conditions.results[bit], count); lanes != 0; lanes &= lanes - 1) {
        rows[std::countr_zero(lanes) * conditions.row_words + bit / 64] |= Word{1} << bit % 64;
      }
    }
  }

 private:
  struct Move {
    int action;
    Register fires;
    core::Effect effect;
    std::vector<Register> values;
  };
  struct Conditions {
    Tape tape;
    std::vector<Register> results;
    size_t row_words;
  };

  size_t words_;
  Tape tape_;
  std::vector<Move> moves_;
  std::vector<Conditions> probes_;
};

}  // namespace

std::unique_ptr<core::Kernel> make_kernel(const core::KernelSource& source) {
  return std::make_unique<Interpreter>(source);
}

}  // namespace kr::interpreter
