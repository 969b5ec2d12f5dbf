#include "kube/objects/guards/quotas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/guards/object_quotas.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/slots.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;

constexpr std::string_view kRequests = "requests.";
constexpr std::string_view kLimits = "limits.";

Requirement read_scope(const Field& name) {
  const std::string scope =
      name.required().one_of({"Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass",
                              "CrossNamespacePodAffinity", "VolumeAttributesClass"});
  return scope.starts_with("Not") ? Requirement{scope.substr(3), Operator::DoesNotExist}
                                  : Requirement{scope, Operator::Exists};
}

Term read_scopes(const Field& spec) {
  Term scopes;
  for (const Field& name : spec["scopes"].items()) scopes.push_back(read_scope(name));
  for (const Field& expression : spec["scopeSelector"]["matchExpressions"].items()) {
    Requirement& scope = scopes.emplace_back(read_scope(expression["scopeName"]));
    const std::string relation = expression["operator"].required().one_of({"In", "NotIn", "Exists", "DoesNotExist"});
    if (relation == "Exists") continue;
    scope.relation = relation == "In" ? Operator::In : relation == "NotIn" ? Operator::NotIn : Operator::DoesNotExist;
    for (const std::string& value : expression["values"].texts()) scope.values.insert(value);
  }
  return scopes;
}

bool is_in_scope(const Origin& origin, const PodTemplate& pod, const Quota& quota) {
  if (origin.name_space != quota.origin.name_space) return false;
  Labels scopes;
  if (pod.active_deadline != kUnbounded) scopes["Terminating"];
  if (pod.qos == Qos::BestEffort) scopes["BestEffort"];
  if (!pod.priority_class.empty()) scopes["PriorityClass"] = pod.priority_class;
  if (pod.names_namespaces) scopes["CrossNamespacePodAffinity"];
  return meets_all(quota.scopes, scopes);
}

// "requests.cpu" for "cpu", and so on.
std::string in_full(const std::string& resource) {
  if (resource == "pods" || resource == "count/pods") return "requests.pods";
  const bool is_short = resource == "cpu" || resource == "memory" || resource == "ephemeral-storage" ||
                        resource.starts_with("hugepages-");
  return is_short ? std::string(kRequests) + resource : resource;
}

// The API server takes limits.example.com/gpu too, and then holds no pod to it.
bool is_for_pods(const Quota& quota) {
  const std::string resource = in_full(quota.resource);
  return (resource.starts_with(kRequests) && resource != "requests.storage") ||
         is_one_of(resource, {"limits.cpu", "limits.memory", "limits.ephemeral-storage"});
}

std::int64_t amount_for(const PodTemplate& pod, const Quota& quota) {
  const std::string resource = in_full(quota.resource);
  return amount_of(resource.starts_with(kLimits) ? pod.limits : pod.requests, resource.substr(resource.find('.') + 1));
}

void doubt(const Quota& quota, std::string_view what, Notes& notes) {
  notes.influences.push_back({.remark = remark_on(quota.origin, fmt::format("{}, which is not modelled", what)),
                              .causes = {quota.origin},
                              .selectors = {{Term{}, std::set{quota.origin.name_space}}}});
}

// A quota on CPU or memory refuses a pod in which some container does not say how much it takes.
void find_costs(Quota& quota, const Tenants& tenants, const Cluster& cluster) {
  const std::string resource = in_full(quota.resource);
  for (const size_t index : tenants.workloads) {
    const Workload& workload = cluster.workloads[index];
    if (!is_in_scope(workload.origin, workload.pod, quota)) continue;
    const auto aside = tenants.set_aside.find(identity_of(workload.origin));
    const PodTemplate& pod = aside == tenants.set_aside.end() ? workload.pod : aside->second->pod;
    if (const std::int64_t cost = amount_for(pod, quota); cost > 0) quota.costs[index] = cost;
    if (workload.pod.unstated.contains(resource)) quota.unstated.insert(index);
  }
}

bool is_a_new_bare_pod(const Workload& workload) {
  return workload.origin.kind == "Pod" && (workload.applied_by || !workload.present.front().running);
}

