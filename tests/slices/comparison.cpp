#include "slices/comparison.hpp"

#include <fmt/core.h>

#include "driver/checker.hpp"
#include "driver/exact/exact.hpp"
#include "driver/slices/inquest.hpp"

namespace clusters {
namespace {

using kr::check::PropertyResult;
using kr::check::Result;
using kr::check::Verdict;

constexpr std::uint64_t kMostStates = 20'000;

bool blames(const PropertyResult& property, const kr::Origin& object) {
  return std::ranges::any_of(property.timelines, [&](const kr::trace::Timeline& timeline) {
    return !timeline.objects.empty() && is_same_name(timeline.objects.front(), object);
  });
}

// A budget or an HPA is undecided through its workloads.
bool leaves_open(const PropertyResult& property, const kr::Origin& object) {
  const bool has_pods = object.kind != "PodDisruptionBudget" && object.kind != "HorizontalPodAutoscaler";
  return std::ranges::any_of(property.undecided,
                             [&](const kr::Origin& workload) { return !has_pods || is_same_name(workload, object); });
}

void contradict(const PropertyResult& exact, const PropertyResult& sliced, std::vector<std::string>& found) {
  const auto report = [&](const std::string& what) { found.push_back(fmt::format("{}: {}", exact.name, what)); };
  if (exact.verdict == Verdict::Holds && sliced.verdict == Verdict::Violated) report("a false alarm");
  if (exact.verdict == Verdict::Violated && sliced.verdict == Verdict::Holds) return report("a false pass");
  if (exact.verdict == Verdict::Holds && !exact.vacuous && sliced.vacuous) report("wrongly vacuous");
  if (sliced.verdict == Verdict::Holds && sliced.worst_case && exact.worst_case > sliced.worst_case)
    report("too low a bound");
  if (exact.verdict != Verdict::Violated) return;
  for (const kr::trace::Timeline& timeline : exact.timelines) {
    if (!timeline.objects.empty() && !blames(sliced, timeline.objects[0]) && !leaves_open(sliced, timeline.objects[0]))
      report("a false pass for " + timeline.objects[0].name);
  }
  for (const kr::trace::Timeline& timeline : sliced.timelines) {
    if (!timeline.objects.empty() && !blames(exact, timeline.objects[0]))
      report("a false alarm for " + timeline.objects[0].name);
  }
}

}  // namespace

kr::kube::Request request_for(const RandomCluster& cluster, support::Folder& folder) {
  kr::kube::Request request{.targets = {folder.write("cluster.yaml", cluster.manifests)},
                            .properties = cluster.properties,
                            .faults = cluster.faults,
                            .events = cluster.events,
                            .start = cluster.start};
  std::ranges::replace(request.events, std::string("apply"), "apply:" + folder.write("update.yaml", cluster.update));
  for (const auto& [name, value] : cluster.settings) request.settings[name] = {value};
  if (cluster.made_up_nodes) request.nodes = std::to_string(*cluster.made_up_nodes);
  return request;
}

Comparison compare(Generator generate, std::uint32_t seed, const kr::Files& library) {
  support::Folder folder;
  const kr::Files built_in;
  kr::kube::Request request = request_for(generate(seed), folder);
  request.splits = true;
  const kr::kube::Subject subject = kr::kube::load(request, built_in).front();
  const kr::check::Options options{.search = {.threads = 1, .backend = kr::search::Backend::Interpreter}};
  kr::driver::Method search;
  kr::driver::Programs programs(built_in);
  kr::Budget unlimited;
  const std::optional<Result> exact = decide_exactly(programs, subject, search, options, kMostStates, unlimited);
  if (!exact || exact->error || exact->verdict() == Verdict::Inconclusive || !exact->stopped.empty())
    return {.is_skipped = true};

  kr::driver::Programs slices(library);
  kr::Budget budget({.states = 100 * kMostStates});
  const Result sliced = kr::slices::decide_by_slices(slices, subject, options, {search, {}, seed % 2 == 0}, budget);
  Comparison comparison{.is_violated = exact->verdict() == Verdict::Violated,
                        .slices_are_open = sliced.verdict() == Verdict::Inconclusive};
  for (const PropertyResult& property : exact->properties) {
    const auto same = std::ranges::find(sliced.properties, property.name, &PropertyResult::name);
    // It applies only once a search has been given a second slot for new nodes.
    const bool may_be_left_out = property.name == "no_surplus_nodes" && property.verdict == Verdict::Holds;
    if (same != sliced.properties.end()) {
      contradict(property, *same, comparison.contradictions);
    } else if (!may_be_left_out) {
      comparison.contradictions.push_back(property.name + ": left out");
    }
  }
  if (comparison.slices_are_open) {
    const Result checked = kr::driver::Checker(built_in, options).check(subject, unlimited);
    comparison.check_is_open = checked.verdict() == Verdict::Inconclusive;
    if (!comparison.check_is_open && checked.verdict() != exact->verdict())
      comparison.contradictions.emplace_back("the check differs");
  }
  return comparison;
}

}  // namespace clusters
