#include "search/interpreter/tape.hpp"

#include <bit>

#include "base/vectors.hpp"

namespace kr::interpreter {
namespace {

using core::kBatch;
using core::Op;

bool is_wide(const core::Node& node) { return !core::Range{INT8_MIN, INT8_MAX}.covers(node.range); }

template <class Lane, class Function>
void fill(Column<Lane>& target, Function value_of) {
  KR_INDEPENDENT_ROUNDS
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): a narrow lane is a small signed number, not a character.
  for (size_t lane = 0; lane < kBatch; ++lane) target[lane] = static_cast<Lane>(value_of(lane));
}

// Spare lanes repeat the last state, so that their values are in range too.
void split_word(const Word* first, size_t stride, size_t count, Column<std::uint8_t>* bytes) {
  Column<Word> words;
  for (size_t lane = 0; lane < count; ++lane) words[lane] = first[lane * stride];
  std::fill(words.begin() + count, words.end(), words[count - 1]);
  const auto* packed = reinterpret_cast<const std::uint8_t*>(words.data());
  for (size_t lane = 0; lane < kBatch; ++lane) {
    for (size_t byte = 0; byte < sizeof(Word); ++byte) bytes[byte][lane] = packed[lane * sizeof(Word) + byte];
  }
}

// Most slots lie within two bytes, and so never need more than 16 bits in a lane.
template <class Lane>
void load(Column<Lane>& target, const core::Field& field, const Column<std::uint8_t>* bytes) {
  const Column<std::uint8_t>* word = bytes + field.word * sizeof(Word);
  if (field.mask <= UINT8_MAX) {
    const Column<std::uint8_t>& low = word[field.shift / 8];
    const Column<std::uint8_t>& high = word[field.shift / 8 + 1];
    const auto raise = static_cast<std::uint16_t>(256 >> field.shift % 8);
    const auto mask = static_cast<std::uint8_t>(field.mask);
    const auto base = static_cast<Lane>(field.base);
    return fill(target, [&](size_t i) {
      return (static_cast<std::uint16_t>((low[i] | high[i] << 8) * raise) >> 8 & mask) + base;
    });
  }
  Column<Word> words{};
  for (int byte = field.shift / 8; 8 * byte < field.shift + static_cast<int>(std::bit_width(field.mask)); ++byte)
    fill(words, [&](size_t i) { return words[i] | Word{word[byte][i]} << 8 * byte; });
  fill(target, [&](size_t i) { return (words[i] >> field.shift & field.mask) + field.base; });
}

}  // namespace

// At first each instruction is its own register. An operation is done wide if its result or any operand needs that.
Tape::Tape(const core::Pool& pool, const core::Layout& layout, std::span<const Expr> results) : words_(layout.words) {
  std::array<std::unordered_map<Expr, std::uint32_t>, 2> made;
  const auto add = [&](Expr expr, const Instruction& instruction) {
    instructions_.push_back(instruction);
    return made[instruction.wide ? 1 : 0][expr] = instructions_.size() - 1;
  };
  const auto as = [&](Expr expr, bool wide) {
    if (const auto found = made[wide ? 1 : 0].find(expr); found != made[wide ? 1 : 0].end()) return found->second;
    return add(expr, {.op = kResize, .wide = wide, .operands = {made[wide ? 0 : 1].at(expr)}});
  };
  for (const Expr expr : pool.closure(results)) {
    const core::Node& node = pool[expr];
    const std::span operands(node.operands.data(), arity(node.op));
    Instruction instruction{
        node.op, is_wide(node) || std::ranges::any_of(operands, [&](Expr operand) { return is_wide(pool[operand]); })};
    for (size_t i = 0; i < operands.size(); ++i) instruction.operands[i] = as(operands[i], instruction.wide);
    instruction.field = fields_.size();
    if (operands.empty())
      fields_.push_back(node.op == Op::Slot ? layout.fields[node.slot] : core::Field{.base = node.range.lo});
    if (node.op == Op::Slot && std::ranges::count(words_read_, fields_.back().word) == 0)
      words_read_.push_back(fields_.back().word);
    add(expr, instruction);
  }
  for (const Expr expr : results) results_[expr] = {is_wide(pool[expr]), as(expr, is_wide(pool[expr]))};
  reuse_registers();
}

std::vector<Register> Tape::results() const {
  std::vector<Register> all;
  all.reserve(results_.size());
  for (const auto& [expr, result] : results_) all.push_back(result);
  return all;
}

