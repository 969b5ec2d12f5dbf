// A race needs one actor to stall while another takes several steps, which a fair coin seldom brings about. So each run
// gives each kind of action a pace of its own, and changes it now and then. This is swarm testing (Groce and others,
// 2012), with priorities that change as in PCT (Burckhardt and others, 2010).
#include "runs/simulate/chance.hpp"

#include <numeric>
#include <random>
#include <set>

namespace kr::simulate {
namespace {

using core::Int;

class Chance {
 public:
  Chance(walk::Walker& walker, std::uint64_t seed, std::uint64_t number, size_t most_steps)
      : walker_(&walker), most_steps_(most_steps), generator_(generator_for(seed, number)), spread_(below(4)) {
    for (const evaluate::Family& family : walker.stepper.families()) paces_.push_back(family.possible ? new_pace() : 0);
  }

  // The kind of action comes first, so that the guards of the others need not be looked at.
  std::optional<Instance> operator()() {
    constexpr std::uint64_t kStepsAtOnePace = 8;
    if (std::exchange(place_, walker_->size()) != walker_->size()) tried_.clear();
    std::vector<std::uint64_t> paces = paces_;
    std::uint64_t total = walker_->size() < most_steps_ ? std::reduce(paces.begin(), paces.end()) : 0;
    while (total > 0) {
      int family = 0;
      for (std::uint64_t lot = below(total); lot >= paces[family]; ++family) lot -= paces[family];
      if (const std::optional<Instance> step = one_of(family)) {
        if (below(kStepsAtOnePace) == 0) paces_[family] = new_pace();
        tried_.insert(*step);
        return step;
      }
      total -= std::exchange(paces[family], 0);
    }
    return {};
  }

  // The standard's distributions differ between libraries. Its generators do not.
  std::uint64_t below(std::uint64_t limit) { return generator_() % limit; }

 private:
  static std::mt19937_64 generator_for(std::uint64_t seed, std::uint64_t number) {
    std::seed_seq sequence{seed, seed >> 32, number, number >> 32};
    return std::mt19937_64(sequence);
  }

  std::uint64_t new_pace() { return std::uint64_t{1} << (spread_ * below(4)); }

  // It picks a value of the first index, and then among the steps that have it, since all of them may be millions.
  std::optional<Instance> one_of(int family) {
    evaluate::Stepper& stepper = walker_->stepper;
    std::vector<Int> rows;
    stepper.each_enabled(family, {}, [&](Int row) {
      rows.push_back(row);
      return false;
    });
    if (rows.empty()) return {};
    const Int first = rows[below(rows.size())];
    std::optional<Instance> chosen;
    std::uint64_t seen = 0;
    const auto offer = [&](Instance step, std::span<const Int>) {
      if (!tried_.contains(step) && walker_->is_in_scope(step) && below(++seen) == 0) chosen = step;
      return true;
    };
    stepper.each_enabled(family, offer, [&](Int row) { return !chosen && row >= first; });
    if (!chosen) stepper.each_enabled(family, offer, [&](Int row) { return !chosen && row < first; });
    return chosen;
  }

  walk::Walker* walker_;
  size_t most_steps_;
  std::mt19937_64 generator_;
  std::uint64_t spread_;  // How far apart the paces are. At 0 they are all the same.
  std::vector<std::uint64_t> paces_;
  size_t place_ = 0;
  std::set<Instance> tried_;  // There.
};

}  // namespace

Guide by_chance(walk::Walker& walker, std::uint64_t seed, std::uint64_t number, size_t most_steps) {
  Chance chance(walker, seed, number, most_steps);
  const size_t initial = chance.below(walker.stepper.starts().size());
  return {initial, std::move(chance)};
}

}  // namespace kr::simulate
