#include "kube/scenario/namespaces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/doubts/doubts.hpp"
#include "kube/objects/doubts/other_kinds.hpp"
#include "kube/objects/guards/webhooks.hpp"
#include "kube/objects/pods/referents.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/tables/inputs.hpp"
#include "kube/tables/shape.hpp"

namespace kr::kube {
namespace {

bool names_no_namespace(const Object& object) { return object.root["metadata"]["namespace"].empty(); }

// What comes from a cluster has a namespace if its kind has any.
bool could_be_elsewhere(const Object& object) {
  const bool is_in_none = object.is("", "Node") || object.is("scheduling.k8s.io", "PriorityClass") ||
                          is_webhook_configuration(object) || (is_storage(object) && !referent_given_by(object));
  return names_no_namespace(object) && !object.root["metadata"]["uid"] && !is_in_none &&
         (!cannot_change_a_verdict(object) || object.is("", "Service") || referent_given_by(object));
}

// Every link between objects ends up in the tables, whose shape leaves out the names.
std::string links_among(std::vector<Object> objects, Choices choices, const std::string& name_space) {
  choices.name_space = name_space;
  std::set<Identity> seen;
  for (Object& object : objects) {
    if (could_be_elsewhere(object)) object.origin.name_space = name_space;
    seen.insert(identity_of(object.origin));
  }
  try {
    Notes notes;
    const Cluster cluster = read_cluster(objects, choices, notes);
    settle_doubts(cluster, choices.acceptances, notes);
    std::string links = fmt::format("{} {}", seen.size(), shape_of(model_inputs(cluster)));
    for (const Doubt& doubt : notes.doubts) links += fmt::format(" {}", doubt.workloads.size());
    for (const Workload& workload : cluster.workloads) {
      for (const std::string& claim : workload.pod.claim_names)
        links += cluster.storage.claims.contains(workload.origin.name_space + "/" + claim) ? '+' : '-';
    }
    return links;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

std::optional<Doubt> doubt_about_namespaces(const std::vector<Field>& documents, const Choices& choices,
                                            const Cluster& cluster) {
  if (choices.name_space) return {};
  const std::vector<Object> objects = read_objects(documents);
  Choices applying = choices;
  std::erase_if(applying.events, [](const Event& event) { return event.file.empty(); });
  std::optional<Origin> loose;
  std::set<std::string> named;
  const auto see = [&](const Object& object) {
    if (!loose && could_be_elsewhere(object)) loose = object.origin;
    if (!names_no_namespace(object)) named.insert(object.origin.name_space);
  };
  std::ranges::for_each(objects, see);
  for (const Event& event : applying.events) std::ranges::for_each(read_objects(event.documents), see);
  named.erase(kDefaultNamespace);
  if (!loose) return {};

  for (const std::string& candidate : named) {
    std::vector<Object> concerned;
    std::ranges::copy_if(objects, std::back_inserter(concerned), [&](const Object& object) {
      const std::string& name_space = object.origin.name_space;
      return name_space == candidate || name_space == kDefaultNamespace;
    });
    if (links_among(concerned, applying, kDefaultNamespace) == links_among(concerned, applying, candidate)) continue;
    Doubt doubt{remark_on(*loose, fmt::format("it names no namespace, and objects that name none would be linked "
                                              "otherwise in {} than in default",
                                              candidate)),
                printable(fmt::format("choose with --namespace {} or --namespace default", candidate))};
    for (const Workload& workload : cluster.workloads) {
      const std::string& name_space = workload.origin.name_space;
      if (name_space == candidate || name_space == kDefaultNamespace) doubt.workloads.push_back(workload.origin);
    }
    return doubt;
  }
  return {};
}

}  // namespace kr::kube
