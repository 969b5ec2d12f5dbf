#include "proof/solve/linear.hpp"

#include <numeric>

namespace kr::solve {
namespace {

Int exactly(core::Op op, Int a, Int b) { return core::apply(op, {a, a}, {b, b}, {}).lo; }

// Inequalities, without those that another one plainly implies.
class Inequalities {
 public:
  explicit Inequalities(const std::vector<core::Range>& kept) : kept_(kept) {}

  void add(Linear form) {
    Int divisor = form.constant;
    for (const auto& [variable, coefficient] : form.terms) divisor = std::gcd(divisor, coefficient);
    if (divisor > 1) {
      form.constant /= divisor;
      for (auto& [variable, coefficient] : form.terms) coefficient /= divisor;
    }
    if (never_negative(form)) return;
    std::vector<Linear>& alike = by_others_[{form.terms.lower_bound(static_cast<int>(kept_.size())), form.terms.end()}];
    if (std::ranges::any_of(alike, [&](const Linear& other) { return never_negative(form - other); })) return;
    size_ -= std::erase_if(alike, [&](const Linear& other) { return never_negative(other - form); });
    alike.push_back(std::move(form));
    ++size_;
  }

  // Takes out those that mention the variable.
  std::vector<Linear> extract(int variable) {
    std::vector<Linear> found;
    std::erase_if(by_others_, [&](const auto& entry) {
      if (!entry.first.contains(variable)) return false;
      found.insert(found.end(), entry.second.begin(), entry.second.end());
      return true;
    });
    size_ -= found.size();
    return found;
  }

  [[nodiscard]] size_t size() const { return size_; }
  Polyhedron of_the_kept() { return {by_others_[{}].begin(), by_others_[{}].end()}; }

 private:
  [[nodiscard]] bool never_negative(const Linear& form) const {
    Int least = form.constant;
    for (const auto& [variable, coefficient] : form.terms) {
      if (coefficient < 0 || variable >= std::ssize(kept_)) return false;
      least = exactly(core::Op::Add, least, exactly(core::Op::Mul, coefficient, kept_[variable].lo));
    }
    return least >= 0;
  }

  const std::vector<core::Range>& kept_;
  std::map<std::map<int, Int>, std::vector<Linear>> by_others_;
  size_t size_ = 0;
};

}  // namespace

Int Linear::at(const Point& point) const {
  Int sum = constant;
  for (const auto& [variable, coefficient] : terms)
    sum = exactly(core::Op::Add, sum, exactly(core::Op::Mul, coefficient, point.at(variable)));
  return sum;
}

Linear operator+(Linear a, const Linear& b) {
  a.constant = exactly(core::Op::Add, a.constant, b.constant);
  for (const auto& [variable, coefficient] : b.terms) {
    Int& sum = a.terms[variable];
    sum = exactly(core::Op::Add, sum, coefficient);
    if (sum == 0) a.terms.erase(variable);
  }
  return a;
}

Linear operator*(Linear a, Int factor) {
  if (factor == 0) return {};
  a.constant = exactly(core::Op::Mul, a.constant, factor);
  for (auto& [variable, coefficient] : a.terms) coefficient = exactly(core::Op::Mul, coefficient, factor);
  return a;
}

bool contains(const Polyhedron& polyhedron, const Point& point) {
  return std::ranges::all_of(polyhedron, [&](const Linear& form) { return form.at(point) >= 0; });
}

std::optional<Polyhedron> project(const Polyhedron& polyhedron, const std::vector<core::Range>& kept) {
  constexpr size_t kMostAtOnce = 300;
  constexpr size_t kMostAdded = 2000;
  Inequalities inequalities(kept);
  int last = 0;
  for (const Linear& form : polyhedron) {
    inequalities.add(form);
    if (!form.terms.empty()) last = std::max(last, form.terms.rbegin()->first);
  }
  for (auto variable = static_cast<int>(kept.size()); variable <= last; ++variable) {
    const std::vector<Linear> bounds = inequalities.extract(variable);
    if (bounds.size() > kMostAtOnce || inequalities.size() > polyhedron.size() + kMostAdded) return {};
    for (const Linear& lower : bounds) {
      for (const Linear& upper : bounds) {
        const Int rise = lower.terms.at(variable);
        const Int fall = -upper.terms.at(variable);
        if (rise > 0 && fall > 0) inequalities.add(lower * fall + upper * rise);
      }
    }
  }
  return inequalities.of_the_kept();
}

}  // namespace kr::solve
