// Random draws that are the same with every compiler and standard library, unlike the standard distributions.
// Callers keep that true by never making two draws in operands or arguments whose order is unspecified.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "plain/model.hpp"

namespace plain {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  Number below(Number bound) { return static_cast<Number>(engine_()) % bound; }
  Number between(Number low, Number high) { return low + below(high - low + 1); }
  bool one_in(Number odds) { return below(odds) == 0; }

  template <typename Item>
  Item pick(const std::vector<Item>& items) {
    return items.at(below(std::ssize(items)));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace plain
