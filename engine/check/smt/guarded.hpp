#pragma once

#include <z3++.h>

#include <string>

#include "base/budget.hpp"
#include "base/error.hpp"

namespace kr::smt {

// Runs `work`, which uses Z3, under the budget. An answer that was interrupted is no answer, whatever it says, so this
// then throws Stopped. Z3 remembers an interruption: the context is of no more use after one.
template <class Work>
auto guarded(z3::context& context, Budget& budget, Work work) {
  const Budget::Alarm alarm(budget, [&] { context.interrupt(); });
  try {
    budget.check();
    auto result = work();
    budget.check();
    return result;
  } catch (const z3::exception& failure) {
    budget.check();
    if (std::string_view(failure.msg()) == "out of memory") throw std::bad_alloc();
    throw InternalError(std::string("Z3 failed: ") + failure.msg());
  }
}

}  // namespace kr::smt
