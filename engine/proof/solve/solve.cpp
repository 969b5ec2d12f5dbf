// From the findings to a solution, with an ordinary check on each side of every border.
#include "proof/solve/solve.hpp"

#include <fmt/core.h>

#include "proof/solve/survey.hpp"
#include "proof/solve/wording.hpp"

namespace kr::solve {
namespace {

using check::Verdict;

constexpr size_t kMostBordersShown = 4;

Grid grid_of(const std::vector<Axis>& axes, Budget& budget) {
  std::vector<core::Unknown> unknowns;
  Point steps;
  for (const Axis& axis : axes) {
    unknowns.push_back({axis.name, nullptr, axis.considered});
    steps.push_back(axis.step);
  }
  return {unknowns, steps, budget};
}

class Solver {
 public:
  Solver(const Task& task, Budget& budget)
      : task_(task),
        budget_(budget),
        opening_(open_parameters(task)),
        grid_(grid_of(opening_.axes, own_budget_)),
        prober_(task, opening_, grid_, findings_),
        survey_(task, opening_, grid_, findings_, prober_, budget) {
    for (size_t i = 0; i < opening_.axes.size(); ++i) opening_.axes[i].considered = grid_.whole()[i];
    solution_.axes = opening_.axes;
  }

  Solution run() {
    std::string stopped;
    try {
      survey_.run();
      require_consistent();
      look_inside();
      look_outside();
      if (task_.certificate != nullptr) survey_.certify(*task_.certificate);
    } catch (const Stopped& why) {
      stopped = why.what();
    }
    core::Pool& sets = grid_.pool();
    const Expr safe = safe_to_tell();
    solution_.safe = values_of(safe);
    const bool is_borne_out = !task_.parts_may_fail_alone || !solution_.outside.empty();
    solution_.undecided = values_of(sets.negate(is_borne_out ? sets.either(safe, findings_.unsafe(sets)) : safe));
    for (size_t index = 0; index < findings_.concerns.size() && !solution_.safe.empty; ++index) {
      const std::string& proof = findings_.concerns[index].proof;
      for (const std::string& ground : proof.empty() ? prober_.grounds(index) : std::vector{proof}) {
        if (std::ranges::count(solution_.grounds, ground) == 0) solution_.grounds.push_back(ground);
      }
    }
    solution_.searches = prober_.searches();
    check::Result& result = solution_.result;
    result.stopped = stopped;
    result.stats = prober_.totals();
    result.stats.exhaustive = solution_.undecided.empty && stopped.empty();
    for (const std::string& limit : prober_.limits_reached()) {
      if (std::ranges::count(result.limits_reached, limit) == 0) result.limits_reached.push_back(limit);
    }
    for (const Axis& axis : opening_.axes)
      std::erase_if(result.assumptions, [&](const std::string& line) { return line.starts_with(axis.name + "="); });
    return std::move(solution_);
  }

 private:
  [[nodiscard]] Point origin() const {
    return grid_.has(opening_.usual) ? opening_.usual : Point(opening_.axes.size());
  }

  // With several unknowns and no proof, what is known to be safe is a heap of boxes, of which a few are worth telling.
  Expr safe_to_tell() {
    core::Pool& sets = grid_.pool();
    const Expr safe = findings_.safe(sets);
    const Expr not_unsafe = sets.negate(findings_.unsafe(sets));
    if (!grid_.nearest(sets.both(not_unsafe, sets.negate(safe)), origin())) return not_unsafe;
    Expr some = core::kFalse;
    for (const Polyhedron& piece : grid_.cover(safe, 2)) some = sets.either(some, grid_.region(piece));
    return some;
  }

  Values values_of(Expr set) {
    if (!grid_.nearest(set, origin())) return {};
    return {false, opening_.axes.size() == 1 ? grid_.intervals(set) : std::vector<core::Range>(),
            condition_of(opening_.axes, grid_, set)};
  }

  void require_consistent() {
    core::Pool& sets = grid_.pool();
    for (const Concern& concern : findings_.concerns) {
      const Expr wrong = concern.needs_a_witness ? concern.fails : sets.either(concern.fails, findings_.broken);
      // A property is checked alone where the others are known, and so may not meet their errors.
      const Expr both = sets.both(concern.holds, findings_.concerns.size() == 1 ? wrong : concern.fails);
      if (const std::optional<Point> point = grid_.nearest(both, origin()))
        throw InternalError(
            fmt::format("{} was shown both to hold and to fail with {}", concern.name, spell(opening_.axes, *point)));
    }
  }

