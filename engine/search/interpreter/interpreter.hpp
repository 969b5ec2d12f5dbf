// The kernel: tapes say which actions fire and what they write, and the successors are put together from that.
#pragma once

#include <atomic>
#include <chrono>
#include <span>

#include "search/interpreter/tape.hpp"

namespace kr::interpreter {

// It is ready at once and needs no compiler. `expand` and `probe` take at most kBatch states, from any thread.
class Interpreter {
 public:
  explicit Interpreter(const core::KernelSource& source);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // Returns the number of successors, which come in the order of their actions. Without a choice, all are wanted.
  size_t expand(const Word* states, size_t count, Word* successors, core::Cause* causes,
                const core::Choice& choice = {}) const;
  void probe(size_t which, const Word* states, size_t count, Word* rows) const;

  // About how long all threads have spent on the tapes.
  [[nodiscard]] std::chrono::nanoseconds time_on_tapes() const { return std::chrono::nanoseconds(nanoseconds_.load()); }
  // The one for the actions, and then one for each probe.
  [[nodiscard]] std::span<Tape> tapes() { return tapes_; }

 private:
  struct Write {
    core::Field field;
    Register value;
  };
  // Each word of the successor is (word & keep) | set, with the writes then added.
  struct Move {
    int action;
    Register fires;
    std::vector<Word> keep;
    std::vector<Word> set;
    std::vector<Write> writes{};
  };

  const Registers& run(const Tape& tape, const Word* states, size_t count) const;
  template <size_t kWidth>
  size_t assemble(const Word* states, size_t count, Word* successors, core::Cause* causes,
                  const core::Choice& choice) const;

  size_t words_;
  std::vector<Tape> tapes_;
  std::vector<Move> moves_;
  std::vector<std::vector<Register>> conditions_;  // For each probe.
  mutable std::atomic<std::int64_t> nanoseconds_ = 0;
};

}  // namespace kr::interpreter
