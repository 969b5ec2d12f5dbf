#include "proof/solve/findings.hpp"

namespace kr::solve {
namespace {

// Where all the properties hold or, with `holding` false, where none fails.
Expr all_of(core::Pool& pool, const std::vector<Concern>& concerns, bool holding) {
  std::map<std::string, Expr> by_name;
  for (const Concern& concern : concerns) {
    const Expr here = holding ? concern.holds : pool.negate(concern.fails);
    Expr& all = by_name.try_emplace(concern.name, here).first->second;
    all = concern.needs_a_witness ? pool.either(all, here) : pool.both(all, here);
  }
  Expr all = core::kTrue;
  for (const auto& [name, where] : by_name) all = pool.both(all, where);
  return all;
}

}  // namespace

Expr Findings::safe(core::Pool& pool) const { return pool.both(all_of(pool, concerns, true), pool.negate(broken)); }

Expr Findings::unsafe(core::Pool& pool) const {
  return pool.either(pool.negate(all_of(pool, concerns, false)), broken);
}

Expr Findings::open(core::Pool& pool) const {
  return pool.negate(pool.either(pool.either(safe(pool), unsafe(pool)), given_up));
}

}  // namespace kr::solve
