#include "proof/reach/patterns.hpp"

#include "proof/reach/cube.hpp"

namespace kr::reach {
namespace {

// Through the first two samples that differ in these variables.
std::optional<Literal> line_through(const Samples& samples, size_t x, size_t y) {
  for (size_t i = 1; i < samples.size(); ++i) {
    const Int run = samples[i][x] - samples[0][x];
    const Int rise = samples[i][y] - samples[0][y];
    if (run == 0 && rise == 0) continue;
    if (run == 0 || rise == 0) break;
    Literal line{{{x, rise}, {y, -run}}, 0, Literal::Relation::Equal};
    line.constant = -line.sum(samples[0]);
    return line;
  }
  return {};
}

void add_patterns(System& system, const Samples& samples, size_t x, size_t y, std::vector<Expr>& found) {
  const auto offer = [&](const Literal& literal) {
    for (size_t i = 0; i < samples.size(); ++i) {
      if (!literal.holds(samples[i])) return;
    }
    found.push_back(condition_of(system, literal));
  };
  for (const Int gap : {-1, 0, 1}) {
    offer({{{x, 1}, {y, -1}}, gap});
    offer({{{x, -1}, {y, 1}}, gap});
  }
  try {
    if (const std::optional<Literal> line = line_through(samples, x, y)) offer(*line);
  } catch (const core::Overflow&) {
    // A line as steep as that is no pattern.
  }
}

}  // namespace

std::vector<Expr> open_ranges(System& system) {
  std::vector<Expr> found;
  for (const Variable& variable : system.variables) {
    if (variable.kind != Variable::Kind::Slot) continue;
    const Expr top = system.model.slots[variable.index].type->top;
    if (top != core::kFalse) found.push_back(system.at_most(variable.leaf, top));
  }
  return found;
}

std::vector<Expr> patterns_in(System& system, const Samples& samples) {
  constexpr size_t kMostNumbers = 24;
  std::vector<size_t> numbers;
  for (size_t place = 0; place < system.variables.size() && numbers.size() < kMostNumbers; ++place) {
    if (system.variables[place].wide) numbers.push_back(place);
  }
  std::vector<Expr> found;
  for (size_t i = 0; i < numbers.size(); ++i) {
    for (size_t j = 0; j < i; ++j) add_patterns(system, samples, numbers[j], numbers[i], found);
  }
  return found;
}

}  // namespace kr::reach
