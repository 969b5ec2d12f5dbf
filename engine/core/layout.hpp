// Where each slot lies in a packed state.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model.hpp"

namespace kr::core {

using Word = std::uint64_t;

// The table of seen states keeps its own marks in the top bits of the first word.
constexpr int kReservedBits = 2;

struct Field {
  int word = 0;
  int shift = 0;
  Word mask = 0;  // Before shifting; 0 for a slot with one value.
  Int base = 0;

  [[nodiscard]] Word code(const Word* state) const { return state[word] >> shift & mask; }
  [[nodiscard]] Int get(const Word* state) const { return static_cast<Int>(code(state)) + base; }
  void set(Word* state, Int value) const {
    state[word] = (state[word] & ~(mask << shift)) | (static_cast<Word>(value - base) & mask) << shift;
  }
};

struct Layout {
  explicit Layout(const std::vector<Slot>& slots);

  [[nodiscard]] std::vector<Word> pack(const State& state) const;
  [[nodiscard]] State unpack(const Word* packed) const;

  std::vector<Field> fields;
  size_t words = 1;
  int bits = 0;
};

// Calls `work` with the width of a state as a constant if it is a common one, and otherwise with 0.
template <class Work>
auto with_width(size_t words, Work work) {
  switch (words) {
    case 1: return work.template operator()<1>();
    case 2: return work.template operator()<2>();
    case 3: return work.template operator()<3>();
    case 4: return work.template operator()<4>();
    default: return work.template operator()<0>();
  }
}

}  // namespace kr::core
