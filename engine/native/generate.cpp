#include "native/generate.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "core/effect.hpp"

namespace kr::native {
namespace {

using core::Expr;
using core::Op;

constexpr const char* kPreamble = R"(#include <stddef.h>
#include <stdint.h>
typedef uint64_t word;
typedef int64_t num;
)";

class Generator {
 public:
  explicit Generator(const core::KernelSource& source)
      : source_(source), pool_(source.model.pool), words_(source.layout.words) {}

  std::string run() {
    write("{}", kPreamble);
    expand();
    for (size_t which = 0; which < source_.probes.size(); ++which) probe(which);
    write("void kr_probe(size_t which, const word* in, size_t count, word* rows) {{\nswitch (which) {{\n");
    for (size_t which = 0; which < source_.probes.size(); ++which)
      write("case {0}: probe{0}(in, count, rows); break;\n", which);
    write("}}\n}}\n");
    return std::move(text_);
  }

 private:
  template <class... Arguments>
  void write(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
  }

  [[nodiscard]] std::string name(Expr expr) const {
    return pool_.is_constant(expr) ? fmt::format("(num){}", pool_.range(expr).lo) : fmt::format("e{}", expr);
  }

  [[nodiscard]] std::string definition(const core::Node& node) const {
    if (node.op == Op::Slot) {
      const core::Field& field = source_.layout.fields[node.slot];
      return fmt::format("(num)(w{} >> {} & {}u) + {}", field.word, field.shift, field.mask, field.base);
    }
    // In the order of Op, from Not.
    constexpr std::array kForms{"{0} ^ 1",
                                "{0} & {1}",
                                "{0} | {1}",
                                "{0} == {1}",
                                "{0} < {1}",
                                "{0} + {1}",
                                "{0} - {1}",
                                "{0} * {1}",
                                "{1} ? {0} / {1} : 0",
                                "{1} ? {0} % {1} : 0",
                                "{0} < {1} ? {0} : {1}",
                                "{0} < {1} ? {1} : {0}",
                                "{0} ? {1} : {2}"};
    return fmt::format(fmt::runtime(kForms.at(static_cast<size_t>(node.op) - static_cast<size_t>(Op::Not))),
                       name(node.operands[0]), name(node.operands[1]), name(node.operands[2]));
  }

  // What `roots` need that is not in scope yet, in an order in which it can be defined.
  [[nodiscard]] std::vector<Expr> missing(std::vector<Expr> roots) const {
    std::unordered_set<Expr> found;
    while (!roots.empty()) {
      const Expr expr = roots.back();
      roots.pop_back();
      if (pool_.is_constant(expr) || defined_.contains(expr) || !found.insert(expr).second) continue;
      roots.insert(roots.end(), pool_[expr].operands.begin(), pool_[expr].operands.end());
    }
    std::vector<Expr> ordered(found.begin(), found.end());
    std::ranges::sort(ordered);
    return ordered;
  }

  void define(const std::vector<Expr>& exprs, bool stays_in_scope) {
    for (const Expr expr : exprs) write("const num e{} = {};\n", expr, definition(pool_[expr]));
    if (stays_in_scope) defined_.insert(exprs.begin(), exprs.end());
  }

  void begin_loop() {
    defined_.clear();
    write("for (size_t i = 0; i < count; ++i, in += {}) {{\n", words_);
    for (size_t w = 0; w < words_; ++w) write("const word w{0} = in[{0}];\n", w);
  }

  // Whether an action is enabled is hard to predict. So a successor that is cheap to make is always written, and is
  // kept by moving past it.
  void move(int index, const core::Action& action) {
    constexpr size_t kCheap = 12;
    const core::Effect effect = effect_of(action, pool_, source_.layout);
    std::vector<Expr> values;
    for (const auto& computed : effect.computed) values.push_back(computed.value);
    define(missing({action.fires}), true);
    const std::vector<Expr> needed = missing(values);
    const bool branches = needed.size() + 3 * (words_ - 1) + values.size() > kCheap;
    if (branches) write("if ({}) {{\n", name(action.fires));
    define(needed, !branches);
    for (size_t w = 0; w < words_; ++w) {
      write("out[n * {0} + {1}] = (w{1} & {2}u) | {3}u", words_, w, effect.keep[w], effect.set[w]);
      for (const auto& [field, value] : effect.computed) {
        if (field.word == static_cast<int>(w))
          write(" | ((word){} - (word){}) << {}", name(value), field.base, field.shift);
      }
      write(";\n");
    }
    write("causes[n] = i << {} | {};\n", core::kActionBits, index);
    branches ? write("++n;\n}}\n") : write("n += {};\n", name(action.fires));
  }

  void expand() {
    write(
        "size_t kr_expand(const word* restrict in, size_t count, word* restrict out, uint32_t* restrict causes) {{\n");
    write("size_t n = 0;\n");
    begin_loop();
    const std::vector<core::Action>& actions = source_.model.actions;
    for (size_t index = 0; index < actions.size(); ++index) {
      if (actions[index].fires != core::kFalse) move(static_cast<int>(index), actions[index]);
    }
    write("}}\nreturn n;\n}}\n");
  }

  void probe(size_t which) {
    const core::Probe& conditions = source_.probes[which];
    const size_t row = core::row_words(conditions);
    write("static void probe{}(const word* restrict in, size_t count, word* restrict rows) {{\n", which);
    begin_loop();
    define(missing(conditions), true);
    for (size_t w = 0; w < row; ++w) {
      write("rows[i * {} + {}] = 0", row, w);
      for (size_t bit = w * 64; bit < std::min(conditions.size(), (w + 1) * 64); ++bit) {
        write(" | (word){} << {}", name(conditions[bit]), bit % 64);
      }
      write(";\n");
    }
    write("}}\n}}\n");
  }

  const core::KernelSource& source_;
  const core::Pool& pool_;
  size_t words_;
  std::string text_;
  std::unordered_set<Expr> defined_;
};

}  // namespace

std::string generate_c(const core::KernelSource& source) { return Generator(source).run(); }

}  // namespace kr::native
