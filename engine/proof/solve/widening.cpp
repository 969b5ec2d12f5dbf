#include "proof/solve/widening.hpp"

#include "check/smt/guarded.hpp"

namespace kr::solve {
namespace {

// In Z3's own units of work: about a second.
constexpr unsigned kEffortPerBox = 5'000'000;

// The pool has simplified with the slots' ranges in mind, so they have to be stated.
z3::expr breach_in_range(smt::Encoding& encoding, const core::Model& open, Expr breach) {
  z3::expr_vector facts(encoding.context);
  facts.push_back(encoding.truth(breach));
  for (const core::Op when : {core::Op::Slot, core::Op::Old}) {
    for (const int slot : open.pool.reads({&breach, 1}, when))
      facts.push_back(encoding.between(encoding.variable(slot, when), open.slots[slot].range));
  }
  return z3::mk_and(facts);
}

z3::expr inside(smt::Encoding& encoding, const Box& box) {
  z3::expr_vector sides(encoding.context);
  for (int index = 0; index < std::ssize(box); ++index)
    sides.push_back(encoding.between(encoding.unknown(index), box[index]));
  return z3::mk_and(sides);
}

}  // namespace

std::optional<Box> widest_box(core::Model& open, Expr breach, const Point& point, const Grid& grid, Budget& budget) {
  smt::Encoding encoding(open);
  return smt::guarded(encoding.context, budget, [&]() -> std::optional<Box> {
    z3::solver solver = encoding.solver();
    solver.set("rlimit", kEffortPerBox);
    solver.add(breach_in_range(encoding, open, breach));
    const auto is_clear = [&](const Box& box) {
      solver.push();
      solver.add(inside(encoding, box));
      const bool clear = solver.check() == z3::unsat;
      solver.pop();
      return clear;
    };
    Box box;
    for (const Int value : point) box.push_back({value, value});
    if (!is_clear(box)) return {};
    for (size_t i = 0; i < box.size(); ++i) {
      for (Int core::Range::*side : {&core::Range::hi, &core::Range::lo}) {
        const Int step = side == &core::Range::hi ? grid.steps()[i] : -grid.steps()[i];
        const auto reaches = [&](Int steps) {
          Box wider = box;
          wider[i].*side = point[i] + steps * step;
          return is_clear(wider);
        };
        Int too_far = (grid.whole()[i].*side - point[i]) / step;
        Int reached = reaches(too_far) ? too_far : 0;
        while (reached + 1 < too_far) {
          const Int tried = std::min(2 * reached + 1, reached + (too_far - reached) / 2);
          (reaches(tried) ? reached : too_far) = tried;
        }
        box[i].*side = point[i] + reached * step;
      }
    }
    return box;
  });
}

void certify_box(core::Model& open, Expr breach, const Box& box, const std::string& claim,
                 smt::Certificate& certificate) {
  smt::Encoding encoding(open);
  certificate.add(claim, breach_in_range(encoding, open, breach) && inside(encoding, box));
}

}  // namespace kr::solve
