#include "proof/reach/proof.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "core/reduce.hpp"
#include "proof/reach/attempt.hpp"

namespace kr::reach {
namespace {

bool refute(Unrolling& unrolling, std::string_view claim, const z3::expr& refutation, smt::Certificate* certificate) {
  z3::solver solver = unrolling.solver();
  solver.add(refutation);
  if (satisfiable(solver.check())) return false;
  if (certificate != nullptr) certificate->add(claim, refutation);
  return true;
}

}  // namespace

Proof::Proof(const System& system, Expr goals) : home_(system), goals_(goals) {
  add("the variables are in range", home_.in_range());
}

void Proof::add(std::string name, const z3::expr& formula, size_t depth) {
  claims_.push_back({std::move(name), home_.at(formula), depth});
}

z3::expr Proof::known(Unrolling& unrolling) const {
  z3::expr_vector all = unrolling.list();
  for (const Claim& claim : claims_) all.push_back(unrolling.at(claim.formula));
  return z3::mk_and(all);
}

bool Proof::stands(Unrolling& unrolling, smt::Certificate* certificate) const {
  const z3::expr everything = known(unrolling) && !unrolling.at(goals_);
  z3::expr_vector earlier = unrolling.list();
  earlier.push_back(unrolling.context().bool_val(true));
  for (const auto& [name, formula, depth] : claims_) {
    const z3::expr fails = z3::mk_and(earlier) && !unrolling.at(formula);
    z3::expr_vector path = unrolling.list();
    path.push_back(unrolling.context().bool_val(true));
    for (size_t steps = 0; steps < depth; ++steps) {
      const std::string when = steps == 0 ? "at the start" : fmt::format("{} from the start", counted(steps, "step"));
      const z3::expr base = unrolling.initial() && z3::mk_and(path) && unrolling.at(fails, steps);
      if (!refute(unrolling, fmt::format("Initiation: {}, {}.", when, name), base, certificate)) return false;
      path.push_back(unrolling.at(everything, steps) && unrolling.transition(steps));
    }
    const std::string claim =
        fmt::format("Consecution: after {} from where all the claims are true, {}.", counted(depth, "step"), name);
    if (!refute(unrolling, claim, z3::mk_and(path) && unrolling.at(fails, depth), certificate)) return false;
    earlier.push_back(unrolling.at(formula));
  }
  return excludes_goals(unrolling, certificate);
}

bool Proof::excludes_goals(Unrolling& unrolling, smt::Certificate* certificate) const {
  return refute(unrolling, "Safety: where the claims above are true, nothing is violated.",
                known(unrolling) && unrolling.at(goals_), certificate);
}

bool certify_ranges(core::Model model, Expr assumption, smt::Certificate& certificate, Budget& budget, Millis time) {
  // With a goal that reads each slot, only the ranges are reduced.
  core::Model narrowed = model;
  std::vector<core::Goal> readers;
  readers.reserve(model.slots.size());
  for (int slot = 0; slot < std::ssize(model.slots); ++slot)
    readers.push_back({narrowed.pool.slot(slot, model.slots[slot].range)});
  core::reduce(narrowed, readers, budget);
  if (std::ranges::equal(model.slots, narrowed.slots, {}, &core::Slot::range, &core::Slot::range)) return true;

  System whole(model, assumption, std::vector<bool>(model.actions.size()));
  for (auto& [variable, range] : whole.bounds) {
    if (whole.variables[variable].kind == Variable::Kind::Slot)
      range = narrowed.slots[whole.variables[variable].index].range;
  }
  bool stands = false;
  return attempt(whole, budget, time,
                 [&](Unrolling& unrolling, Budget& share) {
                   const z3::expr ranges = unrolling.in_range();
                   stands = refute(unrolling, "The whole model starts within the ranges to which it is narrowed below.",
                                   unrolling.initial() && !ranges, &certificate) &&
                            refute(unrolling, "No step of the whole model leaves those ranges.",
                                   ranges && unrolling.transition(0) && !unrolling.at(ranges, 1), &certificate);
                   share.check();
                 }) &&
         stands;
}

}  // namespace kr::reach
