#include "proof/solve/prober.hpp"

#include <fmt/core.h>

#include "check/agenda.hpp"
#include "check/check.hpp"
#include "proof/solve/widening.hpp"
#include "proof/solve/wording.hpp"

namespace kr::solve {

using check::Verdict;

namespace {

// That is a limit of the checker's, and no fault in the model.
void stop_if_too_large(const InputError& error, const std::vector<Axis>& axes, const Point& point) {
  const Diagnostic& why = error.diagnostic();
  if (why.code == "too-large") throw Stopped(fmt::format("with {}, {}", spell(axes, point), why.message));
}

}  // namespace

Sample sample_at(const Task& task, const std::vector<Axis>& axes, const Point& point, Budget& budget) {
  Sample sample{point, {}};
  try {
    sample.result = task.check_whole(settings_at(axes, point), budget);
  } catch (const InputError& error) {
    stop_if_too_large(error, axes, point);
    // Where no property applies, none is violated.
    if (error.diagnostic().code != "nothing-to-check") sample.result.error = {error.diagnostic(), {}};
  }
  if (!sample.result.stopped.empty()) throw Stopped(sample.result.stopped);
  return sample;
}

std::optional<bool> is_safe(const check::Result& result) {
  if (result.error || result.verdict() == Verdict::Violated) return false;
  const auto holds = [](const check::PropertyResult& property) { return property.verdict == Verdict::Holds; };
  return std::ranges::all_of(result.properties, holds) ? std::optional(true) : std::nullopt;
}

Prober::Prober(const Task& task, Opening& opening, Grid& grid, Findings& findings)
    : task_(task), opening_(opening), grid_(grid), sets_(grid.pool()), findings_(findings) {
  const std::vector<std::string>& chosen = task.options.properties;
  if (opening.parts.empty()) {
    findings.concerns.push_back({});
    return;
  }
  for (size_t part = 0; part < opening.parts.size(); ++part) {
    const std::vector<core::Property>& properties = opening.parts[part].properties;
    for (size_t index = 0; index < properties.size(); ++index) {
      const core::Property& property = properties[index];
      if (is_selected(property, chosen))
        findings.concerns.push_back({part, index, property.name, property.kind == core::PropertyKind::Reachable});
    }
  }
  // These refuse what applies to no part.
  for (const std::string& name : chosen) {
    if (std::ranges::count(findings.concerns, name, &Concern::name) == 0)
      check::select_properties(task.parts[0]({}), {name});
  }
  if (findings.concerns.empty()) check::select_properties(task.parts[0]({}), {});
}

bool Prober::is_finite(const Point& point) { return std::ranges::count(point, kUnbounded) == 0; }

Expr Prober::just(const Point& point) {
  Box box;
  for (const Int value : point) box.push_back({value, value});
  return grid_.has(point) ? grid_.region(box) : core::kFalse;
}

const Cone& Prober::cone(size_t part, const std::vector<std::string>& properties, Budget& budget) {
  return cones_.try_emplace({part, properties}, opening_.parts[part], properties, budget).first->second;
}

void Prober::count(const check::Result& result, Budget& budget) {
  ++searches_;
  totals_.states += result.stats.states;
  totals_.transitions += result.stats.transitions;
  totals_.depth = std::max(totals_.depth, result.stats.depth);
  totals_.threads = result.stats.threads;
  if (totals_.backend != "native") totals_.backend = result.stats.backend;
  if (!result.stopped.empty()) throw Stopped(result.stopped);
  budget.check();
  if (result.error || result.verdict() == Verdict::Violated) return;
  for (const std::string& limit : result.limits_reached) {
    if (std::ranges::count(limits_reached_, limit) == 0) limits_reached_.push_back(limit);
  }
}

std::vector<size_t> Prober::probe(const Point& point, Budget& budget) {
  std::vector<size_t> quiet;
  if (opening_.parts.empty()) try_whole(point, budget);
  for (size_t part = 0; part < opening_.parts.size(); ++part) {
    if (!grid_.has(point) || !grid_.contains(findings_.unsafe(sets_), point)) search(part, point, budget, quiet);
  }
  if (grid_.has(point) && grid_.contains(findings_.open(sets_), point)) grid_.add(findings_.given_up, just(point));
  return quiet;
}

void Prober::try_whole(const Point& point, Budget& budget) {
  const check::Result result = sample_at(task_, opening_.axes, point, budget).result;
  count(result, budget);
  const std::optional<bool> safe = is_safe(result);
  if (!safe) return;
  Expr& known = *safe ? findings_.concerns[0].holds : findings_.concerns[0].fails;
  grid_.add(known, just(point));
}

void Prober::search(size_t part, const Point& point, Budget& budget, std::vector<size_t>& quiet) {
  std::vector<size_t> asked;
  check::Options options = task_.options;
  options.properties.clear();
  for (size_t index = 0; index < findings_.concerns.size(); ++index) {
    const Concern& concern = findings_.concerns[index];
    const bool known = grid_.has(point) && grid_.contains(sets_.either(concern.holds, concern.fails), point);
    if (concern.part != part || known) continue;
    asked.push_back(index);
    options.properties.push_back(concern.name);
  }
  if (asked.empty()) return;

  std::optional<core::Model> closed;
  try {
    closed = opening_.families[part]({.settings = settings_at(opening_.axes, point)});
  } catch (const InputError& error) {
    stop_if_too_large(error, opening_.axes, point);
    return record_error(part, point, core::Run(), budget);
  }
  const check::Result result = check::check(*closed, options, budget);
  count(result, budget);
  const bool comparable = same_shape(opening_.parts[part], *closed);
  if (result.error) {
    const std::optional<check::Decider>& decider = result.error->decider;
    return record_error(part, point, comparable && decider ? std::optional(decider->run) : std::nullopt, budget);
  }

  const Search search{point, *closed, result, budget};
  for (size_t i = 0; i < asked.size(); ++i) {
    Concern& concern = findings_.concerns[asked[i]];
    const check::PropertyResult& found = result.properties[i];
    if (found.verdict == Verdict::Inconclusive) continue;
    const bool has_run = (found.verdict == Verdict::Holds) == concern.needs_a_witness;
    if (!has_run) quiet.push_back(asked[i]);
    Expr region = just(point);
    if (comparable)
      region =
          sets_.either(region, by_dominance(asked[i], has_run ? Direction::MoreRuns : Direction::FewerRuns, search));
    if (comparable && has_run) region = sets_.either(region, by_run(concern, found, search));
    Expr& known = found.verdict == Verdict::Holds ? concern.holds : concern.fails;
    grid_.add(known, region);
  }
}

void Prober::record_error(size_t part, const Point& point, const std::optional<core::Run>& run, Budget& budget) {
  grid_.add(findings_.broken, just(point));
  if (!run || !is_finite(point)) return;
  core::Model& open = opening_.parts[part];
  std::vector<std::string> names;
  for (const Concern& concern : findings_.concerns) {
    if (concern.part == part) names.push_back(concern.name);
  }
  const auto region =
      where_run_fails(open, cone(part, names, budget), check::select_properties(open, names), *run, point);
  if (region) grid_.add(findings_.broken, grid_.region(*region));
}

Expr Prober::by_run(const Concern& concern, const check::PropertyResult& found, const Search& search) {
  if (!is_finite(search.point)) return core::kFalse;
  core::Model& open = opening_.parts[concern.part];
  const auto region = where_run_decides(open, cone(concern.part, {concern.name}, search.budget),
                                        open.properties[concern.property], found, search.point);
  return region ? grid_.region(*region) : core::kFalse;
}

Expr Prober::by_dominance(size_t concern, Direction direction, const Search& search) {
  const Concern& about = findings_.concerns[concern];
  core::Model& open = opening_.parts[about.part];
  Point start = search.point;
  for (size_t i = 0; i < start.size(); ++i) start[i] = std::min(start[i], grid_.whole()[i].hi);
  if (!grid_.has(start)) return core::kFalse;
  Expr breach = core::kTrue;
  try {
    breach = breach_of_dominance(open, search.closed, about.property, direction, search.result.stats.plainly_passes);
  } catch (const core::Overflow&) {
    return core::kFalse;
  }
  const std::optional<Box> box = widest_box(open, breach, start, grid_, search.budget);
  if (!box || std::ranges::all_of(*box, &core::Range::single)) return core::kFalse;
  if (direction == Direction::FewerRuns && !about.needs_a_witness) {
    std::erase_if(anchors_, [&](const Anchor& earlier) {
      return earlier.concern == concern && std::ranges::equal(*box, earlier.box, &core::Range::covers);
    });
    const std::string where = condition_of(opening_.axes, grid_, *box);
    anchors_.push_back({concern, breach, *box,
                        fmt::format("{} holds in a search with {}, and Z3 proved that {} adds no run", about.name,
                                    spell(opening_.axes, search.point), where == "true" ? "another value" : where)});
  }
  return grid_.region(*box);
}

std::vector<std::string> Prober::grounds(size_t concern) const {
  std::vector<std::string> claims;
  for (const Anchor& anchor : anchors_) {
    if (anchor.concern == concern) claims.push_back(anchor.claim);
  }
  return claims;
}

void Prober::certify(size_t concern, smt::Certificate& certificate) {
  for (const Anchor& anchor : anchors_) {
    if (anchor.concern != concern) continue;
    certify_box(opening_.parts[findings_.concerns[concern].part], anchor.breach, anchor.box,
                anchor.claim + ". The search is no part of this certificate.", certificate);
  }
}

}  // namespace kr::solve
