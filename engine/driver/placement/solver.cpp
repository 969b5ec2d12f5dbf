#include "driver/placement/solver.hpp"

#include <map>

#include "check/smt/guarded.hpp"
#include "driver/placement/sums.hpp"

namespace kr::placement {
namespace {

// Every node that admits the pod is closed, or fails a tally.
class Formula {
 public:
  Formula(z3::context& context, const Scene& scene)
      : context_(context),
        scene_(scene),
        question_(scene.question),
        turnover_(question_.closures.turnover),
        facts_(context) {
    close_nodes();
    keep_quorums();
    loads_.resize(question_.tallies.size());
    beyond_.assign(loads_.size(), std::vector<Terms>(scene.nodes));
    for (size_t tally = 0; tally < loads_.size(); ++tally) {
      for (size_t node = 0; node < scene.nodes; ++node)
        loads_[tally].push_back({z3::ite(closed(node), number(0), number(scene.fixed[tally][node]))});
    }
    for (size_t flock = 0; flock < scene.flocks.size(); ++flock) place(flock);
    shut_out();
  }

  [[nodiscard]] z3::expr whole() const { return z3::mk_and(facts_); }

  [[nodiscard]] Placement read(const z3::model& model) const {
    Placement placement;
    for (size_t node = 0; node < scene_.nodes; ++node) {
      if (model.eval(struck_[node], true).is_true()) placement.closed.push_back(node);
    }
    for (const Unknown& unknown : unknowns_) {
      const Int count = model.eval(unknown.count, true).get_numeral_int64();
      if (count > 0) placement.pods.push_back({unknown.kind->workloads, unknown.node, count});
    }
    return placement;
  }

 private:
  using Terms = std::vector<z3::expr>;
  struct Unknown {
    const Flock::Kind* kind;
    size_t node;
    z3::expr count;
  };

  [[nodiscard]] z3::expr number(Int value) const { return context_.int_val(value); }
  [[nodiscard]] z3::expr closed(size_t node) const { return either(struck_[node], absent_[node]); }
  // Whether it can have more pods than usual.
  [[nodiscard]] z3::expr is_loose(size_t node) const {
    return turnover_.may_lack(node) ? context_.bool_val(true) : closed(node);
  }
  static z3::expr either(const z3::expr& one, const z3::expr& other) { return other.is_false() ? one : one || other; }
  [[nodiscard]] z3::expr sum(const Terms& terms) const {
    z3::expr_vector all(context_);
    all.push_back(number(0));
    for (const z3::expr& term : terms) all.push_back(term);
    return z3::sum(all);
  }
  // Numbered, so that like questions give the same formula.
  z3::expr fresh(const z3::sort& sort) { return context_.constant(context_.int_symbol(names_++), sort); }

  z3::expr fresh_if(bool is_possible) { return is_possible ? fresh(context_.bool_sort()) : context_.bool_val(false); }

  void close_nodes() {
    z3::expr_vector counted(context_);
    for (size_t node = 0; node < scene_.nodes; ++node) {
      struck_.push_back(fresh_if(question_.closures.most > 0 || question_.closures.besides[node]));
      absent_.push_back(fresh_if(turnover_.may_lack(node)));
      if (!question_.closures.besides[node]) counted.push_back(struck_.back());
    }
    if (question_.closures.most < static_cast<Int>(counted.size()))
      facts_.push_back(z3::atmost(counted, static_cast<unsigned>(question_.closures.most)));
  }

  void keep_quorums() {
    for (const Turnover::Quorum& quorum : turnover_.quorums) {
      Terms given;
      z3::expr_vector ways(context_);
      for (const size_t node : quorum.nodes) {
        if (turnover_.adds(node)) {
          ways.push_back(!absent_[node]);
        } else {
          given.push_back(z3::ite(absent_[node], number(0), number(1)));
        }
      }
      ways.push_back(sum(given) >= number(std::min<Int>(quorum.size, std::ssize(given))));
      facts_.push_back(z3::mk_or(ways));
    }
  }

  // Whether the pods that come to a node could be what shuts the waiting one out of it.
  [[nodiscard]] bool is_open(size_t node) const {
    for (size_t index = 0; index < question_.tallies.size() && !question_.needs_every_node; ++index) {
      const Tally& tally = question_.tallies[index];
      if (tally.is_local_limit() && tally.domain(node) != kNoDomain && scene_.fixed[index][node] > tally.bounds[node])
        return false;
    }
    return question_.admitting[node];
  }

  [[nodiscard]] bool matters(const Flock::Kind& kind, size_t node) const {
    for (size_t tally = 0; tally < kind.weights.size(); ++tally) {
      if (kind.weights[tally] > 0 && !question_.tallies[tally].is_local_limit()) return true;
    }
    return is_open(node);
  }

