// Evaluates expressions for a whole batch of states at once. Each instruction works on a column of 64 values, most of
// them a byte each, so that decoding it costs next to nothing and the compiler can use vector instructions.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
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
  [[nodiscard]] Word truth(Register condition, size_t count) const {
    constexpr Word kGather = 0x0102040810204080;  // Moves the low bit of each byte into the top byte.
    Word bits = 0;
    for (size_t lane = 0; lane < core::kBatch; lane += sizeof(Word)) {
      Word eight = 0;
      std::memcpy(&eight, &narrow[condition.index][lane], sizeof(Word));
      bits |= (eight * kGather >> 56) << lane;
    }
    return count < core::kBatch ? bits & ((Word{1} << count) - 1) : bits;
  }
};

class Tape {
 public:
  static constexpr core::Op kResize = core::Op::Old;  // Which no state's expression has: a change of width.
  struct Instruction {
    core::Op op{};
    bool wide = false;
    std::uint32_t target = 0;
    std::array<std::uint32_t, 3> operands{};
    std::uint32_t field = 0;
  };
  // Fills the registers of the results from the bytes of the states, as the instructions would.
  using Compiled =
      std::function<void(const Column<std::uint8_t>* bytes, Column<std::int8_t>* narrow, Column<Int>* wide)>;

  Tape(const core::Pool& pool, const core::Layout& layout, std::span<const Expr> results);

  [[nodiscard]] Register result(Expr expr) const { return results_.at(expr); }
  // The results stay valid until this thread runs a tape again.
  const Registers& run(const Word* states, size_t count) const;

  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  // Of a slot. A constant is its base.
  [[nodiscard]] const core::Field& field(const Instruction& instruction) const { return fields_[instruction.field]; }
  [[nodiscard]] std::vector<Register> results() const;
  // Not while any thread runs the tape.
  void use(Compiled compiled) { compiled_ = std::move(compiled); }

  static int operand_count(const Instruction& instruction);

 private:
  void reuse_registers();
  template <class Lane>
  void execute(const Instruction& instruction, Column<Lane>* file, const Column<std::uint8_t>* bytes) const;

  size_t words_;
  std::vector<Instruction> instructions_;
  std::vector<core::Field> fields_;
  std::vector<size_t> words_read_;
  std::unordered_map<Expr, Register> results_;
  std::array<std::uint32_t, 2> registers_{};  // Narrow, wide.
  Compiled compiled_;
};

}  // namespace kr::interpreter
