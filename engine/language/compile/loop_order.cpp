#include "language/compile/loop_order.hpp"

namespace kr::compile {

void LoopOrder::note(const Storage& storage, int cell, const Access& access) {
  if (!shares(storage)) return;
  std::vector<Use>& uses = uses_[{storage.born, cell}];
  for (const Use& use : uses) {
    if (use.first_round != round_ && (use.access != access || access.kind == Access::Kind::Write)) {
      refuse("order-dependent", "the result of this loop depends on its order, and a symmetric type has none", span_,
             "one round writes what another uses; to pick a member, make it a parameter of the action");
    }
  }
  if (std::ranges::find(uses, access, &Use::access) == uses.end()) uses.push_back({access, round_});
}

}  // namespace kr::compile