  void place(size_t index) {
    const Flock& flock = scene_.flocks[index];
    Terms everywhere;
    Terms off_loose_nodes;
    Terms off_closed_nodes;
    Terms displaced;
    for (size_t node = 0; node < scene_.nodes; ++node) {
      const z3::expr fixtures = number(flock.fixtures[node]);
      if (flock.fixtures[node] > 0) displaced.push_back(z3::ite(closed(node), fixtures, number(0)));
      if (flock.room(node) == 0) continue;
      const Terms here = add_unknowns(flock, node);
      const z3::expr come = sum(here);
      const z3::expr there = come + z3::ite(closed(node), number(0), fixtures);
      const z3::expr room = number(std::max(flock.room(node), flock.fixtures[node]));
      facts_.push_back(there <= room + z3::ite(is_loose(node), number(flock.left_behind), number(0)));
      if (flock.is_on_every_node) facts_.push_back(closed(node) || there >= 1);
      if (flock.has_the_pod)
        has_place_for_one_more_.emplace(node, there < room || (flock.left_behind > 0 && struck_[node]));
      everywhere.push_back(come);
      off_loose_nodes.push_back(z3::ite(is_loose(node), number(0), come));
      off_closed_nodes.push_back(z3::ite(closed(node), number(0), come));
      if (!turnover_.adds(node)) continue;
      everywhere.push_back(add_pods_beyond(flock, node));
      off_closed_nodes.push_back(everywhere.back());
    }
    for (const Flock::Kind& kind : flock.kinds) {
      if (kind.most) facts_.push_back(off_loose_nodes_of(kind) <= number(*kind.most));
    }
    const z3::expr free = number(flock.free) + sum(displaced);
    facts_.push_back(sum(everywhere) <= free + number(flock.left_behind));
    if (flock.left_behind > 0 || flock.has_the_pod) facts_.push_back(sum(off_loose_nodes) <= free);
    if (flock.fewest > 0)
      facts_.push_back(sum(off_closed_nodes) + number(flock.all_fixtures) - sum(displaced) >= number(flock.fewest));
  }

  [[nodiscard]] z3::expr off_loose_nodes_of(const Flock::Kind& kind) const {
    Terms counts;
    for (const Unknown& unknown : unknowns_) {
      if (unknown.kind == &kind) counts.push_back(z3::ite(is_loose(unknown.node), number(0), unknown.count));
    }
    return sum(counts);
  }

  Terms add_unknowns(const Flock& flock, size_t node) {
    Terms counts;
    for (const Flock::Kind& kind : flock.kinds) {
      if (!matters(kind, node)) continue;
      const z3::expr& count = counts.emplace_back(fresh(context_.int_sort()));
      facts_.push_back(count >= 0);
      if (!kind.is_terminating) unknowns_.push_back({&kind, node, count});
      for (size_t tally = 0; tally < loads_.size(); ++tally) {
        if (kind.weights[tally] > 0) loads_[tally][node].push_back(number(kind.weights[tally]) * count);
      }
    }
    return counts;
  }

  // Those on further nodes like this added one, which count wherever such nodes share a domain.
  z3::expr add_pods_beyond(const Flock& flock, size_t node) {
    Terms counts;
    for (const Flock::Kind& kind : flock.kinds) {
      const z3::expr& count = counts.emplace_back(fresh(context_.int_sort()));
      facts_.push_back(count >= 0);
      for (size_t tally = 0; tally < loads_.size(); ++tally) {
        if (kind.weights[tally] > 0 && !question_.tallies[tally].domains->own.contains(node))
          beyond_[tally][node].push_back(number(kind.weights[tally]) * count);
      }
    }
    return sum(counts);
  }

  struct Domain {
    Terms load;
    Terms present;  // One for each node that takes part in a Balance.
  };

  z3::expr takes_part(const Tally& tally, size_t node) {
    if (tally.demand != Tally::Demand::Balance) return context_.bool_val(true);
    if (!tally.counted[node] || tally.closed == Tally::Closed::Counted) return context_.bool_val(tally.counted[node]);
    return tally.closed == Tally::Closed::LeftOut ? !closed(node) : !closed(node) || fresh(context_.bool_sort());
  }

  // What the emptiest domain has, or anything more: the less it is, the worse for the pod.
  z3::expr least_among(const std::map<int, Domain>& domains, Int min_domains) {
    z3::expr least = fresh(context_.int_sort());
    z3::expr_vector ways(context_);
    Terms existing;
    for (const auto& [first, domain] : domains) {
      const z3::expr exists = sum(domain.present) > 0;
      existing.push_back(z3::ite(exists, number(1), number(0)));
      ways.push_back(exists && sum(domain.load) <= least);
    }
    ways.push_back(sum(existing) < number(std::max<Int>(min_domains, 1)) && least == 0);
    facts_.push_back(z3::mk_or(ways));
    return least;
  }

