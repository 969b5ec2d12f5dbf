// The inner loop of the search.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/layout.hpp"

namespace kr::core {

constexpr size_t kBatch = 64;

// Conditions that are evaluated together. Each state gives a row of words, with a bit for each condition.
using Probe = std::vector<Expr>;
constexpr size_t row_words(const Probe& probe) { return probe.size() / 64 + 1; }
inline bool row_bit(const Word* row, size_t bit) { return (row[bit / 64] >> bit % 64 & 1) != 0; }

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

// Both calls take at most kBatch states, and may be made from any thread.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  // Returns the number of successors, which come in the order of their actions. Without a choice, all are wanted.
  virtual size_t expand(const Word* states, size_t count, Word* successors, Cause* causes,
                        const Choice& choice) const = 0;
  size_t expand(const Word* states, size_t count, Word* successors, Cause* causes) const {
    return expand(states, count, successors, causes, {});
  }
  virtual void probe(size_t which, const Word* states, size_t count, Word* rows) const = 0;
};

}  // namespace kr::core