Wide lasting_use(const Quota& quota, const Cluster& cluster) {
  Wide use = 0;
  for (const auto& [index, cost] : quota.costs) use += Wide{cost} * lasting_pods(cluster, index);
  return use;
}

// Nothing asks for a bare Pod a second time, and a DaemonSet that only takes room has no pods to refuse.
void doubt_unasked_pods(const Quota& quota, const Tenants& tenants, const Cluster& cluster, Notes& notes) {
  const auto is_bare = [&](size_t index) { return is_a_new_bare_pod(cluster.workloads[index]); };
  const bool charges_one = std::ranges::any_of(quota.costs, [&](const auto& cost) { return is_bare(cost.first); });
  if ((charges_one && lasting_use(quota, cluster) > quota.hard) || std::ranges::any_of(quota.unstated, is_bare))
    doubt(quota, "it may refuse a bare Pod", notes);
  Wide on_each_node = 0;
  bool is_unstated = false;
  for (const Daemon* daemon : tenants.daemon_sets) {
    if (!is_in_scope(daemon->origin, daemon->pod, quota)) continue;
    on_each_node += amount_for(daemon->pod, quota);
    is_unstated = is_unstated || daemon->pod.unstated.contains(in_full(quota.resource));
  }
  if (is_unstated || (on_each_node > 0 && on_each_node * kMostNodes + lasting_use(quota, cluster) > quota.hard))
    doubt(quota, "it may refuse the pods of a DaemonSet", notes);
}

// A dump need not have every pod of the namespace.
void allow_for_unseen_pods(Quota& quota, const Cluster& cluster) {
  Wide unseen = quota.used;
  for (const auto& [index, cost] : quota.costs) {
    const Workload& workload = cluster.workloads[index];
    const App* app = app_of(cluster, workload);
    const bool is_only_declared = workload.present.empty() && app != nullptr && app->workload == index;
    unseen -= Wide{cost} * (is_only_declared ? app->replicas : std::ssize(workload.present));
  }
  quota.hard -= static_cast<std::int64_t>(std::max<Wide>(unseen, 0));
}

}  // namespace

void add_quota(const Reading& reading, Cluster& cluster) {
  const Field& root = reading.object.root;
  root["spec"].allow_only({"hard", "scopes", "scopeSelector"});
  const Term scopes = read_scopes(root["spec"]);
  for (const Field& entry : root["spec"]["hard"].members()) {
    const int decimals = in_full(entry.key()).ends_with(".cpu") ? 3 : 0;
    Quota quota{reading.object.origin, entry.key(), std::min(read_quantity(entry, decimals), kLargestAmount), 0, scopes,
                reading.applied_by};
    const auto is_same = [&](const Quota& earlier) {
      return earlier.resource == quota.resource && is_same_name(earlier.origin, quota.origin);
    };
    const auto same = reading.applied_by ? std::ranges::find_if(cluster.quotas, is_same) : cluster.quotas.end();
    const Field used = root["status"]["used"][entry.key()];
    quota.used = same != cluster.quotas.end() ? same->used
                 : used                       ? std::min(read_quantity(used, decimals), kLargestAmount)
                                              : 0;
    cluster.quotas.push_back(std::move(quota));
  }
}

void link_quotas(const std::vector<Object>& objects, Cluster& cluster, Notes& notes) {
  if (cluster.quotas.empty()) return;
  std::map<std::string, Tenants> namespaces = tenants_by_namespace(objects, cluster);
  for (Quota& quota : cluster.quotas) {
    const Tenants& tenants = namespaces[quota.origin.name_space];
    if (may_run_out_of_objects(quota, tenants, cluster))
      doubt(quota, fmt::format("its {} may be used up", quota.resource), notes);
    if (!is_for_pods(quota)) continue;
    find_costs(quota, tenants, cluster);
    allow_for_unseen_pods(quota, cluster);
    doubt_unasked_pods(quota, tenants, cluster, notes);
  }
  std::erase_if(cluster.quotas, std::not_fn(is_for_pods));
}

}  // namespace kr::kube
