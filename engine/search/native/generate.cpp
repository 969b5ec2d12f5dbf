#include "search/native/generate.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <set>

namespace kr::native {
namespace {

using core::Op;
using interpreter::Tape;

// A column is done a vector at a time. Narrow values stay in the processor's registers, and wide ones in their columns.
constexpr const char* kPreamble = R"(#include <stdint.h>
#ifdef __AVX2__
#define L 32
#else
#define L 16
#endif
typedef int8_t N __attribute__((vector_size(L)));
typedef uint8_t B __attribute__((vector_size(L)));
#define EACH for (int j = 0; j < L; ++j)
#define TAPE(name) __attribute__((noinline)) static void name(const B (*restrict b)[64 / L], N (*restrict n)[64 / L], \
  int64_t (*restrict w)[64 / L][L])
)";
static_assert(core::kBatch == 64);

// A comparison of vectors gives -1 for true. Null where there is no instruction for vectors.
const char* vector_form(Op op) {
  switch (op) {
    case Op::Not: return "{0}^1";
    case Op::And: return "{0}&{1}";
    case Op::Or: return "{0}|{1}";
    case Op::Eq: return "-({0}=={1})";
    case Op::Lt: return "-({0}<{1})";
    case Op::Add: return "{0}+{1}";
    case Op::Sub: return "{0}-{1}";
    case Op::Mul: return "{0}*{1}";
    case Op::Min: return "{1}^(({0}^{1})&({0}<{1}))";
    case Op::Max: return "{0}^(({0}^{1})&({0}<{1}))";
    case Op::Ite: return "{2}^(({1}^{2})&-{0})";
    default: return nullptr;
  }
}

const char* lane_form(Op op) {
  switch (op) {
    case Tape::kResize: return "{0}";
    case Op::Eq: return "{0}=={1}";
    case Op::Lt: return "{0}<{1}";
    case Op::Div: return "{1}?{0}/{1}:0";
    case Op::Mod: return "{1}?{0}%{1}:0";
    case Op::Min: return "{0}<{1}?{0}:{1}";
    case Op::Max: return "{0}<{1}?{1}:{0}";
    default: return vector_form(op);
  }
}

std::span<const std::uint32_t> narrow_operands(const Tape::Instruction& instruction) {
  const bool are_wide = instruction.wide != (instruction.op == Tape::kResize);
  return std::span(instruction.operands).first(are_wide ? 0 : Tape::operand_count(instruction));
}

class Generator {
 public:
  Generator(const Tape& tape, std::string& text) : tape_(tape), text_(text), last_uses_(tape.instructions().size()) {
    std::map<std::uint32_t, size_t> writers;
    for (size_t at = 0; at < last_uses_.size(); ++at) {
      const Tape::Instruction& instruction = tape.instructions()[at];
      for (const std::uint32_t index : narrow_operands(instruction)) last_uses_[writers.at(index)] = at;
      if (!instruction.wide) writers[instruction.target] = at;
    }
    for (const auto& [wide, index] : tape.results()) {
      if (!wide) last_uses_[writers.at(index)] = SIZE_MAX;
    }
  }

  // As a function of its own, since a compiler's time grows faster than a function's length. Between two parts, each
  // narrow value that is still needed is in its column.
  void write_part(size_t first, size_t end) {
    const std::span<const Tape::Instruction> instructions = tape_.instructions();
    std::set<std::uint32_t> declared;
    write("for (int i = 0; i < 64 / L; ++i) {{\n");
    for (size_t at = first; at < end; ++at) {
      const Tape::Instruction& instruction = instructions[at];
      for (const std::uint32_t index : narrow_operands(instruction)) {
        if (declared.insert(index).second) write("N r{0}=n[{0}][i];", index);
      }
      if (!instruction.wide && declared.insert(instruction.target).second) write("N r{};", instruction.target);
      translate(instruction);
      if (!instruction.wide && last_uses_[at] >= end) write("n[{0}][i]=r{0};", instruction.target);
      write("\n");
    }
    write("}}\n");
  }

 private:
  template <class... Arguments>
  void write(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
  }

  static std::string lane(bool wide, std::uint32_t index) {
    return wide ? fmt::format("w[{}][i][j]", index) : fmt::format("r{}[j]", index);
  }

  // The bytes that a field lies in, each moved to its place in the field's code.
  static std::string code_of(const core::Field& field, const char* byte_form) {
    std::string code;
    for (int low = field.shift / 8 * 8; low < field.shift + static_cast<int>(std::bit_width(field.mask)); low += 8) {
      code += code.empty() ? "" : "|";
      code += fmt::format(fmt::runtime(byte_form), field.word * 8 + low / 8);
      code += low < field.shift ? fmt::format(">>{}", field.shift - low) : fmt::format("<<{}", low - field.shift);
    }
    return fmt::format("(({})&{})", code, field.mask);
  }

  // A constant is a field of no bits. Narrow arithmetic is modulo 256.
  void load(const Tape::Instruction& instruction, core::Field field) {
    if (instruction.wide) {
      write("EACH {}=(int64_t){}+{};", lane(true, instruction.target),
            field.mask == 0 ? "0" : code_of(field, "(uint64_t)b[{}][i][j]"), field.base);
      return;
    }
    field.mask &= UINT8_MAX;
    write("r{}=(N)({}+{});", instruction.target, field.mask == 0 ? "(B){0}" : code_of(field, "b[{}][i]"),
          static_cast<std::uint8_t>(field.base));
  }

  void translate(const Tape::Instruction& instruction) {
    if (instruction.op == Op::Slot || instruction.op == Op::Const) return load(instruction, tape_.field(instruction));
    const bool as_vector = !instruction.wide && vector_form(instruction.op) != nullptr;
    const auto operand = [&](size_t which) {
      const std::uint32_t index = instruction.operands.at(which);
      return as_vector ? fmt::format("r{}", index) : lane(instruction.wide != (instruction.op == Tape::kResize), index);
    };
    as_vector ? write("r{}=", instruction.target) : write("EACH {}=", lane(instruction.wide, instruction.target));
    write(fmt::runtime((as_vector ? vector_form : lane_form)(instruction.op)), operand(0), operand(1), operand(2));
    write(";");
  }

  const Tape& tape_;
  std::string& text_;
  std::vector<size_t> last_uses_;  // Of each instruction's value, if it is narrow.
};

}  // namespace

std::string generate_c(std::span<const Tape> tapes) {
  std::string text = kPreamble;
  std::string names;
  for (size_t index = 0; index < tapes.size(); ++index) {
    constexpr size_t kInAPart = 256;
    Generator generator(tapes[index], text);
    const size_t size = tapes[index].instructions().size();
    std::string calls;
    for (size_t first = 0; first < size; first += kInAPart) {
      text += fmt::format("TAPE(part{}_{}) {{\n", index, first);
      generator.write_part(first, std::min(first + kInAPart, size));
      text += "}\n";
      calls += fmt::format("part{}_{}(b,n,w);", index, first);
    }
    text += fmt::format("TAPE(tape{}) {{{}}}\n", index, calls);
    names += fmt::format("(void (*)(void))tape{},", index);
  }
  return text + fmt::format("void (*const kr_tapes[])(void) = {{{}}};\n", names);
}

}  // namespace kr::native