  Terms failures_of(size_t index) {
    const Tally& tally = question_.tallies[index];
    std::map<int, Domain> domains;
    Terms anywhere;
    for (size_t node = 0; node < scene_.nodes; ++node) {
      if (tally.domain(node) == kNoDomain) continue;
      const z3::expr counts = takes_part(tally, node);
      const z3::expr load = sum(loads_[index][node]);
      Domain& domain = domains[tally.domain(node)];
      domain.load.push_back(counts.is_true() ? load : z3::ite(counts, load, number(0)));
      domain.present.push_back(z3::ite(counts, number(1), number(0)));
      std::ranges::copy(beyond_[index][node], std::back_inserter(domain.load));
      anywhere.push_back(load);
      const Int capacity = std::max(tally.bounds[node] + tally.weights[question_.workload], scene_.fixed[index][node]);
      if (tally.is_kept_by_all) facts_.push_back(load <= number(capacity));
    }
    // A further node that is a domain of its own may have no pods.
    const bool has_a_least = tally.demand == Tally::Demand::Balance && (!turnover_.grows || tally.domains->own.empty());
    const z3::expr least = has_a_least ? least_among(domains, tally.min_domains) : number(0);
    const z3::expr is_excused = tally.excuses_the_first ? sum(anywhere) == 0 : context_.bool_val(false);
    Terms failures;
    for (size_t node = 0; node < scene_.nodes; ++node) {
      if (tally.domain(node) == kNoDomain) {
        failures.push_back(context_.bool_val(tally.demand != Tally::Demand::AtMost));
        continue;
      }
      const z3::expr load = sum(domains.at(tally.domain(node)).load);
      failures.push_back(tally.demand == Tally::Demand::AtLeastOne ? load == 0 && !is_excused
                                                                   : load - least > number(tally.bounds[node]));
    }
    return failures;
  }

  void shut_out() {
    std::vector<Terms> failures;
    for (size_t tally = 0; tally < loads_.size(); ++tally) failures.push_back(failures_of(tally));
    z3::expr_vector shut(context_);
    z3::expr_vector refused(context_);
    for (size_t node = 0; node < scene_.nodes; ++node) {
      if (!question_.admitting[node]) continue;
      z3::expr_vector reasons(context_);
      for (const Terms& failure : failures) reasons.push_back(failure[node]);
      shut.push_back(closed(node) || z3::mk_or(reasons));
      const auto lacks_one = has_place_for_one_more_.find(node);
      const bool is_sure = !question_.needs_every_node || lacks_one == has_place_for_one_more_.end();
      refused.push_back(is_sure ? z3::mk_or(reasons) : z3::mk_or(reasons) && lacks_one->second && !absent_[node]);
    }
    if (!question_.needs_every_node) facts_.push_back(z3::mk_and(shut));
    if (!question_.counts_closures_alone()) facts_.push_back(z3::mk_or(refused));
  }

  z3::context& context_;
  const Scene& scene_;
  const Question& question_;
  const Turnover& turnover_;
  z3::expr_vector facts_;
  Terms struck_;
  Terms absent_;                           // Removed, or never added.
  std::vector<std::vector<Terms>> loads_;  // By tally and node.
  std::vector<std::vector<Terms>> beyond_;
  std::vector<Unknown> unknowns_;
  std::map<size_t, z3::expr> has_place_for_one_more_;
  int names_ = 0;
};

}  // namespace

struct Solver::Session {
  z3::context context;
  int given_up = 0;
  std::map<unsigned, z3::expr> refuted;  // By Z3's number, which it gives to no other formula while this one is kept.
};

Solver::Solver(Budget& budget) : budget_(budget) {}
Solver::~Solver() = default;

Answer Solver::answer(const Question& question) {
  // In Z3's own units of work, so that the answer is the same on any machine. It comes to some seconds.
  constexpr unsigned kEffort = 12'000'000;
  constexpr unsigned kCountingSimplex = 2;  // The newer one can pivot for minutes, and count none of it.
  constexpr int kMostHalvings = 5;  // Like questions tend to be as hard, so each that is too hard leaves the rest less.
  budget_.check();
  if (question.tallies.empty() && !question.counts_closures_alone()) return {.is_safe = true};
  const Scene scene(question);
  if (is_sure_of_a_node(scene)) return {.is_safe = true};
  if (std::optional<Placement> overflow = overflow_from_a_zone(scene)) return {.placement = std::move(overflow)};
  if (!session_) session_ = std::make_unique<Session>();
  z3::context& context = session_->context;
  return smt::guarded(context, budget_, [&]() -> Answer {
    const Formula formula(context, scene);
    const z3::expr whole = formula.whole().simplify();
    if (session_->refuted.contains(whole.id())) return {.is_safe = true};
    z3::solver solver(context, z3::solver::simple());
    solver.set("ctrl_c", false);
    solver.set("arith.solver", kCountingSimplex);
    solver.set("rlimit", kEffort >> std::min(session_->given_up, kMostHalvings));
    solver.add(whole);
    const z3::check_result result = solver.check();
    if (result == z3::sat) return {.placement = formula.read(solver.get_model())};
    if (result == z3::unknown) ++session_->given_up;
    if (result == z3::unsat) session_->refuted.emplace(whole.id(), whole);
    return {.is_safe = result == z3::unsat};
  });
}

}  // namespace kr::placement
