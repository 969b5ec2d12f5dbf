#include "kube/objects/quotas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kube/objects/references.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/slots.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;
using Wide = __int128;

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
  const auto looks_abroad = [&](const PodTerm* term) {
    return term->selector.namespaces != std::set{origin.name_space};
  };
  Labels scopes;
  if (pod.active_deadline != kUnbounded) scopes["Terminating"];
  if (pod.qos == Qos::BestEffort) scopes["BestEffort"];
  if (!pod.priority_class.empty()) scopes["PriorityClass"] = pod.priority_class;
  if (!quota.scopes.empty() && std::ranges::any_of(terms_of(pod), looks_abroad)) scopes["CrossNamespacePodAffinity"];
  return meets_all(quota.scopes, scopes);
}

// "requests.cpu" for "cpu", and so on.
std::string in_full(const std::string& resource) {
  if (resource == "pods" || resource == "count/pods") return "requests.pods";
  const bool is_short = resource == "cpu" || resource == "memory" || resource == "ephemeral-storage" ||
                        resource.starts_with("hugepages-");
  return is_short ? std::string(kRequests) + resource : resource;
}

bool is_for_pods(const Quota& quota) {
  const std::string resource = in_full(quota.resource);
  return (resource.starts_with(kRequests) && resource != "requests.storage") || resource.starts_with(kLimits);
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

// The most claims, or bytes of them, that the namespace comes to.
Wide storage_wanted(const Quota& quota, const Cluster& cluster) {
  const size_t infix = quota.resource.find(".storageclass.storage.k8s.io/");
  const Storage& storage = cluster.storage;
  const auto cost = [&](const ClaimRequest& claim) -> Wide {
    if (claim.origin.name_space != quota.origin.name_space) return 0;
    if (infix != std::string::npos &&
        claim.class_name.value_or(storage.default_class) != quota.resource.substr(0, infix))
      return 0;
    return quota.resource.ends_with("requests.storage") ? claim.size : 1;
  };
  Wide total = 0;
  for (const auto& [name, claim] : storage.claims) total += cost(claim);
  for (const App& app : cluster.apps) {
    const std::optional<size_t> first = app.workload ? app.workload : app.changes.front().workload;
    for (const ClaimRequest& claim : cluster.workloads[first.value()].pod.claim_templates) {
      const std::string stem = fmt::format("{}/{}-{}-", app.origin.name_space, claim.origin.name, app.origin.name);
      const auto made =
          std::ranges::count_if(storage.claims, [&](const auto& each) { return each.first.starts_with(stem); });
      total += cost(claim) * std::max<std::int64_t>(most_replicas(app) - made, 0);
    }
  }
  return total;
}

// Controllers make these as they go, and keep some that have served.
bool is_made_by_a_controller(const Quota& quota, const Cluster& cluster) {
  return std::ranges::any_of(cluster.workloads, [&](const Workload& workload) {
    const std::string& kind = workload.origin.kind;
    return workload.origin.name_space == quota.origin.name_space &&
           ((quota.resource == "count/replicasets.apps" && kind == "Deployment") ||
            (quota.resource == "count/jobs.batch" && kind == "CronJob") ||
            (quota.resource == "count/pods" && workload.job));
  });
}

bool is_exceeded_by_objects(const Quota& quota, const std::vector<Object>& objects, const Cluster& cluster) {
  const std::string& resource = quota.resource;
  if (resource.ends_with("requests.storage") || resource.ends_with("persistentvolumeclaims"))
    return storage_wanted(quota, cluster) > std::max(quota.hard, quota.used);
  std::set<Identity> counted;
  for (const Object& object : objects) {
    const Origin& origin = object.origin;
    const bool is_of_its_kind =
        !resource.starts_with("services.") && names_kind(resource.substr(resource.find('/') + 1), origin.kind);
    if (origin.name_space == quota.origin.name_space && is_of_its_kind) counted.insert(identity_of(origin));
  }
  return std::ssize(counted) > std::max(quota.hard, quota.used);
}

// A quota on CPU or memory refuses a pod in which some container does not say how much it takes.
void find_costs(Quota& quota, const Cluster& cluster) {
  const std::string resource = in_full(quota.resource);
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Workload& workload = cluster.workloads[index];
    if (!is_in_scope(workload.origin, workload.pod, quota)) continue;
    if (const std::int64_t cost = amount_for(workload.pod, quota); cost > 0) quota.costs[index] = cost;
    if (workload.pod.unstated.contains(resource)) quota.unstated.insert(index);
  }
}

bool is_a_new_bare_pod(const Workload& workload) {
  return workload.origin.kind == "Pod" && (workload.applied_by || !workload.present.front().running);
}

// Nothing asks for a bare Pod a second time, and a DaemonSet that only takes room has no pods to refuse.
void doubt_unasked_pods(const Quota& quota, const Cluster& cluster, Notes& notes) {
  const auto is_bare = [&](size_t index) { return is_a_new_bare_pod(cluster.workloads[index]); };
  Wide wanted = 0;
  bool has_one = false;
  for (const auto& [index, cost] : quota.costs) {
    wanted += Wide{cost} * lasting_pods(cluster, index);
    has_one = has_one || is_bare(index);
  }
  const auto is_charged = [&](const Daemon& daemon) {
    return daemon.origin.kind == "DaemonSet" && is_in_scope(daemon.origin, daemon.pod, quota) &&
           amount_for(daemon.pod, quota) > 0;
  };
  if ((has_one && wanted > quota.hard) || std::ranges::any_of(quota.unstated, is_bare))
    doubt(quota, "it may refuse a bare Pod", notes);
  if (std::ranges::any_of(cluster.daemons, is_charged)) doubt(quota, "it may refuse the pods of a DaemonSet", notes);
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
    const auto same = std::ranges::find_if(cluster.quotas, [&](const Quota& earlier) {
      return is_same_name(earlier.origin, quota.origin) && earlier.resource == quota.resource;
    });
    const Field used = root["status"]["used"][entry.key()];
    quota.used = same != cluster.quotas.end() ? same->used
                 : used                       ? std::min(read_quantity(used, decimals), kLargestAmount)
                                              : 0;
    cluster.quotas.push_back(std::move(quota));
  }
}

void link_quotas(const std::vector<Object>& objects, Cluster& cluster, Notes& notes) {
  for (Quota& quota : cluster.quotas) {
    if (is_made_by_a_controller(quota, cluster) ||
        (!is_for_pods(quota) && is_exceeded_by_objects(quota, objects, cluster)))
      doubt(quota, fmt::format("its {} may be used up", quota.resource), notes);
    if (!is_for_pods(quota)) continue;
    find_costs(quota, cluster);
    allow_for_unseen_pods(quota, cluster);
    doubt_unasked_pods(quota, cluster, notes);
  }
  std::erase_if(cluster.quotas, std::not_fn(is_for_pods));
}

}  // namespace kr::kube
