#include "driver/redesign/old_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "check/check.hpp"

namespace kr::redesign {
namespace {

using check::PropertyResult;
using check::Verdict;
using gate::Change;

// Over all instances of an action, and all states.
struct Bounds {
  core::Range after;
  core::Range within;

  bool operator==(const Bounds&) const = default;
};

std::map<std::string, Bounds> bounds_in(const core::Model& model) {
  std::map<std::string, Bounds> all;
  for (const core::Action& action : model.actions) {
    if (action.guard == core::kFalse) continue;
    const Bounds own{model.pool.range(action.after), model.pool.range(action.within)};
    Bounds& known = all.emplace(action.declared, own).first->second;
    known = {known.after.hull(own.after), known.within.hull(own.within)};
  }
  return all;
}

std::string in_words(const std::string& action, const Bounds& bounds) {
  const auto text_of = [](core::Range range) {
    return format_duration(range.lo) + (range.single() ? "" : " to " + format_duration(range.hi));
  };
  return fmt::format("{}{} within {}", action, bounds.after.hi > 0 ? " after " + text_of(bounds.after) : "",
                     text_of(bounds.within));
}

bool has_same_texts(const Side& before, const Side& after) {
  const auto same_setting = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.text == b.second.text;
  };
  const auto same_text = [](const syntax::File& a, const syntax::File& b) { return a.source->text == b.source->text; };
  return std::ranges::equal(before.subject.settings, after.subject.settings, same_setting) &&
         std::ranges::equal(before.checker.program_of(before.subject).files,
                            after.checker.program_of(after.subject).files, same_text);
}

// A bound that comes from a manifest, such as a grace period, is a part of the design.
core::Model old_model_for(const Side& before, const Side& after) {
  kube::Subject subject = before.subject;
  if (subject.cluster && after.subject.cluster) subject.cluster = after.subject.cluster;
  subject.chosen = after.subject.chosen;
  return before.checker.model_of(subject);
}

// Returns the bounds as they were.
std::vector<std::string> loosen(core::Model& model, const std::map<std::string, Bounds>& olds,
                                gate::Comparison& comparison) {
  std::vector<std::string> restored;
  for (const auto& [name, now] : bounds_in(model)) {
    const auto old = olds.find(name);
    if (old == olds.end() || old->second == now) continue;
    const Bounds& was = old->second;
    comparison.premises.push_back({gate::ChangedPremise::Kind::Bound, in_words(name, was), in_words(name, now)});
    if (now.within.hi >= was.within.hi || now.after.hi < was.after.hi) continue;
    restored.push_back(in_words(name, {now.after, was.within}));
    for (core::Action& action : model.actions) {
      if (action.declared == name) action.within = model.pool.constant(was.within.hi);
    }
  }
  return restored;
}

bool has_a_shorter_duration(const Side& before, const Side& after) {
  const std::vector<core::Parameter> olds = before.checker.outline_of(before.subject).parameters;
  return std::ranges::any_of(after.checker.outline_of(after.subject).parameters, [&](const core::Parameter& now) {
    const auto old = std::ranges::find(olds, now.name, &core::Parameter::name);
    return old != olds.end() && parse_duration(now.value) && now.number < old->number;
  });
}

void leave_open(const std::vector<std::string>& names, const std::string& why, gate::Comparison& comparison) {
  for (const std::string& name : names) {
    comparison.changes.push_back({.kind = Change::Kind::Undecided,
                                  .finding = {{name}},
                                  .why = "a time bound is tighter, and the old one could not be tried: " + why,
                                  .may_be_waived = true});
  }
}

}  // namespace

void hold_to_old_bounds(const Side& before, const Side& after, gate::Comparison& comparison, Budget& budget) {
  if (has_same_texts(before, after)) return;
  check::Options options = after.options;
  options.properties.clear();
  for (const PropertyResult& property : after.result.properties) {
    if (property.verdict == Verdict::Holds && property.kind != core::PropertyKind::Reachable)
      options.properties.push_back(property.name);
  }
  try {
    core::Model model = after.checker.model_of(after.subject);
    const std::vector<std::string> restored = loosen(model, bounds_in(old_model_for(before, after)), comparison);
    if (restored.empty() || options.properties.empty()) return;
    const check::Result result = check::check(model, options, budget);
    if (result.error) return leave_open(options.properties, result.error->diagnostic.message, comparison);
    for (const PropertyResult& property : result.properties) {
      if (property.verdict == Verdict::Inconclusive) leave_open({property.name}, property.note, comparison);
      if (property.verdict != Verdict::Violated) continue;
      std::erase_if(comparison.changes, [&](const Change& change) {
        return change.finding.property.name == property.name && change.kind > Change::Kind::Undecided;
      });
      for (gate::Finding& finding : gate::split(property)) {
        comparison.changes.push_back(
            {Change::Kind::Hidden, std::move(finding),
             "it holds only under a tighter time bound, and fails with " + abridged(restored)});
      }
    }
  } catch (const InputError& error) {
    if (has_a_shorter_duration(before, after)) leave_open(options.properties, error.diagnostic().message, comparison);
  } catch (const Stopped& stopped) {
    leave_open(options.properties, stopped.what(), comparison);
  }
}

}  // namespace kr::redesign
