// Evaluates expressions for a whole batch of states at once. Each instruction works on a column of 64 values, most of
// them a byte each, so that decoding it costs next to nothing and the compiler can use vector instructions.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/kernel.hpp"

namespace kr::interpreter {

using core::Expr;
using core::Int;
using core::Word;

template <class Lane>
struct alignas(64) Column : std::array<Lane, core::kBatch> {};

struct Register {
  bool wide = false;
  std::uint32_t index = 0;
};

struct Registers {
  std::vector<Column<std::int8_t>> narrow;
  std::vector<Column<Int>> wide;
  std::vector<Column<std::uint8_t>> bytes;  // Of the packed states, with two to spare.

  [[nodiscard]] Int value(Register from, size_t lane) const {
    return from.wide ? wide[from.index][lane] : narrow[from.index][lane];
  }
  // A bit for each of the first `count` lanes in which a condition is true.
  [[nodiscard]] Word truth(Register condition, size_t count) const;
};

class Tape {
 public:
  Tape(const core::Pool& pool, const core::Layout& layout, std::span<const Expr> results);

  [[nodiscard]] Register result(Expr expr) const { return results_.at(expr); }
  // The results stay valid until this thread runs a tape again.
  const Registers& run(const Word* states, size_t count) const;

 private:
  struct Instruction {
    core::Op op{};  // Old, which no state's expression has, stands for a change of width.
    bool wide = false;
    std::uint32_t target = 0;
    std::array<std::uint32_t, 3> operands{};
    std::uint32_t field = 0;  // Of a slot. A constant is its base.
  };

  static int operand_count(const Instruction& instruction);
  void reuse_registers();
  template <class Lane>
  void execute(const Instruction& instruction, Column<Lane>* file, const Column<std::uint8_t>* bytes) const;

  size_t words_;
  std::vector<Instruction> instructions_;
  std::vector<core::Field> fields_;
  std::vector<size_t> words_read_;
  std::unordered_map<Expr, Register> results_;
  std::array<std::uint32_t, 2> registers_{};  // Narrow, wide.
};

}  // namespace kr::interpreter
