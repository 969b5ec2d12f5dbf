#include "kube/tables/guard_tables.hpp"

#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube {
namespace {

using tables::at_least_one;
using tables::list_of;
using tables::number;
using tables::number_or_none;
using tables::Record;
using tables::set_of;
using tables::set_where;

Data quota_data(const Quota& quota) {
  Data::List costs(quota.costs.empty() ? 0 : quota.costs.rbegin()->first + 1);
  for (const auto& [workload, cost] : quota.costs) costs[workload] = {cost};
  return {Record{{"name", {quota.origin.name}},
                 {"origin", {quota.origin}},
                 {"resource", {quota.resource}},
                 {"hard", {quota.hard}},
                 {"costs", {std::move(costs)}},
                 {"unstated", set_of(quota.unstated)},
                 {"applied_by", number_or_none(quota.applied_by)},
                 {"deleted_by", set_of(quota.deleted_by)}}};
}

Data workloads_behind(const Service& service, const Cluster& cluster) {
  return set_where(cluster.workloads, [&](const Workload& workload) { return is_behind(service, workload); });
}

Data webhook_data(const Webhook& webhook, const Cluster& cluster) {
  const auto is_covered = [&](const Workload& workload) { return matches(webhook.covers, workload); };
  return {Record{{"name", {webhook.name}},
                 {"origin", {webhook.origin}},
                 {"covers", set_where(cluster.workloads, is_covered)},
                 {"servers", workloads_behind(webhook.backend, cluster)},
                 {"is_live", {webhook.is_live}},
                 {"applied_by", number_or_none(webhook.applied_by)},
                 {"deleted_by", set_of(webhook.deleted_by)}}};
}

Data service_data(const Service& service, const Cluster& cluster) {
  const auto earlier = std::ranges::find_if(cluster.services, [&](const Service& other) {
    return service.applied_by && other.deleted_by.contains(*service.applied_by) &&
           is_same_name(other.origin, service.origin);
  });
  const bool replaces = earlier != cluster.services.end();
  const auto backend = std::ranges::find_if(cluster.workloads, [&](const Workload& workload) {
    return is_behind(service, workload) || (replaces && is_behind(*earlier, workload));
  });
  return {Record{{"name", {service.origin.name}},
                 {"origin", {service.origin}},
                 {"backend", {backend == cluster.workloads.end() ? service.origin : backend->origin}},
                 {"matches", workloads_behind(service, cluster)},
                 {"applied_by", number_or_none(service.applied_by)},
                 {"deleted_by", set_of(service.deleted_by)},
                 {"replaces", replaces ? number(earlier - cluster.services.begin()) : Data{}}}};
}

}  // namespace

Inputs guard_inputs(const Cluster& cluster) {
  const std::vector<Quota> quotas = at_least_one(cluster.quotas);
  const std::vector<Webhook> webhooks = at_least_one(cluster.webhooks);
  const std::vector<Service> services = at_least_one(cluster.services);
  return {{"pre_stop_sleep_is_set", {cluster.pre_stop_sleep_is_set}},
          {"quota_count", number(quotas.size())},
          {"webhook_count", number(webhooks.size())},
          {"service_count", number(services.size())},
          {"quotas", list_of(quotas, quota_data)},
          {"webhooks", list_of(webhooks, [&](const Webhook& webhook) { return webhook_data(webhook, cluster); })},
          {"services", list_of(services, [&](const Service& service) { return service_data(service, cluster); })}};
}

}  // namespace kr::kube
