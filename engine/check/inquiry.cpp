#include "check/inquiry.hpp"

#include <set>
#include <utility>

#include "check/certify_temporal.hpp"
#include "check/trace/dependence.hpp"
#include "check/trace/narrate.hpp"
#include "search/path.hpp"
#include "search/temporal/helpful.hpp"
#include "search/temporal/liveness.hpp"

namespace kr::check {
namespace {

using core::Claim;

using temporal::Liveness;

std::optional<core::Run>& run_in(std::optional<core::Run>& run) { return run; }
std::optional<core::Run>& run_in(temporal::WorstCase& worst) { return worst.run; }

// Searches again with more clocks until what it finds, if anything, is real.
template <class Search>
auto confirmed(Refiner& refiner, const Search& search) {
  for (;;) {
    auto found = search(refiner.next_search());
    if (std::optional<core::Run>& run = run_in(found); !run || refiner.confirm(*run)) return found;
  }
}

std::optional<core::Run> real_lasso(const Liveness& liveness, Refiner& refiner) {
  return confirmed(refiner, [&](search::Tracking& tracking) { return liveness.find_lasso(tracking); });
}

bool has_hopeless_wait(const Liveness& liveness, Refiner& refiner) {
  const temporal::NodeSet hopeless = liveness.hopeless();
  return confirmed(refiner, [&](search::Tracking& tracking) { return liveness.find_wait_in(hopeless, tracking); })
      .has_value();
}

// Zones can take a few rounds to settle, and a loop in them can be one loop of states several times over.
void tighten(core::Run& run, const search::Problem& problem) {
  size_t& start = run.loop_start.value();
  const auto same = [&](size_t a, size_t b) {
    return run.actions[a] == run.actions[b] && problem.layout.pack(run.states[a]) == problem.layout.pack(run.states[b]);
  };
  const size_t length = run.actions.size() - start;
  if (length == 0) return;
  size_t period = 1;
  for (size_t i = start; i + period < run.actions.size();) {
    if (length % period == 0 && same(i, i + period)) {
      ++i;
    } else {
      i = start;
      ++period;
    }
  }
  run.round_time /= static_cast<Millis>(length / period);
  while (start > 0 && same(start - 1, start - 1 + period)) --start;
  run.actions.resize(start + period);
  run.times.resize(start + period);
  run.states.resize(start + period + 1);
}

}  // namespace

Inquiries::Inquiries(const core::Model& model, search::Problem& problem, smt::Solver& solver,
                     const std::vector<const core::Property*>& properties, const Agenda& agenda,
                     std::span<const core::Goal> observed, const Options& options)
    : model_(model),
      problem_(problem),
      solver_(solver),
      properties_(properties),
      agenda_(agenda),
      options_(options),
      enablings_(problem) {
  for (const Agenda::Inquiry& inquiry : agenda.inquiries) {
    const std::span<const core::Goal> own = std::exchange(observed, observed.subspan(4));
    questions_.emplace_back(problem, properties[inquiry.property]->claim, own[0], own[1], own[2], own[3]);
  }
  if (agenda.summaries.empty() || search::Symmetry(problem.model, problem.layout, options.search.symmetry).trivial())
    return;
  core::Probe violations;
  for (const core::Goal& goal : observed) violations.push_back(goal.state);
  rests_.emplace(problem, std::move(violations));
}

void Inquiries::look_at_level(search::Space& searching, Refiner& refiner) {
  if (rests_) rests_->look_at_level(searching, refiner);
}

void Inquiries::begin(search::Space& searched, search::Backends& backends) {
  searched_ = &searched;
  backends_ = &backends;
  screen_.emplace(searched, enablings_, backends, options_.search.symmetry);
}

temporal::StateGraph& Inquiries::add_graph(size_t most) {
  return graphs_.emplace_back(*searched_, enablings_, *backends_, options_.search.symmetry, most);
}

temporal::StateGraph& Inquiries::labelled(const temporal::Question& question) {
  if (graphs_.empty() || !graphs_.back().is_whole()) add_graph(temporal::StateGraph::kWhole);
  graphs_.back().label(question);
  return graphs_.back();
}

// Interchangeable members multiply the states with real names, but a loop seldom needs more than a few of them.
void Inquiries::glimpse(size_t property, Refiner& refiner, std::map<int, Finding>& decided) {
  constexpr size_t kGlimpses = 3;
  for (size_t round = 0; round < kGlimpses; ++round) {
    for (size_t i = 0; i < questions_.size(); ++i) {
      const Case& instance = *agenda_.inquiries[i].instance;
      if (agenda_.inquiries[i].property != property || decided.contains(instance.blame)) continue;
      temporal::StateGraph& graph =
          round < graphs_.size() ? graphs_[round] : add_graph((options_.first_glimpse << 3 * round) / 8);
      if (graph.is_whole()) return;
      graph.label(questions_[i]);
      std::optional<core::Run> run = real_lasso(Liveness(graph, questions_[i]), refiner);
      if (!run) continue;
      tighten(*run, problem_);
      // The first look is so brief that it counts only if no way in could be shorter.
      if (round == 0 && run->loop_start.value() > 0) continue;
      decided.emplace(instance.blame, Finding{.instance = &instance, .run = std::move(run), .violates = true});
    }
  }
}

// One graph of all the states serves every case that pins the same members. A lone `leadsto` needs less.
temporal::Screen::Finding Inquiries::screen_case(size_t inquiry, bool limited) {
  using Reach = temporal::Screen::Reach;
  const std::vector<int> pins = screen_.value().pins_for(agenda_.inquiries[inquiry].instance->members);
  const auto is_alike = [&](const Agenda::Inquiry& other) {
    return screen_->pins_for(other.instance->members) == pins;
  };
  const bool is_lone_wait = questions_[inquiry].claim == Claim::LeadsTo &&
                            !properties_[agenda_.inquiries[inquiry].property]->of_steps &&
                            (!pins.empty() || std::ranges::count_if(agenda_.inquiries, is_alike) == 1);
  const Reach reach = is_lone_wait ? Reach::Waits : Reach::All;
  return screen_->examine(questions_[inquiry], pins, limited ? Reach::AllAndHopes : reach);
}

// A run to rest stands if no loop could be as near, so that it is what the search without symmetry would find.
bool Inquiries::needs_real_names(size_t summary, bool limited) {
  const auto [property, blame] = agenda_.summaries[summary];
  const core::Run* rest = rests_ && rests_->run(summary) ? &rests_->run(summary).value() : nullptr;
  for (size_t i = 0; i < questions_.size(); ++i) {
    if (agenda_.inquiries[i].property != property || agenda_.inquiries[i].instance->blame != blame) continue;
    const auto [suspects, has_hopeless_wait] = screen_case(i, limited && rest == nullptr);
    if (rest == nullptr && (suspects.size() > 0 || has_hopeless_wait)) return true;
    search::RowSet others(suspects.words());
    for (size_t row = 0; row < suspects.size(); ++row) {
      if (!rests_.value().violates(searched_->stepper(), summary, suspects[row])) others.insert(suspects[row]);
    }
    if (rest != nullptr && screen_.value().is_within(others, rest->actions.size())) return true;
  }
  return false;
}

// Its run is the one to rest, if there is any.
Inquiries::Finding Inquiries::finding_at_rest(size_t summary) const {
  const int blame = agenda_.summaries[summary].blame;
  const std::vector<Case>& cases = properties_[agenda_.summaries[summary].property]->cases;
  const std::optional<core::Run> rest = rests_ ? rests_->run(summary) : std::nullopt;
  const auto instance = std::ranges::find_if(cases, [&](const Case& each) {
    if (each.blame != blame || !rest) return each.blame == blame;
    const core::Evaluator value_of = core::evaluator(model_.pool, rest->last());
    return value_of(each.premise) != 0 && value_of(each.condition) == 0 && value_of(each.assuming) != 0;
  });
  if (instance == cases.end()) throw InternalError("a state of rest violates no case");
  return {.instance = &*instance, .run = rest, .violates = rest.has_value()};
}

// Without symmetry, it pays only for a graph that is large.
void Inquiries::screen(size_t property, bool limited, std::map<int, Finding>& decided) {
  if (!rests_ && searched_->states() <= options_.first_glimpse) return;
  for (size_t i = 0; i < agenda_.summaries.size(); ++i) {
    if (agenda_.summaries[i].property == property && !needs_real_names(i, limited))
      decided.emplace(agenda_.summaries[i].blame, finding_at_rest(i));
  }
}

void Inquiries::tell_of_rests(size_t property, PropertyResult& result) {
  for (size_t i = 0; i < agenda_.summaries.size() && rests_; ++i) {
    if (agenda_.summaries[i].property != property || !rests_->run(i) || !told_rests_.insert(i).second) continue;
    result.timelines.push_back(tell(*properties_[property], finding_at_rest(i)));
    result.verdict = Verdict::Violated;
    result.certified = true;
    options_.tell_if_violated(result);
  }
}

Inquiries::Finding Inquiries::liveness(const Case& instance, const temporal::Question& question, Refiner& refiner,
                                       bool limited) {
  const Liveness liveness(graphs_.back(), question);
  Finding finding{&instance, real_lasso(liveness, refiner)};
  finding.violates = finding.run.has_value();
  finding.left_open = limited && !finding.violates && has_hopeless_wait(liveness, refiner);
  return finding;
}

// Once no wait is endless, raising the ceiling comes to an end.
Inquiries::Finding Inquiries::deadline(const Case& instance, const temporal::Question& question, Refiner& refiner) {
  if (auto endless = real_lasso(Liveness(graphs_.back(), question), refiner))
    return {&instance, std::move(endless), kUnbounded, true};
  for (Millis ceiling = std::max<Millis>(2 * instance.time, 1000);;) {
    auto [longest, run, capped] = confirmed(
        refiner, [&](search::Tracking& tracking) { return temporal::longest_wait(graphs_.back(), ceiling, tracking); });
    if (longest <= ceiling) return {&instance, std::move(run), longest, longest > instance.time, capped};
    ceiling *= 4;
    if (ceiling >= kUnbounded / 8) throw Stopped("a wait is too long to measure");
  }
}

Inquiries::Finding Inquiries::rate(const Case& instance, Refiner& refiner) {
  auto [count, run, capped] = confirmed(refiner, [&](search::Tracking& tracking) {
    return temporal::busiest_window(graphs_.back(), instance.time, tracking);
  });
  const core::Int worst = count == kUnbounded ? kUnbounded : count * instance.weight;
  return {&instance, std::move(run), worst, worst > instance.most, capped};
}

trace::Timeline Inquiries::tell(const core::Property& property, const Finding& finding) {
  const Case& instance = *finding.instance;
  const core::Run& run = finding.run.value();

  const Evidence evidence = certify_temporal(solver_, model_, problem_, property, instance, run, finding.worst_case);
  trace::Timeline timeline = trace::narrate(model_, run);
  for (size_t i = 0; i < evidence.counted.size(); ++i)
    timeline.steps[evidence.counted[i]].count = static_cast<int>(i) + 1;
  timeline.waiting_from = evidence.waiting_from;
  timeline.worst_case = finding.worst_case;
  timeline.outcome =
      format_sentence(model_, instance.outcome, core::evaluator(model_.pool, run.last(), run.before_last()));
  trace::add_dependence(model_, property, instance, run, timeline);
  if (instance.blame != 0) timeline.objects.push_back(model_.origins[instance.blame]);
  return timeline;
}

std::vector<Inquiries::Finding> Inquiries::findings_on(size_t property, Refiner& refiner, bool limited) {
  const Claim claim = properties_[property]->claim;
  if (searched_->states() >= options_.shortcuts_from &&
      temporal::ends_by_one_step(*searched_, problem_.model, *properties_[property]))
    return {{properties_[property]->cases.data()}};
  std::map<int, Finding> screened;
  screen(property, limited, screened);
  if (claim != Claim::Rate && claim != Claim::Deadline) glimpse(property, refiner, screened);
  std::vector<Finding> findings;
  std::ranges::transform(screened, std::back_inserter(findings), [](const auto& entry) { return entry.second; });
  for (size_t i = 0; i < questions_.size(); ++i) {
    const Case& instance = *agenda_.inquiries[i].instance;
    if (agenda_.inquiries[i].property != property || screened.contains(instance.blame)) continue;
    labelled(questions_[i]);
    if (claim == Claim::Rate) {
      findings.push_back(rate(instance, refiner));
    } else if (claim == Claim::Deadline) {
      findings.push_back(deadline(instance, questions_[i], refiner));
    } else {
      findings.push_back(liveness(instance, questions_[i], refiner, limited));
    }
    if (std::optional<core::Run>& run = findings.back().run; run && run->loop_start) tighten(*run, problem_);
  }
  return findings;
}

// The first search has met it, so no graph is needed. That search may lack some of the clocks that have been tracked
// since, and may have other names for the case's members.
bool Inquiries::comes_to_rest(size_t inquiry) {
  const auto choose = [&](search::Stepper& stepper, const core::Word* states, size_t count) {
    const auto those_where = [&](size_t probe, const auto& is_true) {
      const core::Word* rows = stepper.probe_plainly(probe, stepper.without_zones(states, count), count);
      const size_t row_words = core::row_words(problem_.probes[probe]);
      core::Word chosen = 0;
      for (size_t i = 0; i < count; ++i) chosen |= core::Word{is_true(rows + i * row_words)} << i;
      return chosen;
    };
    const core::Word resting =
        those_where(enablings_.probe(), [&](const core::Word* row) { return enablings_.allows_rest(row); });
    if (resting == 0) return resting;
    return resting & those_where(questions_[inquiry].probe, [](const core::Word* row) {
             return core::row_bit(row, temporal::Question::kAssuming);
           });
  };
  for (int depth = 0; depth <= searched_->depth(); ++depth) {
    search::RowSet rests = search::select(*searched_, depth, choose);
    if (rests.size() == 0) continue;
    core::Run run = search::path_to(*searched_, depth, std::move(rests)).run;
    run.loop_start = run.actions.size();
    return Refiner(model_, problem_, solver_).confirm(run) &&
           core::evaluator(model_.pool, run.last())(agenda_.inquiries[inquiry].instance->assuming) != 0;
  }
  return false;
}

bool Inquiries::has_behaviours(size_t property, Refiner& refiner) {
  for (size_t i = 0; i < questions_.size(); ++i) {
    if (agenda_.inquiries[i].property != property) continue;
    if (agenda_.inquiries[i].instance->assuming == core::kTrue) return true;
    temporal::StateGraph& nearest = graphs_.empty() ? add_graph(options_.first_glimpse / 8) : graphs_.front();
    nearest.label(questions_[i]);
    if (!nearest.is_whole() && (real_lasso(Liveness::of_any_behaviour(nearest), refiner) || comes_to_rest(i)))
      return true;
    if (real_lasso(Liveness::of_any_behaviour(labelled(questions_[i])), refiner)) return true;
  }
  return false;
}

void Inquiries::settle(size_t property, Refiner& refiner, bool limited, PropertyResult& result) {
  const Claim claim = properties_[property]->claim;
  std::vector<Finding> findings = findings_on(property, refiner, limited);
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    const size_t way_in = finding.run ? finding.run->loop_start.value_or(finding.run->actions.size()) : SIZE_MAX;
    return std::tuple(!finding.violates, -finding.worst_case.value_or(0), way_in);
  });

  const Finding& worst = findings.at(0);
  std::set<int> blamed;
  std::vector<trace::Timeline> timelines;
  for (const Finding& finding : findings) {
    if (finding.run && (finding.violates || &finding == &worst) && blamed.insert(finding.instance->blame).second)
      timelines.push_back(tell(*properties_[property], finding));
  }
  result.timelines = std::move(timelines);
  if (worst.run)
    result.decider = {*worst.run, static_cast<size_t>(worst.instance - properties_[property]->cases.data()),
                      problem_.timed};
  result.certified = worst.violates;
  result.worst_case = worst.worst_case;
  result.allowed = claim == Claim::Rate ? worst.instance->most : worst.instance->time;
  result.window = claim == Claim::Rate ? worst.instance->time : 0;
  result.verdict = worst.violates ? Verdict::Violated : Verdict::Holds;
  if (!worst.violates && !limited && !properties_[property]->declares_trigger && !has_behaviours(property, refiner)) {
    result.vacuous = true;
    result.note = "no behaviour meets what it assumes";
  }
  if (worst.violates || !limited || std::ranges::none_of(findings, &Finding::left_open)) return;
  result.verdict = Verdict::Inconclusive;
  result.note = worst.worst_case ? "a run beyond the scope limits might be worse"
                                 : "from some state, what is awaited can only come beyond the scope limits";
}

}  // namespace kr::check