  Sample confirmed(const Point& point, bool safe, Budget& budget) {
    budget_.announce("confirming with " + spell(opening_.axes, point));
    Sample sample = sample_at(task_, opening_.axes, point, budget);
    // A check that has found all its witnesses ends there, perhaps before an error.
    if (is_safe(sample.result) == !safe && (safe || !task_.parts_may_fail_alone) &&
        (sample.result.stats.exhaustive || !grid_.contains(findings_.broken, point))) {
      throw InternalError(fmt::format("{} was shown to be {}, and a search finds otherwise",
                                      spell(opening_.axes, point), safe ? "safe" : "unsafe"));
    }
    return sample;
  }

  // The ends of the safe intervals that have an unsafe neighbour, each with that neighbour.
  std::vector<std::pair<Int, Int>> borders() {
    std::vector<std::pair<Int, Int>> found;
    if (opening_.axes.size() > 1) return found;
    const Int step = grid_.steps()[0];
    for (const auto [lo, hi] : grid_.intervals(findings_.safe(grid_.pool()))) {
      for (const auto& [end, beyond] : {std::pair(lo, lo - step), std::pair(hi, hi + step)}) {
        if (found.size() < kMostBordersShown && grid_.has({beyond}) &&
            grid_.contains(findings_.unsafe(grid_.pool()), {beyond}))
          found.emplace_back(end, beyond);
      }
    }
    return found;
  }

  void look_inside() {
    const Expr safe = findings_.safe(grid_.pool());
    const std::optional<Point> usual = grid_.nearest(safe, origin());
    if (!usual) return;
    std::set<Point> points{*usual};
    for (const auto& [end, beyond] : borders()) points.insert({end});
    for (const Point& point : points) survey_.venture([&](Budget& share) { keep(confirmed(point, true, share)); });
    if (solution_.result.properties.empty()) keep(confirmed(*points.begin(), true, budget_));

    const Axis& axis = opening_.axes[0];
    if (opening_.axes.size() > 1 || !axis.is_duration || !axis.open_above ||
        !grid_.contains(safe, {axis.considered.hi}))
      return;
    survey_.venture([&](Budget& share) {
      solution_.unbounded_is_safe = is_safe(sample_at(task_, opening_.axes, {kUnbounded}, share).result);
    });
  }

  // The report shows a point at which something is really checked, if there is one.
  void keep(Sample sample) {
    for (const check::PropertyResult& property : sample.result.properties) {
      if (property.vacuous)
        solution_.vacuous.push_back(
            fmt::format("{} with {}: {}", property.name, spell(opening_.axes, sample.point), property.note));
    }
    if (solution_.result.properties.empty() || solution_.result.verdict() != Verdict::Holds)
      solution_.result = std::move(sample.result);
  }

  void look_outside() {
    std::vector<Point> points;
    for (const auto& [end, beyond] : borders()) points.push_back({beyond});
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.empty()) {
      const Point from = grid_.nearest(findings_.safe(grid_.pool()), origin()).value_or(origin());
      if (const std::optional<Point> point = grid_.nearest(findings_.unsafe(grid_.pool()), from))
        points.push_back(*point);
    }
    for (const Point& point : points)
      survey_.venture([&](Budget& share) { solution_.outside.push_back(confirmed(point, false, share)); });
    std::erase_if(solution_.outside, [](const Sample& sample) { return is_safe(sample.result) != false; });
    if (!solution_.result.properties.empty() || solution_.outside.empty()) return;
    solution_.result = solution_.outside[0].result;
    // With nothing safe and the model itself at fault, there is no solving to report.
    if (grid_.nearest(grid_.pool().negate(findings_.broken), origin())) solution_.result.error.reset();
  }

  const Task& task_;
  Budget& budget_;
  Budget own_budget_;  // For the grid, so that what was found can still be told once the user's has run out.
  Opening opening_;
  Grid grid_;
  Findings findings_;
  Prober prober_;
  Survey survey_;
  Solution solution_;
};

}  // namespace

Verdict Solution::verdict() const {
  if (!undecided.empty || !result.stopped.empty()) return Verdict::Inconclusive;
  return safe.empty ? Verdict::Violated : result.verdict();
}

Solution solve(const Task& task, Budget& budget) { return Solver(task, budget).run(); }

}  // namespace kr::solve
