#include "driver/review/reach.hpp"

#include <algorithm>
#include <map>

#include "driver/exact/exact.hpp"
#include "driver/gate/findings.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/tables/excerpt.hpp"
#include "kube/tables/inputs.hpp"
#include "kube/tables/shape.hpp"

namespace kr::review {
namespace {

// By workload: the tables of its family, and what is not modelled and bears on it. Nodes that are made up tell nothing
// of their own, and any change to given ones reaches every workload, so one node will do.
std::map<kube::Identity, std::string> portraits_in(const kube::Subject& subject) {
  const kube::Cluster& whole = *subject.cluster;
  std::map<kube::Identity, std::string> portraits;
  for (const kube::Members& family : families_in(whole, false)) {
    kube::Cluster part = kube::excerpt_of(whole, family).cluster;
    part.nodes = {kube::Node{.name = "node"}};
    part.groups = {kube::Group{}};
    part.pods = pod_slots(part);
    const std::string shape = kube::shape_of(model_inputs(part));
    for (const size_t member : family) portraits[kube::identity_of(whole.workloads[member].origin)] = shape;
  }
  for (const kube::Doubt& doubt : subject.doubts) {
    for (const Origin& workload : doubt.workloads) portraits[kube::identity_of(workload)] += doubt.way_out;
  }
  return portraits;
}

// These decide where pods and their volumes can be, which the tables of a family leave out.
bool is_of_the_ground(const Alteration& alteration) {
  const std::string& kind = alteration.field.object.kind;
  return kind == "Node" || kind == "PersistentVolume" || kind == "StorageClass" || kind == "CSINode" ||
         kind == "RuntimeClass" || kind == "Namespace" || kind == "PriorityClass";
}

bool overlaps(const Citation& a, const Citation& b) {
  const auto is_within = [](const std::string& inner, const std::string& outer) {
    return outer.empty() || inner == outer || inner.starts_with(outer + '.') || inner.starts_with(outer + '[');
  };
  return is_same_name(a.object, b.object) && (is_within(a.path, b.path) || is_within(b.path, a.path));
}

std::vector<Origin> budgets_over(const Origin& workload, const kube::Cluster& cluster) {
  std::vector<Origin> budgets;
  for (const kube::DisruptionBudget& budget : cluster.budgets) {
    const auto is_under_it = [&](const kube::Workload& each) {
      return is_same_name(each.origin, workload) && matches(budget.selector, each);
    };
    if (std::ranges::any_of(cluster.workloads, is_under_it)) budgets.push_back(budget.origin);
  }
  return budgets;
}

enum class Suspicion : std::uint8_t { Cause, Near, Own, Incidental, Elsewhere, None };

Suspicion suspicion_of(const Citation& field, const trace::Timeline& run, const std::vector<Origin>& near) {
  const auto is_it = [&](const Citation& other) { return overlaps(field, other); };
  const bool is_own = gate::is_same_object(field.object, gate::blamed_in(run));
  const bool is_of_metadata = field.path.starts_with("metadata") && field.object.kind != "Namespace";
  if (std::ranges::any_of(run.advice.causes, is_it)) return Suspicion::Cause;
  if (is_of_metadata) return is_own ? Suspicion::Incidental : Suspicion::None;
  if (std::ranges::any_of(run.advice.suspects, is_it) || (!is_own && driver::is_among(field.object, near)))
    return Suspicion::Near;
  if (!is_own) return Suspicion::Elsewhere;
  const bool only_starts_it = field.path.ends_with(".image") || field.path.find(".metadata.") != std::string::npos;
  return only_starts_it ? Suspicion::Incidental : Suspicion::Own;
}

}  // namespace

std::optional<Names> reach_of(const std::vector<Alteration>& alterations, const kube::Subject& before,
                              const kube::Subject& after) {
  const auto are_alike = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.text == b.second.text;
  };
  if (!after.may_be_sliced || !std::ranges::equal(before.settings, after.settings, are_alike) ||
      std::ranges::any_of(alterations, is_of_the_ground))
    return {};
  Names reached;
  for (const Alteration& alteration : alterations) {
    const Origin& object = alteration.field.object;
    if (kube::is_workload_kind(object.kind)) reached.insert(kube::identity_of(object));
  }
  std::map<kube::Identity, std::string> old = portraits_in(before);
  for (const auto& [workload, portrait] : portraits_in(after)) {
    if (old[workload] != portrait) reached.insert(workload);
  }
  // The tables of a family have no claim that any node can use, nor where the others are.
  for (const kube::Workload& workload : after.cluster->workloads) {
    const auto is_its_claim = [&](const Alteration& each) {
      const Origin& claim = each.field.object;
      return claim.kind == "PersistentVolumeClaim" && claim.name_space == workload.origin.name_space;
    };
    const bool has_claims = !workload.pod.claim_names.empty() || !workload.pod.claim_templates.empty();
    if (has_claims && std::ranges::any_of(alterations, is_its_claim))
      reached.insert(kube::identity_of(workload.origin));
  }
  return reached;
}

bool are_alike_to_the_model(const kube::Subject& before, const kube::Subject& after) {
  return kube::shape_of(inputs_of(before)) == kube::shape_of(inputs_of(after)) &&
         std::ranges::equal(before.doubts, after.doubts, {}, &kube::Doubt::way_out, &kube::Doubt::way_out);
}

std::vector<Origin> services_over(const Origin& workload, const kube::Cluster& cluster) {
  std::vector<Origin> services;
  for (const kube::Service& service : cluster.services) {
    const auto is_behind_it = [&](const kube::Workload& each) {
      return is_same_name(each.origin, workload) && is_behind(service, each);
    };
    if (std::ranges::any_of(cluster.workloads, is_behind_it)) services.push_back(service.origin);
  }
  return services;
}

std::vector<Alteration> alterations_behind(const std::string& property, const trace::Timeline& run,
                                           const std::vector<Alteration>& alterations, const kube::Cluster& before,
                                           const kube::Cluster& after) {
  constexpr size_t kMost = 3;
  std::vector<Origin> near = run.objects;
  for (const kube::Cluster* side : {&before, &after}) {
    if (run.objects.empty()) break;
    std::ranges::copy(budgets_over(run.objects.front(), *side), std::back_inserter(near));
    if (property == kServicesStayAvailable)
      std::ranges::copy(services_over(run.objects.front(), *side), std::back_inserter(near));
  }
  std::multimap<Suspicion, const Alteration*> ranked;
  for (const Alteration& alteration : alterations)
    ranked.emplace(suspicion_of(alteration.field, run, near), &alteration);
  std::vector<Alteration> behind;
  for (const auto& [suspicion, alteration] : ranked) {
    if (behind.size() < kMost && suspicion <= std::max(ranked.begin()->first, Suspicion::Near))
      behind.push_back(*alteration);
  }
  return behind;
}

}  // namespace kr::review
