#include "search/interpreter/interpreter.hpp"

#include <bit>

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

}  // namespace

Interpreter::Interpreter(const core::KernelSource& source) : words_(source.layout.words) {
  const core::Model& model = source.model;
  const Tape& steps = tapes_.emplace_back(model.pool, source.layout, roots_of(model));
  for (int index = 0; index < std::ssize(model.actions); ++index) {
    const core::Action& action = model.actions[index];
    if (action.fires == core::kFalse) continue;
    Move& move = moves_.emplace_back(
        Move{index, steps.result(action.fires), std::vector<Word>(words_, ~Word{0}), std::vector<Word>(words_)});
    for (const auto& [slot, value] : action.updates) {
      const core::Field& field = source.layout.fields[slot];
      move.keep[field.word] &= ~(field.mask << field.shift);
      if (model.pool.is_constant(value)) {
        field.set(move.set.data(), model.pool.range(value).lo);
      } else {
        move.writes.push_back({field, steps.result(value)});
      }
    }
  }
  for (const core::Probe& probe : source.probes) {
    const Tape& tape = tapes_.emplace_back(model.pool, source.layout, probe);
    std::vector<Register>& conditions = conditions_.emplace_back();
    for (const Expr condition : probe) conditions.push_back(tape.result(condition));
  }
}

// One run in so many is timed. The number is prime, since the tapes take turns.
const Registers& Interpreter::run(const Tape& tape, const Word* states, size_t count) const {
  constexpr int kTimedOnceIn = 61;
  thread_local int runs = 0;
  if (++runs < kTimedOnceIn) return tape.run(states, count);
  runs = 0;
  const auto start = std::chrono::steady_clock::now();
  const Registers& registers = tape.run(states, count);
  nanoseconds_ += kTimedOnceIn * std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  return registers;
}

// The width is a constant if it is not 0. Where an action fires, what it writes is in range.
template <size_t kWidth>
size_t Interpreter::assemble(const Word* states, size_t count, Word* __restrict successors,
                             core::Cause* __restrict causes, const core::Choice& choice) const {
  const Registers& registers = run(tapes_[0], states, count);
  const size_t words = kWidth != 0 ? kWidth : words_;
  size_t found = 0;
  for (const Move& move : moves_) {
    Word lanes = registers.truth(move.fires, count);
    if (lanes != 0 && choice) lanes = choice(move.action, lanes);
    for (; lanes != 0; lanes &= lanes - 1) {
      const size_t lane = std::countr_zero(lanes);
      Word* next = successors + found * words;
      for (size_t w = 0; w < words; ++w) next[w] = (states[lane * words + w] & move.keep[w]) | move.set[w];
      for (const auto& [field, value] : move.writes)
        next[kWidth == 1 ? 0 : field.word] |= static_cast<Word>(registers.value(value, lane) - field.base)
                                              << field.shift;
      causes[found++] = core::cause(lane, move.action);
    }
  }
  return found;
}

size_t Interpreter::expand(const Word* states, size_t count, Word* successors, core::Cause* causes,
                           const core::Choice& choice) const {
  return core::with_width(words_,
                          [&]<size_t kWidth> { return assemble<kWidth>(states, count, successors, causes, choice); });
}

void Interpreter::probe(size_t which, const Word* states, size_t count, Word* rows) const {
  const std::vector<Register>& conditions = conditions_[which];
  const size_t row_words = core::row_words(conditions.size());
  const Registers& registers = run(tapes_[which + 1], states, count);
  std::fill_n(rows, count * row_words, 0);
  for (size_t bit = 0; bit < conditions.size(); ++bit) {
    for (Word lanes = registers.truth(conditions[bit], count); lanes != 0; lanes &= lanes - 1) {
      core::set_row_bit(rows + std::countr_zero(lanes) * row_words, bit);
    }
  }
}

}  // namespace kr::interpreter
