#include "kube/objects/guards/guards.hpp"

#include "kube/objects/guards/quotas.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/guards/webhooks.hpp"

namespace kr::kube {
namespace {

size_t guards_in(const Cluster& cluster) {
  return cluster.services.size() + cluster.quotas.size() + cluster.webhooks.size();
}

bool guards_alike(const Object& before, const Object& after) {
  if (after.is("", "Service")) return select_alike(before, after);
  const char* part = is_webhook_configuration(after) ? "webhooks" : "spec";
  return before.root[part].same_as(after.root[part]);
}

}  // namespace

bool is_guard(const Object& object) {
  return object.is("", "Service") || object.is("", "ResourceQuota") || is_webhook_configuration(object);
}

bool add_guard(const Reading& reading, const Object* before, Cluster& cluster) {
  const Object& object = reading.object;
  if (before != nullptr) {
    if (guards_alike(*before, object)) return false;
    delete_guard(object.origin, reading.applied_by.value(), cluster);
  }
  const size_t known = guards_in(cluster);
  if (object.is("", "Service")) {
    add_service(reading, cluster);
    return cluster.follows_services;
  }
  is_webhook_configuration(object) ? add_webhooks(reading, cluster) : add_quota(reading, cluster);
  return before != nullptr || guards_in(cluster) > known;
}

void delete_guard(const Origin& origin, size_t event, Cluster& cluster) {
  mark_deleted(cluster.services, origin, event);
  mark_deleted(cluster.quotas, origin, event);
  mark_deleted(cluster.webhooks, origin, event);
}

void link_guards(const std::vector<Object>& objects, const Survey& survey, Cluster& cluster, Notes& notes) {
  Versions versions;
  for (const Object& object : objects) {
    if (is_guard(object)) versions.emplace(identity_of(object.origin), &object);
  }
  link_webhooks(versions, survey.is_self_contained, cluster, notes);
  drop_services_with_fewer_replicas(survey.min_service_replicas, cluster);
  link_services(versions, survey.unready_endpoints_matter, cluster, notes);
  link_quotas(objects, cluster, notes);
  doubt_meddling(objects, survey, cluster, notes);
  if (!cluster.follows_services) cluster.services.clear();
}

}  // namespace kr::kube
