// What the inner loop of a search takes and gives.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/layout.hpp"

namespace kr::core {

constexpr size_t kBatch = 64;

// Conditions that are evaluated together. Each state gives a row of words, with a bit for each condition.
using Probe = std::vector<Expr>;
constexpr size_t row_words(size_t bits) { return bits / 64 + 1; }
constexpr size_t row_words(const Probe& probe) { return row_words(probe.size()); }
inline bool row_bit(const Word* row, size_t bit) { return (row[bit / 64] >> bit % 64 & 1) != 0; }
inline void set_row_bit(Word* row, size_t bit) { row[bit / 64] |= Word{1} << bit % 64; }

// Which state of the batch, and which action, gave a successor.
using Cause = std::uint32_t;
constexpr int kActionBits = 16;
constexpr Cause cause(size_t source, int action) { return static_cast<Cause>(source << kActionBits | action); }
constexpr size_t source_of(Cause cause) { return cause >> kActionBits; }
constexpr int action_of(Cause cause) { return static_cast<int>(cause & ((1U << kActionBits) - 1)); }

// Takes a bit for each state of the batch in which an action fires, and leaves those whose successors are wanted.
using Choice = std::function<Word(int action, Word states)>;

struct KernelSource {
  const Model& model;
  const Layout& layout;
  const std::vector<Probe>& probes;
};

}  // namespace kr::core
