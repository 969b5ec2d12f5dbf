#include "driver/redesign/old_properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "check/check.hpp"
#include "check/smt/solver.hpp"
#include "driver/redesign/graft.hpp"

namespace kr::redesign {
namespace {

using check::PropertyResult;
using check::Verdict;
using core::Property;
using gate::Change;

// From the formulas alone, so that it stays so whatever later becomes of the design.
class Implication {
 public:
  Implication(core::Model& model, Budget& budget) : model_(model), pool_(model.pool), budget_(budget) {}

  bool holds(const Property& now, const Property& old) {
    if (now.kind != old.kind || now.claim != old.claim) return false;
    if (now.claim == core::Claim::Safety) return implies(whole_of(now), whole_of(old));
    return std::ranges::all_of(old.cases, [&](const Property::Case& was) {
      return std::ranges::any_of(now.cases, [&](const Property::Case& is) { return implies(now.claim, is, was); });
    });
  }

 private:
  core::Expr whole_of(const Property& property) {
    const bool is_any = property.kind == core::PropertyKind::Reachable;
    core::Expr whole = is_any ? core::kFalse : core::kTrue;
    for (const Property::Case& each : property.cases)
      whole = is_any ? pool_.either(whole, each.condition) : pool_.both(whole, each.condition);
    return whole;
  }

  bool implies(core::Expr premise, core::Expr conclusion) {
    const core::Expr claim = pool_.either(pool_.negate(premise), conclusion);
    return premise == conclusion || claim == core::kTrue || smt::Solver(model_, budget_).is_valid(claim);
  }

  bool implies(core::Claim claim, const Property::Case& is, const Property::Case& was) {
    if (!implies(was.assuming, is.assuming) || !implies(was.premise, is.premise)) return false;
    if (claim != core::Claim::Rate) return is.time <= was.time && implies(is.condition, was.condition);
    return is.time >= was.time && is.most / is.weight <= was.most / was.weight && is.actions == was.actions &&
           implies(was.condition, is.condition);
  }

  const core::Model& model_;
  core::Pool& pool_;
  Budget& budget_;
};

// The old side's syntax is its checker's, and this copy is to be taken apart.
core::Model with_old_property(const std::string& name, const Side& before, const Side& after) {
  Graft graft = graft_of(name, driver::Programs(before.files).parse(before.subject), before.subject.settings,
                         after.checker.program_of(after.subject));
  kube::Subject subject = after.subject;
  subject.settings.merge(graft.settings);
  return after.checker.model_with(subject, std::move(graft.files));
}

PropertyResult under_its_own_name(PropertyResult property, const std::string& name) {
  for (trace::Timeline& run : property.timelines) boost::replace_all(run.outcome, property.name, name);
  property.name = name;
  return property;
}

void leave_open(const PropertyResult& now, const std::string& why, gate::Comparison& comparison) {
  const std::string doubt = "it has changed, and the old one cannot be checked against the new design: " + why;
  comparison.changes.push_back(
      {.kind = Change::Kind::Undecided, .finding = {{now.name, now.kind}}, .why = doubt, .may_be_waived = true});
}

void hold_to(const PropertyResult& now, const Side& before, const Side& after, gate::Comparison& comparison,
             Budget& budget) {
  core::Model model = with_old_property(now.name, before, after);
  const Property& old = *std::ranges::find(model.properties, old_name_of(now.name), &Property::name);
  if (!old.applies ||
      Implication(model, budget).holds(*std::ranges::find(model.properties, now.name, &Property::name), old))
    return;
  check::Options options = after.options;
  options.properties = {old.name};
  const check::Result result = check::check(model, options, budget);
  std::erase_if(comparison.changes, [&](const Change& change) {
    return change.finding.property.name == now.name &&
           (change.kind == Change::Kind::Fixed || change.kind == Change::Kind::Unchanged);
  });
  const size_t known = comparison.changes.size();
  if (!result.error && result.properties.at(0).verdict == Verdict::Violated && now.verdict != Verdict::Violated) {
    for (gate::Finding& finding : gate::split(under_its_own_name(result.properties[0], now.name))) {
      comparison.changes.push_back({Change::Kind::Hidden, std::move(finding),
                                    "the new design violates it as it was written before; only the looser one holds"});
    }
  }
  if (comparison.changes.size() == known) {
    comparison.changes.push_back({Change::Kind::Weakened,
                                  {{.name = now.name, .kind = now.kind, .verdict = Verdict::Holds}},
                                  "it now allows something that it ruled out"});
  }
}

}  // namespace

void hold_to_old_properties(const Side& before, const Side& after, gate::Comparison& comparison, Budget& budget) {
  for (const PropertyResult& now : after.result.properties) {
    if (std::ranges::count(before.result.properties, now.name, &PropertyResult::name) == 0 ||
        !is_reworded(now.name, before.checker.program_of(before.subject), before.subject.settings,
                     after.checker.program_of(after.subject), after.subject.settings))
      continue;
    comparison.premises.push_back({gate::ChangedPremise::Kind::Property, {}, now.name});
    try {
      hold_to(now, before, after, comparison, budget);
    } catch (const InputError& error) {
      leave_open(now, error.diagnostic().message, comparison);
    } catch (const Stopped& stopped) {
      leave_open(now, stopped.what(), comparison);
    }
  }
}

}  // namespace kr::redesign
