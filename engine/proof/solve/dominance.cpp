#include "proof/solve/dominance.hpp"

#include "core/stall.hpp"

namespace kr::solve {
namespace {

using core::Claim;
using core::Expr;
using core::kFalse;
using core::kTrue;
using core::Op;

// An action of either model, in the open one's pool.
struct Conduct {
  Expr guard;
  Expr fires;
  Expr fails;
  Expr after;
  Expr within;
  std::map<int, Expr> updates;
};

class Comparison {
 public:
  Comparison(core::Model& open, const core::Model& closed, Direction direction)
      : pool_(open.pool),
        open_{open, [](Expr expr) { return expr; }},
        closed_{closed, core::fold<Expr>(closed.pool,
                                         [&open](Expr, const core::Node& node, const auto& operand) {
                                           if (node.op == Op::Const) return open.pool.constant(node.range.lo);
                                           const int count = arity(node.op);
                                           if (count == 0)
                                             return open.pool.slot(node.slot, open.slots[node.slot].range, node.op);
                                           return open.pool.make(node.op, operand(0), count > 1 ? operand(1) : 0,
                                                                 count > 2 ? operand(2) : 0);
                                         })},
        narrow_(direction == Direction::FewerRuns ? open_ : closed_),
        wide_(direction == Direction::FewerRuns ? closed_ : open_) {}

  void same_start(core::Model& open) {
    for (size_t index = 0; index < open.initial.size(); ++index) {
      const std::vector<Expr> cells = open.start(index);
      for (size_t slot = 0; slot < cells.size(); ++slot)
        require(pool_.equal(cells[slot], pool_.constant(closed_.model.initial[index][slot])));
    }
  }

  // The wider model may enable an action more often, provided that this never obliges it to take the action.
  void steps_carry_over(bool fairness_matters, bool same_guards) {
    for (size_t index = 0; index < wide_.model.actions.size(); ++index) {
      const Conduct narrow = conduct(narrow_, index);
      const Conduct wide = conduct(wide_, index);
      const bool obliged = pool_.range(wide.within).lo < kUnbounded ||
                           (fairness_matters && wide_.model.actions[index].fairness != core::Fairness::None);
      require(obliged || same_guards ? pool_.equal(narrow.guard, wide.guard) : implies(narrow.guard, wide.guard));
      for (const Expr claim : {pool_.equal(narrow.fires, wide.fires), implies(narrow.fails, wide.fails),
                               no_more(wide.after, narrow.after), no_more(narrow.within, wide.within)})
        require(implies(narrow.guard, claim));
      for (const Conduct* either : {&narrow, &wide}) {
        for (const auto& [slot, value] : either->updates)
          require(implies(narrow.fires, pool_.equal(next(narrow, slot), next(wide, slot))));
      }
    }
  }

  void findings_carry_over(size_t index) {
    const core::Property& narrow = narrow_.model.properties[index];
    const core::Property& wide = wide_.model.properties[index];
    require(narrow.claim == wide.claim && narrow.of_steps == wide.of_steps ? kTrue : kFalse);
    const bool sought = narrow.kind == core::PropertyKind::Reachable || narrow.kind == core::PropertyKind::Rate;
    for (size_t i = 0; i < narrow.cases.size(); ++i) {
      using Case = core::Property::Case;
      const auto ordered = [&](Expr Case::*part, bool rises) {
        const Expr in_narrow = narrow_.term(narrow.cases[i].*part);
        const Expr in_wide = wide_.term(wide.cases[i].*part);
        require(rises ? no_more(in_narrow, in_wide) : no_more(in_wide, in_narrow));
      };
      ordered(&Case::condition, sought);
      ordered(&Case::premise, true);
      ordered(&Case::assuming, true);
      ordered(&Case::time_term, narrow.claim == Claim::Rate);
      ordered(&Case::most_term, false);
    }
  }

  void no_new_errors(size_t property) {
    require(implies(any(open_, open_.model.errors), any(closed_, closed_.model.errors)));
    require(implies(any(open_, open_.model.properties[property].errors),
                    any(closed_, closed_.model.properties[property].errors)));
  }

