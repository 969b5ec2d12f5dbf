#include "driver/exact/shrinking.hpp"

#include <fmt/core.h>

#include <cmath>

namespace kr::driver {
namespace {

double bits_in(const core::Model& model) {
  double bits = 0;
  for (const core::Slot& slot : model.slots) bits += std::log2(static_cast<double>(slot.range.span()) + 1);
  return bits;
}

}  // namespace

std::vector<std::string> ways_to_shrink(const kube::Subject& subject, const core::Family& family,
                                        const core::Model& model) {
  constexpr size_t kMostTried = 16;
  constexpr size_t kMostNamed = 3;
  // A manifest's counts become the model's size in the loader, where no trial of the model can find them.
  if (subject.has_manifests) {
    return {"--set max_replicas=1 or --set pods_per_job=1, which are then reported as scope limits",
            "one --event or --fault at a time, and a count on each fault, as in --fault NAME=1"};
  }
  std::vector<std::pair<double, std::string>> savings;
  size_t tried = 0;
  for (const core::Parameter& parameter : model.parameters) {
    if (!parameter.type->is(core::Type::Kind::Int) || parameter.number < 2 || ++tried > kMostTried) continue;
    const std::string less = std::to_string(std::min(parameter.number - 1, parameter.number * 2 / 3));
    try {
      const double saved = bits_in(model) - bits_in(family({.settings = {{parameter.name, {less}}}}));
      if (saved > 0)
        savings.emplace_back(saved, fmt::format("--set {}={}, in place of {}", parameter.name, less, parameter.value));
    } catch (const InputError&) {
      continue;
    }
  }
  std::ranges::sort(savings, std::greater());
  std::vector<std::string> advice;
  for (size_t index = 0; index < std::min(savings.size(), kMostNamed); ++index) advice.push_back(savings[index].second);
  return advice;
}

}  // namespace kr::driver
