#include "proof/reach/fence.hpp"

#include "base/error.hpp"

namespace kr::reach {

Fence::Fence(core::Model model, Expr assumption, Listing listing)
    : model_(std::move(model)),
      listing_(std::move(listing)),
      system_(model_, assumption, listing_.tracked),
      gaps_(system_, listing_) {}

bool Fence::covers(const core::Model& reduced) const {
  return std::ranges::equal(model_.slots, reduced.slots, [](const core::Slot& own, const core::Slot& other) {
    return other.range.single() || own.range == other.range;
  });
}

Expr Fence::outside(const Cube& cube) {
  Expr any = core::kFalse;
  for (const Literal& literal : cube)
    any = system_.pool.either(any, system_.pool.negate(condition_of(system_, literal)));
  return any;
}

z3::expr Fence::invariant(Unrolling& unrolling) {
  z3::expr_vector all = unrolling.list();
  all.push_back(unrolling.at(core::kTrue));
  for (const Cube& cube : cubes_) all.push_back(unrolling.at(outside(cube)));
  return z3::mk_and(all);
}

// One for each move that can change whether a point is in the cube.
std::vector<Fence::Way> Fence::ways_into(const Cube& cube) {
  Way inside;
  for (const Literal& literal : cube) inside.push_back(condition_of(system_, literal));
  std::vector<Way> ways;
  for (size_t move = 0; move < system_.moves.size(); ++move) {
    Way way;
    for (const Expr condition : inside) way.push_back(system_.before(move, condition));
    if (way == inside || std::ranges::count(way, core::kFalse) > 0) continue;
    way.push_back(system_.moves[move].enabled);
    ways.push_back(std::move(way));
  }
  return ways;
}

// Other actions' deadlines are the last resort. Z3 is much slower with them, and so is told only of those that matter.
std::optional<Expr> Fence::fact_against(const Point& point, const std::vector<Way>& ways) {
  const core::Evaluator value_of = system_.evaluator(point);
  const auto open = std::ranges::find_if(ways, [&](const Way& way) { return std::ranges::all_of(way, value_of); });
  if (open == ways.end()) throw InternalError("Z3 found a step that the model does not have");
  Way conditions = *open;
  const auto find_gap = [&] {
    return gaps_.around(after_some_delay(system_, implicant(system_, point, conditions)), point);
  };
  std::optional<Cube> gap = find_gap();
  const std::vector<Expr> deadlines = system_.pool.conjuncts(system_.in_time);
  if (!gap) {
    std::ranges::copy_if(deadlines, std::back_inserter(conditions), value_of);
    gap = find_gap();
  }
  if (gap) return outside(cubes_.emplace_back(std::move(*gap)));
  const auto missed = std::ranges::find_if_not(deadlines, value_of);
  if (missed == deadlines.end()) return {};
  return deadlines_.emplace_back(*missed);
}

bool Fence::block(const std::vector<Way>& ways, Unrolling& unrolling, z3::solver& solver, Budget& budget) {
  z3::expr_vector any = unrolling.list();
  any.push_back(unrolling.at(core::kFalse));
  for (const Way& way : ways) {
    z3::expr_vector all = unrolling.list();
    for (const Expr condition : way) all.push_back(unrolling.at(condition));
    any.push_back(z3::mk_and(all));
  }
  z3::expr_vector learnt = unrolling.list();
  solver.push();
  solver.add(z3::mk_or(any));
  while (satisfiable(solver.check())) {
    const Point point = unrolling.point(solver.get_model(), 0);
    budget.check();
    const std::optional<Expr> fact = fact_against(point, ways);
    if (!fact) return false;
    learnt.push_back(unrolling.at(*fact));
    solver.add(learnt.back());
  }
  budget.check();
  solver.pop();
  solver.add(learnt);
  return true;
}

bool Fence::complete(Expr target, Unrolling& unrolling, Budget& budget) {
  unrolling.expect_clauses();
  z3::solver solver = unrolling.solver();
  solver.add(unrolling.in_range() && unrolling.choices(0)[0] >= 0 && invariant(unrolling));
  for (const Expr deadline : deadlines_) solver.add(unrolling.at(deadline));
  bool possible = block({{target}}, unrolling, solver, budget);
  for (; possible && justified_ < cubes_.size(); ++justified_)
    possible = block(ways_into(cubes_[justified_]), unrolling, solver, budget);
  if (!possible) cubes_.resize(completed_);
  justified_ = completed_ = cubes_.size();
  return possible;
}

}  // namespace kr::reach
