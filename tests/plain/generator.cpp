#include "plain/generator.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "plain/checker.hpp"
#include "plain/random_properties.hpp"
#include "plain/random_system.hpp"

namespace plain {
namespace {

constexpr std::size_t kFewestStates = 150;
constexpr std::size_t kMostStates = 3000;
constexpr std::size_t kMostTimedStates = 4000;
constexpr int kCandidates = 8;
// A model drawn to have some feature is thrown away this many times for lacking it.
constexpr int kPatience = 60;

bool has_error(const Graph& graph) { return graph.fault || graph.time_stops; }

bool reads_state(const Expr& expr) {
  if (expr.op == Op::Name && expr.symbols.front()->in_state) return true;
  return expr.op == Op::Call || std::any_of(expr.operands.begin(), expr.operands.end(), reads_state);
}

std::vector<Cells> ruled_out_by_time(const Specimen& specimen) {
  std::set<Cells> reachable;
  for (const Node& node : specimen.graph.nodes) reachable.insert(node.cells);
  std::vector<Cells> states;
  for (const Node& node : specimen.timeless.nodes) {
    if (!reachable.contains(node.cells)) states.push_back(node.cells);
  }
  return states;
}

std::vector<Cells> far_from_the_start(const Graph& graph) {
  std::vector<Cells> states;
  for (const Node& node : graph.nodes) {
    if (4 * node.distance >= 3 * graph.depth) states.push_back(node.cells);
  }
  return states;
}

class Generator {
 public:
  Generator(std::uint32_t seed, Family family) : dice_(2 * seed + (family == Family::Timed ? 1 : 0)) {
    traits_.timed = family == Family::Timed;
    traits_.race = traits_.timed && dice_.one_in(5);
    traits_.wide = !traits_.race && dice_.one_in(4);
    traits_.careless = dice_.one_in(5);
    wants_error_ = traits_.careless && dice_.one_in(3);
    wants_states_ruled_out_ = traits_.timed && !dice_.one_in(3);
    traits_.limited = dice_.one_in(5);
    fewest_states_ = dice_.one_in(10) ? 1 : kFewestStates;
  }

  Specimen generate() {
    for (int attempt = 0;; ++attempt) {
      Specimen specimen;
      RandomExpressions expressions(specimen.model, dice_);
      draw_system(specimen.model, dice_, expressions, traits_);
      if (!explore_if_worthwhile(specimen, attempt < kPatience)) continue;
      add_properties(specimen, expressions);
      return specimen;
    }
  }

 private:
  bool explore_if_worthwhile(Specimen& specimen, bool choosy) const {
    std::optional<Graph> graph = explore(specimen.model, traits_.timed ? kMostStates / 2 : kMostStates, Time::Ignored);
    if (!graph || graph->nodes.size() < fewest_states_ / (traits_.timed ? 2 : 1)) return false;
    if (traits_.timed) {
      specimen.timeless = std::move(*graph);
      graph = explore(specimen.model, kMostTimedStates);
      if (!graph || graph->nodes.size() < fewest_states_) return false;
    }
    specimen.graph = std::move(*graph);
    if (has_error(specimen.graph) && !traits_.careless) return false;
    if (!choosy) return true;
    if (wants_error_ && !has_error(specimen.graph) && !has_error(specimen.timeless)) return false;
    if (wants_states_ruled_out_ && ruled_out_by_time(specimen).empty()) return false;
    return !traits_.limited || specimen.graph.limit_reached || specimen.timeless.limit_reached;
  }

  // Best of all is a property whose answer depends on time; then a deep trace, or none at all if that is wanted.
  [[nodiscard]] std::size_t interest(const Specimen& specimen, const Property& property, bool want_trace) const {
    constexpr std::size_t kWanted = 20;
    constexpr std::size_t kTimeMatters = 100;
    const Answer answer = decide(specimen.model, specimen.graph, property);
    if ((answer.fault && !traits_.careless) || !reads_state(property.condition)) return 0;
    std::size_t score = 1 + answer.length.value_or(0);
    if (answer.length.has_value() == want_trace) score += kWanted;
    if (!traits_.timed) return score;
    const Answer timeless = decide(specimen.model, specimen.timeless, property);
    if (timeless.length != answer.length || timeless.vacuous != answer.vacuous) {
      score += answer.length ? kTimeMatters : 2 * kTimeMatters;
    }
    return score;
  }

  void add_properties(Specimen& specimen, RandomExpressions& expressions) {
    Model& model = specimen.model;
    const std::vector<Cells> ruled_out = ruled_out_by_time(specimen);
    const std::vector<Cells> far = far_from_the_start(specimen.graph);
    for (Number i = dice_.between(2, 4); i > 0; --i) {
      const auto shape = dice_.pick<Shape>({Shape::Never, Shape::Implication, Shape::Step, Shape::Reachable});
      const bool want_trace = dice_.below(5) < 3;
      const std::vector<Cells>& goals = ruled_out.empty() || dice_.one_in(4) ? far : ruled_out;
      std::optional<Property> best;
      std::size_t best_score = 0;
      for (int candidate = 0; candidate < kCandidates; ++candidate) {
        const Aim aim{shape, traits_.careless, !want_trace, specimen.graph.nodes.front().cells, dice_.pick(goals)};
        Property property = draw_property(model, dice_, expressions, aim);
        const std::size_t score = interest(specimen, property, want_trace);
        if (score <= best_score) continue;
        best_score = score;
        best = std::move(property);
      }
      if (best) model.properties.push_back(std::move(*best));
    }
    // Without an invariant that holds the engine may stop early, and its counts say nothing.
    if (model.properties.empty() || (!check(model, specimen.graph).some_invariant_holds && !dice_.one_in(4))) {
      model.properties.push_back({"anything_goes", Claim::Invariant, truth(true)});
    }
  }

  Dice dice_;
  Traits traits_;
  bool wants_error_ = false;
  bool wants_states_ruled_out_ = false;
  std::size_t fewest_states_ = 0;
};

}  // namespace

Specimen generate(std::uint32_t seed, Family family) { return Generator(seed, family).generate(); }

}  // namespace plain