int Tape::operand_count(const Instruction& instruction) {
  return instruction.op == kResize ? 1 : arity(instruction.op);
}

// A register is free again after its last use, which keeps the columns in the first-level cache.
void Tape::reuse_registers() {
  std::vector<size_t> uses(instructions_.size());
  for (const Instruction& instruction : instructions_) {
    for (int i = 0; i < operand_count(instruction); ++i) ++uses[instruction.operands[i]];
  }
  for (const auto& [expr, result] : results_) ++uses[result.index];
  std::array<std::vector<std::uint32_t>, 2> free;
  for (Instruction& instruction : instructions_) {
    for (int i = 0; i < operand_count(instruction); ++i) {
      const Instruction& source = instructions_[instruction.operands[i]];
      if (--uses[instruction.operands[i]] == 0) free[source.wide ? 1 : 0].push_back(source.target);
      instruction.operands[i] = source.target;
    }
    const size_t file = instruction.wide ? 1 : 0;
    if (free[file].empty()) free[file].push_back(registers_[file]++);
    instruction.target = free[file].back();
    free[file].pop_back();
  }
  for (auto& [expr, result] : results_) result.index = instructions_[result.index].target;
}

template <class Lane>
void Tape::execute(const Instruction& instruction, Column<Lane>* file, const Column<std::uint8_t>* bytes) const {
  const Column<Lane>& a = file[instruction.operands[0]];
  const Column<Lane>& b = file[instruction.operands[1]];
  const Column<Lane>& c = file[instruction.operands[2]];
  Column<Lane>& target = file[instruction.target];
  switch (instruction.op) {
    case Op::Slot: return load(target, fields_[instruction.field], bytes);
    case Op::Not: return fill(target, [&](size_t i) { return a[i] ^ 1; });
    case Op::And: return fill(target, [&](size_t i) { return a[i] & b[i]; });
    case Op::Or: return fill(target, [&](size_t i) { return a[i] | b[i]; });
    case Op::Eq: return fill(target, [&](size_t i) { return a[i] == b[i]; });
    case Op::Lt: return fill(target, [&](size_t i) { return a[i] < b[i]; });
    case Op::Add: return fill(target, [&](size_t i) { return a[i] + b[i]; });
    case Op::Sub: return fill(target, [&](size_t i) { return a[i] - b[i]; });
    case Op::Mul: return fill(target, [&](size_t i) { return a[i] * b[i]; });
    case Op::Div: return fill(target, [&](size_t i) { return b[i] == 0 ? 0 : a[i] / b[i]; });
    case Op::Mod: return fill(target, [&](size_t i) { return b[i] == 0 ? 0 : a[i] % b[i]; });
    case Op::Min: return fill(target, [&](size_t i) { return std::min(a[i], b[i]); });
    case Op::Max: return fill(target, [&](size_t i) { return std::max(a[i], b[i]); });
    case Op::Ite: return fill(target, [&](size_t i) { return c[i] ^ ((b[i] ^ c[i]) & -a[i]); });
    default: return target.fill(static_cast<Lane>(fields_[instruction.field].base));
  }
}

KR_FOR_EACH_VECTOR_WIDTH const Registers& Tape::run(const Word* states, size_t count) const {
  thread_local Registers shared;
  Registers& registers = shared;
  if (registers.narrow.size() < registers_[0]) registers.narrow.resize(registers_[0]);
  if (registers.wide.size() < registers_[1]) registers.wide.resize(registers_[1]);
  if (registers.bytes.size() < words_ * sizeof(Word) + 2) registers.bytes.resize(words_ * sizeof(Word) + 2);
  Column<std::int8_t>* const narrow = registers.narrow.data();
  Column<Int>* const wide = registers.wide.data();
  Column<std::uint8_t>* const bytes = registers.bytes.data();
  if (count == 0) return registers;
  for (const size_t word : words_read_) split_word(states + word, words_, count, bytes + word * sizeof(Word));
  if (compiled_) {
    compiled_(bytes, narrow, wide);
    return registers;
  }
  for (const Instruction& instruction : instructions_) {
    const std::uint32_t from = instruction.operands[0];
    if (instruction.op != kResize) {
      instruction.wide ? execute(instruction, wide, bytes) : execute(instruction, narrow, bytes);
    } else if (instruction.wide) {
      fill(wide[instruction.target], [&](size_t i) { return narrow[from][i]; });
    } else {
      fill(narrow[instruction.target], [&](size_t i) { return wide[from][i]; });
    }
  }
  return registers;
}

}  // namespace kr::interpreter
