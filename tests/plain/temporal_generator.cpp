#include "plain/temporal_generator.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "plain/merits.hpp"
#include "plain/random_properties.hpp"
#include "plain/random_protocol.hpp"
#include "plain/random_temporal.hpp"

namespace plain {
namespace {

class TemporalGenerator {
 public:
  TemporalGenerator(std::uint32_t seed, Family family) : dice_(~(2 * seed + (family == Family::Timed ? 1 : 0))) {
    traits_.timed = family == Family::Timed;
    traits_.careless = dice_.one_in(8);
    traits_.limited = dice_.one_in(6);
    is_protocol_ = !dice_.one_in(4);
    wishes_ = {Merit::NeedsStrongFairness, Merit::Loops,    Merit::Rests,
               Merit::NeedsFairness,       Merit::LongStem, Merit::NeedsAssumption};
    if (traits_.timed)
      wishes_.insert(wishes_.end(), {Merit::TimeMatters, Merit::NeedsTimeToPass, Merit::NeedsTimeToPass});
    first_wish_ = wishes_[seed % wishes_.size()];
  }

  Specimen generate() {
    for (int attempt = 0;;) {
      Specimen specimen;
      RandomExpressions expressions(specimen.model, dice_);
      (is_protocol_ ? draw_protocol : draw_system)(specimen.model, dice_, expressions, traits_);
      draw_fairness(specimen.model, dice_);
      if (!explore_if_suitable(specimen)) continue;
      const Appraiser appraiser(specimen);
      const bool granted = add_best(specimen, expressions, appraiser, liveness(), first_wish_);
      if (!granted && ++attempt < kAttempts) continue;
      add_others(specimen, expressions, appraiser);
      if (!specimen.model.properties.empty()) return specimen;
    }
  }

 private:
  static constexpr std::size_t kSmallest = 8;
  static constexpr std::size_t kLargest = 800;
  static constexpr std::size_t kMostEnabled = 14;
  static constexpr int kDraws = 10;     // Of a property, for one that has the merit wished for.
  static constexpr int kAttempts = 25;  // At a model that grants the first wish.

  Claim liveness() {
    return dice_.pick<Claim>(
        {Claim::Eventually, Claim::LeadsTo, Claim::LeadsTo, Claim::AlwaysEventually, Claim::EventuallyAlways});
  }

  bool explore_if_suitable(Specimen& specimen) const {
    std::optional<Graph> graph = explore(specimen.model, traits_.timed ? kLargest / 3 : kLargest, Time::Ignored);
    if (!graph || graph->nodes.size() < kSmallest) return false;
    if (traits_.timed) {
      specimen.timeless = std::move(*graph);
      graph = explore(specimen.model, kLargest);
      if (!graph || graph->nodes.size() < kSmallest) return false;
      // The engine's time is dense, and can cost it exponentially in the number of clocks that run at once.
      const auto crowded = [](const Node& node) { return node.enabled.size() > kMostEnabled; };
      if (std::any_of(graph->nodes.begin(), graph->nodes.end(), crowded)) return false;
    }
    specimen.graph = std::move(*graph);
    if (traits_.limited && !specimen.graph.limit_reached) return false;
    return traits_.careless || (!specimen.graph.fault && !specimen.graph.time_stops);
  }

  // Just on one side of the worst case or the other.
  Number allowance(Number worst_case) {
    return worst_case == kForever ? dice_.between(0, 6) : std::max<Number>(0, worst_case - dice_.below(2));
  }

  // Whether the property that was added has the merit wished for.
  bool add_best(Specimen& specimen, RandomExpressions& expressions, const Appraiser& appraiser, Claim claim,
                Merit wish) {
    Model& model = specimen.model;
    std::optional<Property> best;
    std::size_t most_merits = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      Property property = draw_temporal(model, dice_, expressions, claim);
      const Answer answer = decide(model, specimen.graph, property);
      if (answer.fault) continue;
      const std::set<Merit> merits = appraiser.merits(property, answer);
      if (answer.worst_case) property.allowed = allowance(*answer.worst_case);
      if (merits.contains(wish)) {
        model.properties.push_back(std::move(property));
        return true;
      }
      if (merits.size() <= most_merits) continue;
      most_merits = merits.size();
      best = std::move(property);
    }
    if (best) model.properties.push_back(std::move(*best));
    return false;
  }

  void add_others(Specimen& specimen, RandomExpressions& expressions, const Appraiser& appraiser) {
    for (Number i = dice_.between(1, 2); i > 0; --i) {
      const Claim claim = liveness();
      add_best(specimen, expressions, appraiser, claim, dice_.one_in(8) ? Merit::Vacuous : dice_.pick(wishes_));
    }
    for (const Claim claim : {Claim::Rate, Claim::Deadline}) {
      if (!traits_.timed && dice_.one_in(claim == Claim::Rate ? 3 : 2)) continue;
      const auto other = dice_.pick<Merit>({Merit::Unbounded, Merit::Unbounded, Merit::Vacuous, Merit::Holds});
      add_best(specimen, expressions, appraiser, claim, dice_.one_in(3) ? other : Merit::FiniteAboveOne);
    }
    if (!dice_.one_in(4)) return;
    const std::vector<Node>& nodes = specimen.graph.nodes;
    const auto shape = dice_.pick<Shape>({Shape::Never, Shape::Implication, Shape::Step, Shape::Reachable});
    const Aim aim{.shape = shape, .start = nodes.front().cells, .goal = nodes.back().cells};
    specimen.model.properties.push_back(draw_property(specimen.model, dice_, expressions, aim));
  }

  Dice dice_;
  Traits traits_;
  bool is_protocol_ = false;
  std::vector<Merit> wishes_;
  Merit first_wish_{};
};

}  // namespace

Specimen generate_temporal(std::uint32_t seed, Family family) { return TemporalGenerator(seed, family).generate(); }

}  // namespace plain
