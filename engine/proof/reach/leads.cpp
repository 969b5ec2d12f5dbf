#include "proof/reach/leads.hpp"

#include <set>

namespace kr::reach {
namespace {

// Zones as far as the clocks of some leads go. Many are then alike.
class Shadows {
 public:
  // The most that each clock can be ahead of each, as tight as the others imply.
  using Matrix = std::vector<Millis>;

  explicit Shadows(const std::vector<Lead>& leads) {
    std::set<int> clocks{search::Zone::kZero};
    for (const Lead& lead : leads) clocks.insert({lead.ahead, lead.behind});
    clocks_.assign(clocks.begin(), clocks.end());
  }

  [[nodiscard]] Matrix of(const search::Zone& zone) const {
    Matrix matrix;
    matrix.reserve(clocks_.size() * clocks_.size());
    for (const int ahead : clocks_) {
      for (const int behind : clocks_) matrix.push_back(zone.lead(ahead, behind));
    }
    return matrix;
  }

  [[nodiscard]] Millis least(const Matrix& matrix, const Lead& lead) const {
    return -matrix[index(lead.behind) * clocks_.size() + index(lead.ahead)];
  }

  // False if no readings are left.
  bool cut(Matrix& matrix, const std::vector<Lead>& leads) const {
    const size_t side = clocks_.size();
    for (const Lead& lead : leads) {
      if (lead.most < least(matrix, lead)) return false;
      const size_t ahead = index(lead.ahead);
      const size_t behind = index(lead.behind);
      for (size_t i = 0; i < side; ++i) {
        const Millis so_far = sum(matrix[i * side + ahead], lead.most);
        for (size_t j = 0; j < side && so_far < kUnbounded; ++j)
          matrix[i * side + j] = std::min(matrix[i * side + j], sum(so_far, matrix[behind * side + j]));
      }
    }
    return true;
  }

 private:
  static Millis sum(Millis a, Millis b) { return a >= kUnbounded || b >= kUnbounded ? kUnbounded : a + b; }
  [[nodiscard]] size_t index(int clock) const { return std::ranges::lower_bound(clocks_, clock) - clocks_.begin(); }

  std::vector<int> clocks_;
};

}  // namespace

std::vector<bool> zones_within(const std::vector<search::Zone>& zones, const std::vector<Lead>& leads) {
  const Shadows shadows(leads);
  std::vector<bool> within;
  for (const search::Zone& zone : zones) {
    Shadows::Matrix matrix = shadows.of(zone);
    within.push_back(shadows.cut(matrix, leads));
  }
  return within;
}

bool loosen(std::vector<Lead>& leads, const std::vector<const search::Zone*>& zones) {
  const Shadows shadows(leads);
  std::set<Shadows::Matrix> matrices;
  for (const search::Zone* zone : zones) matrices.insert(shadows.of(*zone));
  // The least that the lead is in any of the zones, where the others are kept to.
  const auto least_of = [&](const Lead& lead, const std::vector<Lead>& others) {
    std::optional<Millis> least;
    for (Shadows::Matrix matrix : matrices) {
      if (shadows.cut(matrix, others)) least = std::min(least.value_or(kUnbounded), shadows.least(matrix, lead));
    }
    return least;
  };
  if (least_of({}, leads)) return false;
  for (const bool stretching : {false, true}) {
    for (auto i = std::ssize(leads); i-- > 0;) {
      std::vector<Lead> others = leads;
      others.erase(others.begin() + i);
      if (const std::optional<Millis> least = least_of(leads[i], others); !least) {
        leads = std::move(others);
      } else if (stretching) {
        leads[i].most = *least - 1;
      }
    }
  }
  return true;
}

}  // namespace kr::reach
