#include "driver/exact/exact.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "check/agenda.hpp"
#include "check/merge.hpp"
#include "driver/exact/shrinking.hpp"
#include "kube/resources/operator_model.hpp"
#include "kube/tables/excerpt.hpp"

namespace kr::driver {
namespace {

std::optional<check::Result> decide_once(Programs& programs, const kube::Subject& subject, Method& method,
                                         check::Options& options, std::optional<std::uint64_t> states, Budget& budget) {
  if (!may_be_compiled(subject)) return {};
  const core::Family family = [&](const Variation& variation) { return compile_whole(programs, subject, variation); };
  std::optional<core::Model> model;
  try {
    model = family({});
  } catch (const InputError& error) {
    if (error.diagnostic().code != "too-large" || !subject.has_manifests) throw;
    return {};
  }
  options.properties = selected_properties(*model, subject, method);
  if (options.properties.empty()) return check::Result{.stats = {.backend = "interpreter"}};
  check::Result result = decide_within(states, method, {*model, family}, options, budget);
  if (result.growth)
    std::ranges::copy(ways_to_shrink(subject, family, *model), std::back_inserter(result.growth->advice));
  return result;
}

bool lacks_nodes(const check::Result& result) {
  return std::ranges::any_of(result.limits_reached, [](const std::string& limit) {
    return limit.find("new_nodes_per_group") != std::string::npos;
  });
}

Wants wants_of(const check::Result& result, const Settings& settings) {
  const bool lacks_pods = lacks_slots(result, settings);
  const auto is_of_replicas = [](const std::string& limit) { return limit.find("more replicas") != std::string::npos; };
  return {lacks_pods, lacks_pods && std::ranges::any_of(result.limits_reached, is_of_replicas), lacks_nodes(result)};
}

}  // namespace

std::optional<kube::Subject> enlarged(const kube::Subject& subject, const Wants& wants) {
  if (subject.operators && wants.pods)
    return subject.with_more_room ? std::optional(subject.with_more_room()) : std::nullopt;
  std::optional<kube::Subject> larger;
  const auto take = [&](std::optional<kube::Subject> next) {
    if (next) larger = std::move(next);
  };
  if (wants.replicas) take(with_more_replicas(subject));
  if (wants.nodes) take(with_more_nodes(larger.value_or(subject)));
  if (wants.pods) take(with_more_slots(larger.value_or(subject)));
  return larger;
}

// The library's words for it are in the actions that ask for another pod.
bool lacks_slots(const check::Result& result, const Settings& settings) {
  return std::ranges::any_of(result.limits_reached, [&](const std::string& limit) {
    if (limit.find(kube::kOperatorRoom) != std::string::npos) return !settings.contains(kube::kOperatorRoom);
    const char* parameter = "max_replicas";
    for (const char* named : {"pods_per_job", "jobs_per_cronjob"}) {
      if (limit.find(named) != std::string::npos) parameter = named;
    }
    return limit.find("needs another pod while all its slots are in use") != std::string::npos &&
           !settings.contains(parameter);
  });
}

check::Result decide_within(std::optional<std::uint64_t> states, Method& method, const Piece& piece,
                            const check::Options& options, Budget& budget) {
  // A prover does not give up for the number of states, and has its own bounds on those that it lists.
  if (!states || !method.searches()) {
    check::Result result = method.decide(piece, options, budget);
    budget.carry(result.stats.states);
    return result;
  }
  Budget share(budget, {}, states);
  check::Result result = method.decide(piece, options, share);
  if (result.stopped.empty()) return result;
  result.growth.reset();
  try {
    budget.count(result.stats.states, result.stats.depth);
    check::leave_open(result, fmt::format("it has more than {}", counted(*states, "state")));
  } catch (const Stopped& stopped) {
    check::leave_open(result, stopped.what());
  }
  return result;
}

std::vector<std::string> selected_properties(const core::Model& model, const kube::Subject& subject, Method& method) {
  std::vector<std::string> chosen = subject.properties;
  std::erase_if(chosen, [&](const std::string& name) {
    const auto property = std::ranges::find(model.properties, name, &core::Property::name);
    return property != model.properties.end() &&
           (!method.takes(*property) || (subject.skips_inapplicable && !property->applies));
  });
  if (chosen.empty() && !subject.properties.empty()) return {};
  std::vector<std::string> names;
  for (const core::Property* property : check::select_properties(model, chosen)) {
    if (method.takes(*property) && std::ranges::count(subject.left_out, property->name) == 0)
      names.push_back(property->name);
  }
  return names;
}

bool is_among(const Origin& object, const std::vector<Origin>& objects) {
  return std::ranges::any_of(objects, [&](const Origin& each) { return is_same_name(each, object); });
}

bool may_be_compiled(const kube::Subject& subject) {
  return !subject.cluster || std::max(subject.cluster->pods.size(), subject.cluster->nodes.size()) <= kube::kMostSlots;
}

std::vector<Origin> objects_in_question(const kube::Subject& subject) {
  const kube::Cluster& cluster = *subject.cluster;
  std::vector<Origin> objects;
  for (const kube::Members& family : families_in(cluster, false)) {
    const auto is_chosen = [&](size_t index) { return is_among(cluster.workloads[index].origin, subject.chosen); };
    if (std::ranges::any_of(family, is_chosen))
      std::ranges::copy(objects_of(excerpt_of(cluster, family).cluster), std::back_inserter(objects));
  }
  return objects;
}

// Each copy of an object has every field of its kind, and most of those never change.
Variation fitted_to(const kube::Subject& subject, Variation variation) {
  constexpr int kWidestWithObjects = 32768;
  if (subject.operators) variation.widest_state = std::max(variation.widest_state, kWidestWithObjects);
  return variation;
}

core::Model compile_whole(Programs& programs, const kube::Subject& subject, const Variation& variation) {
  core::Model model =
      programs.compile(programs.of(subject), subject.settings, inputs_of(subject), fitted_to(subject, variation));
  if (!subject.keeps_to_the_chosen()) return model;
  const std::vector<Origin> objects = objects_in_question(subject);
  for (core::Property& property : model.properties) {
    std::erase_if(property.cases, [&](const core::Property::Case& instance) {
      return instance.blame != 0 && !is_among(model.origins[instance.blame], objects);
    });
    property.applies = property.applies && !property.cases.empty();
  }
  return model;
}

// Where something is violated already, pods may well pile up without end, so more slots get only a brief try.
std::optional<check::Result> decide_exactly(Programs& programs, const kube::Subject& subject, Method& method,
                                            check::Options options, std::optional<std::uint64_t> states,
                                            Budget& budget) {
  constexpr std::uint64_t kBriefTry = 50'000;
  std::optional<check::Result> result = decide_once(programs, subject, method, options, states, budget);
  // Nodes that come and go without end leave pods behind without end, so the user's limit on those covers both.
  const auto needs_more = [&] {
    if (!result || result->error) return false;
    return lacks_nodes(*result) ? !subject.settings.contains("new_nodes_per_group")
                                : lacks_slots(*result, subject.settings);
  };
  std::optional<kube::Subject> larger = subject;
  for (int round = 0; round < kMostEnlargements && needs_more() && result->stopped.empty(); ++round) {
    const auto is_violated = [](const check::PropertyResult& each) { return each.verdict == check::Verdict::Violated; };
    if (std::ranges::all_of(result->properties, is_violated) ||
        !(larger = enlarged(*larger, wants_of(*result, subject.settings))))
      break;
    const bool has_finding = result->verdict() == check::Verdict::Violated;
    const auto allowance = has_finding ? kBriefTry : states;
    std::optional<check::Result> again = decide_once(programs, *larger, method, options, allowance, budget);
    if (again && !has_finding) result->stopped = again->stopped;
    if (!again || !again->stopped.empty()) break;
    result = std::move(again);
  }
  if (needs_more()) leave_for_want_of_slots(*result);
  return result;
}

void leave_for_want_of_slots(check::Result& result) {
  check::withdraw_passes(result, lacks_nodes(result) ? "more nodes may be added than there were slots for"
                                                     : "pods pile up beyond the slots that were tried");
}

}  // namespace kr::driver