  // As in search/timelock.hpp: either nothing stalls, or each way out that the search found is still there.
  void time_passes(bool closed_stalls, bool plainly_passes) {
    const Expr zero = pool_.constant(0);
    for (size_t index = 0; index < open_.model.actions.size(); ++index) {
      const Conduct open = conduct(open_, index);
      const Conduct closed = conduct(closed_, index);
      require(implies(stalls(open), closed_stalls ? stalls(closed) : kFalse));
      const Expr still_at_once = implies(no_more(closed.after, zero), no_more(open.after, zero));
      const Expr same_times =
          pool_.both(pool_.equal(open.after, closed.after), pool_.equal(open.within, closed.within));
      if (closed_stalls) require(implies(open.guard, plainly_passes ? still_at_once : same_times));
    }
  }

  // Step by step, the runs that are compared stay in states that both models have.
  Expr breach() {
    Expr in_range = kTrue;
    for (const Op when : {Op::Slot, Op::Old}) {
      for (const int slot : pool_.reads({&broken_, 1}, when)) {
        const Expr value = pool_.slot(slot, open_.model.slots[slot].range, when);
        const core::Range range = closed_.model.slots[slot].range;
        in_range = pool_.both(
            in_range, pool_.both(no_more(pool_.constant(range.lo), value), no_more(value, pool_.constant(range.hi))));
      }
    }
    return pool_.both(in_range, broken_);
  }

 private:
  struct Side {
    const core::Model& model;
    core::Rewriter term;
  };

  void require(Expr claim) { broken_ = pool_.either(broken_, pool_.negate(claim)); }
  Expr implies(Expr a, Expr b) { return a == b ? kTrue : pool_.either(pool_.negate(a), b); }
  Expr no_more(Expr a, Expr b) { return pool_.negate(pool_.less(b, a)); }

  Expr any(const Side& side, const std::vector<core::Remark>& remarks) {
    Expr some = kFalse;
    for (const core::Remark& remark : remarks) some = pool_.either(some, side.term(remark.when));
    return some;
  }

  Conduct conduct(const Side& side, size_t index) {
    const core::Action& action = side.model.actions[index];
    Conduct result{side.term(action.guard), side.term(action.fires),  any(side, action.errors),
                   side.term(action.after), side.term(action.within), {}};
    for (const auto& [slot, value] : action.updates) result.updates[slot] = side.term(value);
    return result;
  }

  Expr next(const Conduct& action, int slot) {
    return action.updates.contains(slot) ? action.updates.at(slot) : pool_.slot(slot, open_.model.slots[slot].range);
  }

  Expr stalls(const Conduct& action) { return core::stalls(pool_, action.guard, action.after, action.within); }

  core::Pool& pool_;
  Side open_;
  Side closed_;
  const Side& narrow_;
  const Side& wide_;
  Expr broken_ = kFalse;
};

}  // namespace

bool same_shape(const core::Model& open, const core::Model& closed) {
  return open.initial.size() == closed.initial.size() &&
         std::ranges::equal(
             open.slots, closed.slots,
             [](const core::Slot& a, const core::Slot& b) { return a.name == b.name && a.range.covers(b.range); }) &&
         std::ranges::equal(open.actions, closed.actions, {}, &core::Action::id, &core::Action::id);
}

Expr breach_of_dominance(core::Model& open, const core::Model& closed, size_t property, Direction direction,
                         bool plainly_passes) {
  const Claim claim = closed.properties[property].claim;
  const bool fewer = direction == Direction::FewerRuns;
  const bool closed_stalls = fewer && std::ranges::any_of(closed.actions, [&](const core::Action& action) {
                               return closed.may_stop_time(action);
                             });
  Comparison comparison(open, closed, direction);
  comparison.same_start(open);
  comparison.steps_carry_over(claim != Claim::Safety && claim != Claim::Deadline && claim != Claim::Rate,
                              closed_stalls);
  comparison.findings_carry_over(property);
  if (fewer) {
    comparison.no_new_errors(property);
    comparison.time_passes(closed_stalls, plainly_passes);
  }
  return comparison.breach();
}

}  // namespace kr::solve
