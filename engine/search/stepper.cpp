#include "search/stepper.hpp"

namespace kr::search {

constexpr size_t kSuccessorWords = 1 << 18;

Stepper::Stepper(const Problem& problem, const Backends& backends, Clocks& clocks, bool symmetry)
    : problem_(problem),
      backends_(backends),
      timed_(!clocks.tracked().empty()),
      batch_(std::clamp<size_t>(kSuccessorWords / (problem.live_actions * problem.layout.words + 1), 1, core::kBatch)),
      symmetry_(problem.model, problem.layout, symmetry),
      timer_(problem, clocks),
      packed_(core::kBatch * problem.layout.words),
      successors_(batch_ * problem.live_actions * problem.layout.words),
      causes_(batch_ * problem.live_actions) {}

const Word* Stepper::without_zones(const Word* states, size_t count) {
  if (!timed_) return states;
  const size_t words = problem_.layout.words;
  for (size_t i = 0; i < count; ++i) std::copy_n(states + i * (words + 1), words, packed_.data() + i * words);
  return packed_.data();
}

const Word* Stepper::canonical(const Word* packed, size_t count) {
  canonical_.assign(packed, packed + count * problem_.layout.words);
  symmetry_.canonicalize(canonical_.data(), count);
  return canonical_.data();
}

void Stepper::restate(Word* states, size_t count) {
  const size_t key = problem_.layout.words;
  for (size_t first = 0; first < count && !symmetry_.trivial(); first += core::kBatch) {
    const size_t some = std::min(core::kBatch, count - first);
    const Word* packed = without_zones(states + first * words(), some);
    canonical_.assign(packed, packed + some * key);
    symmetry_.canonicalize(canonical_.data(), some, [&](size_t i, const Permutation& permutation) {
      Word* const state = states + (first + i) * words();
      std::copy_n(&canonical_[i * key], key, state);
      if (timed_) state[key] = timer_.permute(state[key], permutation, symmetry_);
    });
  }
}

const Word* Stepper::probe_plainly(size_t which, const Word* packed, size_t count) {
  rows_.resize(std::max(rows_.size(), count * core::row_words(problem_.probes[which])));
  backends_.kernel().probe(which, packed, count, rows_.data());
  return rows_.data();
}

std::vector<Word> Stepper::start(int initial, Permutation& applied) {
  std::vector<Word> state = problem_.layout.pack(problem_.model.initial[initial]);
  symmetry_.canonicalize(state.data(), 1, [&](size_t, const Permutation& permutation) { applied = permutation; });
  if (timed_) {
    const Word* enabled = probe_plainly(Problem::kClockProbe, state.data(), 1);
    state.push_back(timer_.step(0, Timer::kNoAction, nullptr, state.data(), enabled).at(0));
  }
  return state;
}

Successors Stepper::expand_plainly(const Word* packed, size_t count, const core::Choice& choice) {
  return {successors_.data(), causes_.data(),
          backends_.kernel().expand(packed, count, successors_.data(), causes_.data(), choice)};
}

Successors Stepper::expand(const Word* states, size_t count, std::vector<Permutation>* applied) {
  const Successors plain = expand_plainly(without_zones(states, count), count);
  if (timed_) return add_time(states, plain, applied);
  if (applied == nullptr) {
    symmetry_.canonicalize(plain.states, plain.count);
  } else {
    symmetry_.canonicalize(plain.states, plain.count,
                           [&](size_t, const Permutation& permutation) { applied->push_back(permutation); });
  }
  return plain;
}

// Zones are not part of the canonical form: a state with an automorphism may be met with several images of one zone.
Successors Stepper::add_time(const Word* states, Successors plain, std::vector<Permutation>* applied) {
  const size_t words = problem_.layout.words;
  const size_t row = core::row_words(problem_.probes[Problem::kClockProbe]);
  timed_successors_.clear();
  timed_causes_.clear();
  canonical_.assign(plain.states, plain.states + plain.count * words);
  const Word* enabled = nullptr;
  symmetry_.canonicalize(canonical_.data(), plain.count, [&](size_t i, const Permutation& permutation) {
    const Word* target = plain.states + i * words;
    enabled = i % core::kBatch != 0
                  ? enabled + row
                  : probe_plainly(Problem::kClockProbe, target, std::min(core::kBatch, plain.count - i));
    const Word* source = states + core::source_of(plain.causes[i]) * (words + 1);
    for (const Word zone : timer_.step(source[words], core::action_of(plain.causes[i]), source, target, enabled)) {
      for (size_t w = 0; w < words; ++w) timed_successors_.push_back(canonical_[i * words + w]);
      timed_successors_.push_back(symmetry_.trivial() ? zone : timer_.permute(zone, permutation, symmetry_));
      timed_causes_.push_back(plain.causes[i]);
      if (applied != nullptr) applied->push_back(permutation);
    }
  });
  return {timed_successors_.data(), timed_causes_.data(), timed_causes_.size()};
}

bool Stepper::time_allows(int action, const Word* state) {
  return !timed_ || timer_.allows(state[problem_.layout.words], action, state);
}

Word Stepper::meeting(size_t goal, const Word* states, size_t count) {
  const size_t probe = Problem::goal_probe(goal);
  const size_t row_words = core::row_words(problem_.probes[probe]);
  const Word* rows = probe_plainly(probe, without_zones(states, count), count);
  Word any = 0;
  for (size_t i = 0; i < count * row_words; ++i) any |= rows[i];
  const std::vector<int>& waiting = problem_.waiting[goal];
  Word lanes = 0;
  for (size_t i = 0; i < count && any != 0; ++i) {
    const Word* row = rows + i * row_words;
    bool met = core::row_bit(row, 0);
    for (size_t step = 0; step < waiting.size() && !met; ++step) {
      met = core::row_bit(row, step + 1) && time_allows(waiting[step], states + i * words());
    }
    if (met) lanes |= Word{1} << i;
  }
  return lanes;
}

}  // namespace kr::search
