// A verdict on a cluster of any size, one family of workloads at a time. docs/scale.md has the rule.
#pragma once

#include <functional>

#include "driver/slices/searcher.hpp"

namespace kr::slices {

struct Brief {
  driver::Method& method;
  // Asked once, when a slice first has a doubt: the result of a search of the whole, if that is worth a try. If the
  // search came to its end, that is the answer.
  std::function<std::optional<check::Result>()> second_opinion{};
  bool counts_always = false;  // However few the pods are.
  Precedents* precedents = nullptr;
};

// A run that is cut short keeps what it has decided. Throws InputError.
check::Result decide_by_slices(driver::Programs& programs, const kube::Subject& subject, const check::Options& options,
                               Brief brief, Budget& budget);

}  // namespace kr::slices
