#include "runs/conform/abstraction.hpp"

#include <map>

namespace kr::conform {
namespace {

using core::Expr;
using core::Op;

constexpr std::uint64_t kMostValues = 64;
constexpr size_t kMostCases = 8192;

class Forgetter {
 public:
  Forgetter(core::Pool& pool, const std::vector<bool>& kept)
      : pool_(pool), reading_(core::fold<Reads>(pool, [&kept](Expr, const core::Node& node, const auto& operand) {
          Reads reads{node.op == Op::Slot && kept[node.slot], node.op == Op::Slot && !kept[node.slot]};
          for (int i = 0; i < arity(node.op); ++i) {
            reads.kept |= operand(i).kept;
            reads.forgotten |= operand(i).forgotten;
          }
          return reads;
        })) {}

  [[nodiscard]] bool is_known(Expr expr) { return !reading_(expr).forgotten; }

  // By the values that they write: the conditions under which they may. Nothing if there are too many.
  std::optional<std::map<std::vector<Expr>, Expr>> cases(Expr guard, const std::vector<Expr>& values) {
    std::map<std::vector<Expr>, Expr> done;
    std::map<std::vector<Expr>, Expr> open{{values, guard}};
    for (size_t splits = 0; !open.empty(); ++splits) {
      const auto [written, when] = *open.rbegin();
      open.erase(written);
      const auto unknown = std::ranges::find_if(written, [&](Expr value) { return !is_known(value); });
      if (unknown == written.end()) {
        add_case(done, written, may_be(when, true));
        continue;
      }
      const std::optional<Expr> part = part_to_split(*unknown);
      if (!part || splits > kMostCases) return {};
      const core::Range range = pool_.range(*part);
      for (core::Int value = range.lo; value <= range.hi; ++value) {
        const core::Rewriter fix = fixing(*part, value);
        std::vector<Expr> fixed(written.size());
        std::ranges::transform(written, fixed.begin(), std::cref(fix));
        add_case(open, fixed, fix(when));
      }
    }
    return done;
  }

 private:
  struct Reads {
    bool kept = false;
    bool forgotten = false;
  };

  void add_case(std::map<std::vector<Expr>, Expr>& cases, const std::vector<Expr>& written, Expr when) {
    if (when != core::kFalse) cases[written] = pool_.either(cases[written], when);
  }

  // The outermost that reads only forgotten slots, and has few values.
  std::optional<Expr> part_to_split(Expr expr) {
    const core::Node node = pool_[expr];
    if (!reading_(expr).kept && node.range.span() < kMostValues) return expr;
    for (int i = 0; i < arity(node.op); ++i) {
      if (!is_known(node.operands[i])) return part_to_split(node.operands[i]);
    }
    return {};
  }

  core::Rewriter fixing(Expr part, core::Int value) {
    return core::fold<Expr>(pool_, [this, part, value](Expr expr, const core::Node& node, const auto& operand) {
      if (expr == part) return pool_.constant(value);
      std::array<Expr, 3> operands{};
      for (int i = 0; i < arity(node.op); ++i) operands[i] = operand(i);
      return arity(node.op) == 0 || operands == node.operands
                 ? expr
                 : pool_.make(node.op, operands[0], operands[1], operands[2]);
    });
  }

  // True wherever some values of the forgotten slots give the condition that truth, and perhaps elsewhere.
  Expr may_be(Expr condition, bool truth) {
    if (is_known(condition)) return truth ? condition : pool_.negate(condition);
    if (const auto known = possible_.find({condition, truth}); known != possible_.end()) return known->second;
    const core::Node node = pool_[condition];
    const auto [a, b, c] = node.operands;
    Expr result = core::kTrue;
    if (node.op == Op::Not) result = may_be(a, !truth);
    if (node.op == Op::And || node.op == Op::Or)
      result = pool_.make((node.op == Op::And) == truth ? Op::And : Op::Or, may_be(a, truth), may_be(b, truth));
    if (node.op == Op::Ite)
      result =
          pool_.either(pool_.both(may_be(a, true), may_be(b, truth)), pool_.both(may_be(a, false), may_be(c, truth)));
    return possible_[{condition, truth}] = result;
  }

  core::Pool& pool_;
  std::function<Reads(Expr)> reading_;
  std::map<std::pair<Expr, bool>, Expr> possible_;
};

}  // namespace

std::optional<Abstraction> abstract(const Problem& whole, size_t last, const std::vector<bool>& kept, Budget& budget) {
  Abstraction result{whole, {}};
  Problem& problem = result.problem;
  core::Model& model = problem.model;
  Forgetter forgetter(model.pool, kept);
  model.actions.clear();
  for (int index = 0; index < std::ssize(whole.model.actions); ++index) {
    budget.check();
    const core::Action& action = whole.model.actions[index];
    std::vector<core::Update> updates = action.updates;
    std::erase_if(updates, [&](const core::Update& update) { return !kept[update.slot]; });
    if (updates.empty()) continue;
    std::vector<Expr> values(updates.size());
    std::ranges::transform(updates, values.begin(), &core::Update::value);
    const auto cases = forgetter.cases(action.fires, values);
    if (!cases || model.actions.size() + cases->size() > kMostCases) return {};
    for (const auto& [written, when] : *cases) {
      // A value out of its slot's range comes only from values that the forgotten slots never have together.
      Expr fires = when;
      for (size_t i = 0; i < updates.size(); ++i) {
        updates[i].value = written[i];
        const core::Range range = model.slots[updates[i].slot].range;
        const Expr is_out = model.pool.either(model.pool.less(written[i], model.pool.constant(range.lo)),
                                              model.pool.less(model.pool.constant(range.hi), written[i]));
        fires = model.pool.both(fires, model.pool.negate(is_out));
      }
      model.actions.push_back({.declared = action.declared,
                               .in_library = action.in_library,
                               .guard = fires,
                               .fires = fires,
                               .updates = updates});
      result.originals.push_back(index);
    }
  }
  for (size_t slot = 0; slot < kept.size(); ++slot) {
    if (!kept[slot]) model.slots[slot].range.hi = model.slots[slot].range.lo;
  }
  problem.stages.resize(last + 1);
  for (Stage& stage : problem.stages) {
    std::erase_if(stage.conditions, [&](const Stage::Condition& condition) {
      return stage.is_hint() || !forgetter.is_known(problem.values[condition.cell]);
    });
  }
  std::ranges::replace_if(
      problem.values, [&](Expr value) { return !forgetter.is_known(value); }, core::kFalse);
  problem.cut = core::kFalse;
  return result;
}

}  // namespace kr::conform
