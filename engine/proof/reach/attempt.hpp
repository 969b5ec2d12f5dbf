#pragma once

#include "base/budget.hpp"
#include "proof/reach/unrolling.hpp"

namespace kr::reach {

// Gives `work(unrolling, share)` a new unrolling and some of the budget. False if that ran out, or if Z3 or our own
// arithmetic could not cope. Work should keep nothing that Z3 said unless `share.check()` passes afterwards.
template <class Work>
bool attempt(const System& system, Budget& budget, Millis time, Work work) {
  budget.check();
  Unrolling unrolling(system);
  Budget share(budget, time);
  try {
    const Budget::Alarm alarm(share, [&] { unrolling.context().interrupt(); });
    work(unrolling, share);
    return true;
  } catch (const z3::exception& failure) {
    if (std::string_view(failure.msg()) == "out of memory") throw std::bad_alloc();
  } catch (const core::Overflow&) {
  } catch (const Stopped&) {
  } catch (const std::logic_error&) {
    if (!share.exhausted()) throw;  // Otherwise it may be about what Z3 said once it was interrupted.
  }
  budget.check();
  return false;
}

}  // namespace kr::reach
