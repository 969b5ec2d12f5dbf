// The question of placement against trying every placement, on a few nodes and pods.
#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "driver/placement/solver.hpp"
#include "driver/placement/sums.hpp"
#include "support/seeds.hpp"

namespace kr::placement {
namespace {

using Demand = Tally::Demand;

// Each crowd has one workload, and the pod that waits is of the first. Nothing is left behind on a closed node.
class Puzzle {
 public:
  explicit Puzzle(std::uint32_t seed)
      : dice_(seed), nodes_(roll(2, 4)), admitting_(nodes_), closures_{roll(0, 1), NodeSet(nodes_)} {
    for (size_t node = 0; node < nodes_; ++node) admitting_[node] = roll(0, 5) > 0;
    for (size_t workload = 0; workload < kWorkloads; ++workload) {
      Crowd& crowd =
          crowds_.emplace_back(Crowd{.workloads = {workload}, .reach = NodeSet(nodes_, true), .reaches_all = true});
      if (roll(0, 1) == 1)
        crowd.fixtures.push_back({workload, static_cast<size_t>(roll(0, static_cast<Int>(nodes_) - 1))});
      crowd.most = crowd.most_of_a_workload = crowd.most_on_a_node = roll(1, 2);
    }
    for (Int count = roll(1, 2); count > 0; --count) tallies_.push_back(random_tally());
  }

  [[nodiscard]] Question question() const { return {0, 0, tallies_, admitting_, false, crowds_, closures_}; }

  [[nodiscard]] bool has_a_solution() const {
    for (size_t closed = closures_.most > 0 ? 0 : nodes_; closed <= nodes_; ++closed) {
      std::vector<Crowd::Fixture> placed;
      std::vector<size_t> loose;
      bool waits = true;
      for (const Crowd& crowd : crowds_) {
        const size_t before = placed.size();
        std::ranges::copy_if(crowd.fixtures, std::back_inserter(placed),
                             [&](const auto& pod) { return pod.node != closed; });
        const Int free = crowd.most - static_cast<Int>(placed.size() - before) - (crowd.workloads[0] == 0 ? 1 : 0);
        waits = waits && free >= 0;
        loose.insert(loose.end(), std::max<Int>(free, 0), crowd.workloads[0]);
      }
      if (waits && can_shut_out(placed, loose, closed)) return true;
    }
    return false;
  }

 private:
  static constexpr size_t kWorkloads = 3;
  using Pods = std::vector<Crowd::Fixture>;

  Int roll(Int least, Int most) { return least + static_cast<Int>(dice_() % (most - least + 1)); }

  Tally random_tally() {
    Domains domains{std::vector<int>(nodes_), roll(0, 1) == 1};
    for (int node = 0; node < std::ssize(domains.firsts); ++node)
      domains.firsts[node] = domains.are_nodes ? node : node % 2;
    Tally tally{.demand = std::array{Demand::AtMost, Demand::AtMost, Demand::Balance, Demand::AtLeastOne}[roll(0, 3)],
                .domains = std::make_shared<const Domains>(domains),
                .counted = NodeSet(nodes_, true),
                .min_domains = roll(0, 3)};
    for (size_t workload = 0; workload < kWorkloads; ++workload) tally.weights.push_back(roll(0, 2));
    const Int bound = roll(0, 2);
    for (size_t node = 0; node < nodes_; ++node) tally.bounds.push_back(tally.is_local_limit() ? roll(0, 3) : bound);
    return tally;
  }

  [[nodiscard]] bool passes(const Tally& tally, const Pods& pods, size_t node) const {
    std::map<int, Int> loads;
    for (size_t other = 0; other < nodes_; ++other) loads[tally.domain(other)] = 0;
    for (const auto [workload, place] : pods) loads[tally.domain(place)] += tally.weights[workload];
    const Int own = loads[tally.domain(node)];
    if (tally.demand == Demand::AtLeastOne) return own > 0;
    const bool is_relative = tally.demand == Demand::Balance && std::ssize(loads) >= tally.min_domains;
    const Int least = std::ranges::min_element(loads, {}, [](const auto& entry) { return entry.second; })->second;
    return own - (is_relative ? least : 0) <= tally.bounds[node];
  }

  [[nodiscard]] bool is_shut_out(const Pods& pods, size_t closed) const {
    bool is_refused = false;
    for (size_t node = 0; node < nodes_; ++node) {
      if (!admitting_[node]) continue;
      const bool fits = std::ranges::all_of(tallies_, [&](const Tally& tally) { return passes(tally, pods, node); });
      if (fits && node != closed) return false;
      is_refused = is_refused || !fits;
    }
    return is_refused;
  }

  [[nodiscard]] bool can_shut_out(const Pods& placed, std::vector<size_t> loose, size_t closed) const {
    if (loose.empty()) return is_shut_out(placed, closed);
    const size_t workload = loose.back();
    loose.pop_back();
    for (size_t node = 0; node < nodes_; ++node) {
      Pods more = placed;
      more.push_back({workload, node});
      if (node != closed && can_shut_out(more, loose, closed)) return true;
    }
    return can_shut_out(placed, loose, closed);
  }

  std::mt19937 dice_;
  size_t nodes_;
  NodeSet admitting_;
  Closures closures_;
  std::vector<Crowd> crowds_;
  std::vector<Tally> tallies_;
};

}  // namespace

TEST_CASE("Neither sums nor Z3 miss a placement that leaves a pod no node", "[slices]") {
  Budget budget;
  Solver solver(budget);
  std::uint32_t unsafe = 0;
  std::uint32_t by_sums = 0;
  std::uint32_t needless = 0;
  const std::uint32_t first = support::first_seed();
  const std::uint32_t count = support::model_count(1500);
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);
    const Puzzle puzzle(seed);
    const Question question = puzzle.question();
    const bool is_safe = solver.answer(question).is_safe;
    const bool has_a_solution = puzzle.has_a_solution();
    CHECK_FALSE((is_safe && has_a_solution));
    unsafe += has_a_solution ? 1 : 0;
    by_sums += is_sure_of_a_node(Scene(question)) ? 1 : 0;
    needless += !is_safe && !has_a_solution ? 1 : 0;
  }
  CHECK(needless * 10 <= count);
  CHECK((count < 100 || (unsafe * 10 > count && by_sums * 20 > count)));
}

}  // namespace kr::placement
