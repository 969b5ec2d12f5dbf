#include "kube/manifests.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "kube/autoscaler.hpp"
#include "kube/groups.hpp"
#include "kube/nodes.hpp"
#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

void add_deployment(const Reading& reading, const Choices& choices, Cluster& cluster) {
  const Field container = autoscaler_container(reading.object);
  if (!container) {
    reading.ignore_object();
  } else if (reading.object.root["spec"]["replicas"].integer() == 0) {
    reading.ignore_object("this autoscaler has no replicas");
  } else if (cluster.autoscaler) {
    const Origin& first = cluster.autoscaler->origin;
    reading.ignore_object(fmt::format("there is already an autoscaler at {}:{}", first.file, first.line));
  } else {
    cluster.autoscaler = read_autoscaler(container, choices.autoscaler, reading);
  }
}

void add_object(const Reading& reading, const std::set<std::string>& jobs, const Choices& choices, Cluster& cluster) {
  const Object& object = reading.object;
  const std::string& kind = object.origin.kind;
  if (object.is("apps", "Deployment")) return add_deployment(reading, choices, cluster);
  if (kind != "Node" && kind != "Pod" && kind != "Job" && kind != "DaemonSet") return reading.ignore_object();

  if (object.origin.name.empty()) object.root["metadata"]["name"].fail("missing-field", "is required");
  if (object.is("", "Node")) {
    cluster.nodes.push_back(read_node(reading));
  } else if (object.is("", "Pod")) {
    add_pod(reading, jobs, cluster);
  } else if (object.is("batch", "Job")) {
    add_job(reading, cluster);
  } else if (object.is("apps", "DaemonSet")) {
    add_daemon_set(reading, cluster);
  } else {
    reading.ignore_object("its apiVersion is " + object.root["apiVersion"].text());
  }
}

}  // namespace

Cluster read_cluster(const std::vector<Field>& documents, const Choices& choices, Notes& notes) {
  const std::vector<Object> objects = read_objects(documents);
  std::set<std::string> jobs;
  for (const Object& object : objects) {
    if (object.is("batch", "Job")) jobs.insert(qualified_name(object.origin));
  }
  Cluster cluster{.kubernetes = choices.kubernetes.value_or(kDefaultRelease)};
  for (const Object& object : objects) add_object({object, cluster.kubernetes, notes}, jobs, choices, cluster);
  if (cluster.workloads.empty()) {
    refuse_nothing_to_check(cluster.daemons.empty() ? "the input has no Job or Pod that is modelled"
                                                    : "the only pods modelled are DaemonSet or mirror pods",
                            notes);
  }

  if (!cluster.autoscaler && choices.autoscaler) cluster.autoscaler = Autoscaler{*choices.autoscaler};
  if (cluster.autoscaler && cluster.autoscaler->dynamic_delay && !choices.settings.contains("delay")) {
    notes.assumptions.push_back(printable(
        fmt::format("The autoscaler's dynamic delay ({}) can be as short as its node cache is quick, so delay is 0s.",
                    place(*cluster.autoscaler->dynamic_delay))));
  }
  cluster.pods = pod_slots(cluster.workloads, choices.settings);
  complete_nodes(cluster, notes);
  form_groups(cluster, notes);
  return cluster;
}

void refuse_nothing_to_check(std::string_view reason, const Notes& notes) {
  constexpr size_t kMostListed = 20;
  std::vector<std::string> listed = notes.ignored;
  if (listed.size() > kMostListed) {
    listed.resize(kMostListed);
    listed.push_back(fmt::format("and {} more", notes.ignored.size() - kMostListed));
  }
  refuse("nothing-to-check", fmt::format("nothing to check: {}", reason), {},
         listed.empty() ? "" : "these were ignored: " + join(listed, "; "));
}

}  // namespace kr::kube
