// A race needs one actor to stall while another takes several steps, which a fair coin seldom brings about. So each run
// gives each kind of action a pace of its own, and changes it now and then. This is swarm testing (Groce and others,
// 2012), with priorities that change as in PCT (Burckhardt and others, 2010).
#include "runs/simulate/chance.hpp"

#include <map>
#include <random>

namespace kr::simulate {
namespace {

class Chance {
 public:
  Chance(const core::Model& model, std::uint64_t seed, std::uint64_t number)
      : model_(&model), generator_(generator_for(seed, number)), spread_(below(4)), lateness_(below(4)) {}

  std::optional<Choice> operator()(std::span<const Offer> offers, const Moment& now) {
    constexpr std::uint64_t kStepsAtOnePace = 8;
    std::vector<std::uint64_t> totals;
    for (const Offer& offer : offers) totals.push_back((totals.empty() ? 0 : totals.back()) + pace(offer.action));
    const size_t chosen = std::ranges::upper_bound(totals, below(totals.back())) - totals.begin();
    if (below(kStepsAtOnePace) == 0) paces_.erase(family(offers[chosen].action));
    if (below(4) >= lateness_) return Choice{chosen, now.entered};
    // Only the moments at which something becomes allowed or due tell one time from another.
    const bool last_moment = now.due < kUnbounded && below(2) == 0;
    return Choice{chosen, last_moment ? now.due : offers[below(offers.size())].earliest};
  }

  // The standard's distributions differ between libraries. Its generators do not.
  std::uint64_t below(std::uint64_t limit) { return generator_() % limit; }

 private:
  static std::mt19937_64 generator_for(std::uint64_t seed, std::uint64_t number) {
    std::seed_seq sequence{seed, seed >> 32, number, number >> 32};
    return std::mt19937_64(sequence);
  }

  [[nodiscard]] int family(int action) const { return model_->actions[action].family; }

  std::uint64_t pace(int action) {
    const auto [entry, fresh] = paces_.try_emplace(family(action));
    if (fresh) entry->second = std::uint64_t{1} << (spread_ * below(4));
    return entry->second;
  }

  const core::Model* model_;
  std::mt19937_64 generator_;
  std::uint64_t spread_;    // How far apart the paces are. At 0 they are all the same.
  std::uint64_t lateness_;  // How many steps in 4 are put off.
  std::map<int, std::uint64_t> paces_;
};

}  // namespace

Guide by_chance(const core::Model& model, std::uint64_t seed, std::uint64_t number) {
  Chance chance(model, seed, number);
  const int initial = static_cast<int>(chance.below(model.initial.size()));
  return {initial, std::move(chance)};
}

}  // namespace kr::simulate
