#include "check/result.hpp"

namespace kr::check {

void Options::tell_if_violated(const PropertyResult& property) const {
  if (on_violation && property.verdict == Verdict::Violated) on_violation(property);
}

// A run in which every property is vacuous has checked nothing.
Verdict Result::verdict() const {
  const auto any = [&](Verdict verdict) {
    return std::ranges::any_of(properties,
                               [&](const PropertyResult& each) { return each.verdict == verdict && !each.is_advice; });
  };
  if (any(Verdict::Violated)) return Verdict::Violated;
  const bool open =
      any(Verdict::Inconclusive) || !stopped.empty() || std::ranges::all_of(properties, &PropertyResult::vacuous);
  return open ? Verdict::Inconclusive : Verdict::Holds;
}

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"holds", "violated", "inconclusive"};
  return kNames.at(static_cast<size_t>(verdict));
}

const char* name_of(Basis basis) {
  constexpr std::array kNames{"exact", "slices", "run"};
  return kNames.at(static_cast<size_t>(basis));
}

}  // namespace kr::check
