#include "kube/objects/guards/webhooks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "base/text.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

bool mutates(const Object& object) { return object.origin.kind == "MutatingWebhookConfiguration"; }

bool fails_closed(const Field& hook, const Object& configuration) {
  const std::string policy = hook["failurePolicy"].one_of({"Fail", "Ignore"});
  return policy.empty() ? !configuration.api_version.ends_with("v1beta1") : policy == "Fail";
}

bool covers_one_of(const Field& list, Words words) {
  return std::ranges::any_of(
      list.texts(), [&](const std::string& item) { return item == "*" || item == "*/*" || is_one_of(item, words); });
}

bool intercepts(const Field& hook, Words operations, const char* group, Words resources) {
  return std::ranges::any_of(hook["rules"].items(), [&](const Field& rule) {
    return rule["scope"].text() != "Cluster" && covers_one_of(rule["operations"], operations) &&
           covers_one_of(rule["apiGroups"], {group}) && covers_one_of(rule["apiVersions"], {"v1"}) &&
           covers_one_of(rule["resources"], resources);
  });
}

// Only */* takes in the subresources.
bool intercepts_part_of_a_pod(const Field& hook) {
  return std::ranges::any_of(hook["rules"].items(), [](const Field& rule) {
    return covers_one_of(rule["operations"], {"CREATE", "UPDATE"}) && covers_one_of(rule["apiGroups"], {""}) &&
           std::ranges::any_of(rule["resources"].texts(), [](const std::string& name) {
             return name == "*/*" || name == "pods/*" || name == "pods/eviction" || name == "pods/binding" ||
                    name == "pods/status";
           });
  });
}

// A namespace that the input does not declare has only the label with its name.
LabelSelector pods_under(const Field& hook, const Survey& survey) {
  const Term of_namespace = read_label_selector(hook["namespaceSelector"]).value_or(Term{});
  std::set<std::string> namespaces;
  for (const auto& [name, labels] : survey.namespaces) {
    if (meets_all(of_namespace, labels)) namespaces.insert(name);
  }
  return {read_label_selector(hook["objectSelector"]).value_or(Term{}), namespaces};
}

std::string doubt_about(const Origin& configuration, const std::string& webhook, std::string_view what) {
  return remark_on(configuration, fmt::format("the webhook {} {}, which is not modelled", webhook, what));
}

void doubt(const Webhook& webhook, std::string_view what, Notes& notes, Sway sway = Sway::Hinders) {
  notes.influences.push_back({.remark = doubt_about(webhook.origin, webhook.name, what),
                              .causes = {webhook.origin},
                              .sway = sway,
                              .selectors = {webhook.covers}});
}

void note_unknown_labels(const Field& hook, const Reading& reading) {
  const Survey& survey = reading.survey;
  const auto is_by_name = [](const Requirement& each) { return each.key == "kubernetes.io/metadata.name"; };
  const auto is_declared = [&](const auto& name_space) {
    return survey.declared_namespaces.contains(name_space.first);
  };
  if (!std::ranges::all_of(read_label_selector(hook["namespaceSelector"]).value_or(Term{}), is_by_name) &&
      !std::ranges::all_of(survey.namespaces, is_declared))
    assume_once("A namespace that is not in the input has no label that a webhook selects by.", reading.notes);
}

void add_webhook(const Field& hook, const Reading& reading, Cluster& cluster) {
  const Object& object = reading.object;
  const Field service = hook["clientConfig"]["service"];
  const Webhook webhook{.origin = object.origin,
                        .name = hook["name"].rendered_text(),
                        .covers = pods_under(hook, reading.survey),
                        .backend = {{"Service", service["name"].text(), service["namespace"].text()}},
                        .is_live = object.is_stamped() && !reading.applied_by,
                        .applied_by = reading.applied_by};
  const bool sees_new_pods = intercepts(hook, {"CREATE"}, "", {"pods"});
  if (intercepts_part_of_a_pod(hook)) doubt(webhook, "can refuse evictions, bindings or statuses", reading.notes);
  if (!sees_new_pods) return;
  note_unknown_labels(hook, reading);
  const char* how =
      mutates(object) ? "refuse no pod, and change each as the live pods show" : "admit each pod as it is";
  assume_once(printable(fmt::format("The webhooks of {} {}.", cited(object.origin), how)), reading.notes);
  if (!fails_closed(hook, object)) return;
  cluster.webhooks.push_back(webhook);
  cluster.webhooks.back().has_conditions = !hook["matchConditions"].empty();
}

std::string port_called_by(const Webhook& webhook, const Versions& versions) {
  const Object* source = source_of(webhook.origin, versions);
  for (const Field& hook : source == nullptr ? std::vector<Field>() : source->root["webhooks"].items()) {
    if (hook["name"].text() == webhook.name) return hook["clientConfig"]["service"]["port"].text("443") + "/TCP";
  }
  return "443/TCP";
}

// Narrows its backend to the port that it calls. False, and no pod serves it, if its Service lacks that port.
bool find_port(Webhook& webhook, const Versions& versions, Notes& notes) {
  const Object* source = source_of(webhook.backend.origin, versions);
  if (source == nullptr || source->root["spec"]["ports"].empty()) return true;
  const std::string port = port_called_by(webhook, versions);
  const std::map<std::string, Service> ports = ports_of(webhook.backend, *source);
  const auto [first, last] = versions.equal_range(identity_of(source->origin));
  if (std::any_of(first, last, [&](const auto& version) {
        return ports_of({}, *version.second).contains(port) != ports.contains(port);
      }))
    doubt(webhook, "calls a port that an event adds or removes", notes, Sway::Rewrites);
  if (ports.contains(port)) {
    webhook.backend = ports.at(port);
    return true;
  }
  notes.warnings.push_back(
      remark_on(webhook.origin, fmt::format("the webhook {} calls port {}, which {} lacks, so it never answers",
                                            webhook.name, port, cited(source->origin))));
  webhook.backend.selector = {};
  return false;
}

// False if it can refuse no pod of the input.
bool link(Webhook& webhook, const Versions& versions, bool is_self_contained, Cluster& cluster, Notes& notes) {
  const auto is_covered = [&](const Workload& workload) { return matches(webhook.covers, workload); };
  if (std::ranges::none_of(cluster.workloads, is_covered)) return false;
  const auto is_its = [&](const Service& service) { return is_same_name(service.origin, webhook.backend.origin); };
  const auto service = std::ranges::find_if(cluster.services, is_its);
  if (service != cluster.services.end()) webhook.backend = *service;
  const bool is_given = service != cluster.services.end();
  const bool is_unreachable = is_given && !find_port(webhook, versions, notes);
  const auto serves = [&](const Workload& workload) { return is_behind(webhook.backend, workload); };
  if (std::ranges::none_of(cluster.workloads, serves) && !is_unreachable && !(is_self_contained && is_given)) {
    assume_once(
        printable(fmt::format("The webhook {} fails closed, and no pod of the input serves it. It always answers.",
                              webhook.name)),
        notes);
    return false;
  }
  if (std::ranges::count_if(cluster.services, is_its) > 1)
    doubt(webhook, "gets other pods to serve it", notes, Sway::Rewrites);
  const auto gates_itself = [&](const Workload& each) { return serves(each) && is_covered(each); };
  if (webhook.has_conditions && std::ranges::any_of(cluster.workloads, gates_itself))
    doubt(webhook, "may spare its own pods by its matchConditions", notes, Sway::Rewrites);
  for (Workload& workload : cluster.workloads) {
    workload.is_waited_on = workload.is_waited_on || serves(workload);
    if (is_covered(workload) && workload.origin.kind == "Pod" && workload.applied_by) {
      notes.influences.push_back(
          {remark_on(workload.origin, fmt::format("the webhook {} may refuse it, which is not modelled", webhook.name)),
           {workload.origin, webhook.origin},
           Sway::Hinders,
           {workload.origin}});
    }
  }
  return true;
}

// The kinds of workload that the webhook is asked about.
std::set<std::string> kinds_seen_by(const Field& hook) {
  std::set<std::string> kinds;
  for (const std::string kind : {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob"}) {
    const std::string plural = boost::to_lower_copy(kind) + "s";
    if (intercepts(hook, {"CREATE", "UPDATE"}, kind.ends_with("Job") ? "batch" : "apps", {plural})) kinds.insert(kind);
  }
  return kinds;
}

// What webhooks do besides refusing new pods while they are down.
class Meddling {
 public:
  Meddling(const Survey& survey, const Cluster& cluster, Notes& notes)
      : survey_(survey), cluster_(cluster), notes_(notes) {
    for (const Workload& workload : cluster.workloads) {
      if (std::ranges::any_of(workload.present, &PresentPod::running)) live_.insert(identity_of(workload.origin));
    }
    for (const Quota& quota : cluster.quotas) unstated_.insert(quota.unstated.begin(), quota.unstated.end());
  }

  void doubt_all(const Field& hook, const Object& configuration) const {
    const LabelSelector covers = pods_under(hook, survey_);
    const std::set<std::string> kinds = kinds_seen_by(hook);
    const bool sees_new_pods = intercepts(hook, {"CREATE"}, "", {"pods"});
    const bool sees_deletions = intercepts(hook, {"DELETE"}, "", {"pods"});
    const bool can_stall = !sees_new_pods && fails_closed(hook, configuration);
    bool is_in_the_way = false;
    std::vector<Origin> stalled;
    std::vector<Origin> changed;
    std::vector<Origin> mended;
    for (size_t index = 0; index < cluster_.workloads.size(); ++index) {
      const Workload& workload = cluster_.workloads[index];
      const Origin& origin = workload.origin;
      if (!covers.namespaces.value().contains(origin.name_space)) continue;
      const char* made = origin.kind == "Deployment" ? "ReplicaSet" : origin.kind == "CronJob" ? "Job" : "";
      if (can_stall && (kinds.contains(made) || (sees_deletions && matches(covers, workload))))
        stalled.push_back(origin);
      is_in_the_way = is_in_the_way || (fails_closed(hook, configuration) && kinds.contains(origin.kind));
      const bool is_seen =
          kinds.contains(origin.kind) || kinds.contains(made) || (sees_new_pods && matches(covers, workload));
      if (!mutates(configuration) || !is_seen) continue;
      if (!workload.pod.refusal.empty() || unstated_.contains(index)) {
        mended.push_back(origin);
      } else if (!configuration.is_stamped() || !live_.contains(identity_of(origin))) {
        changed.push_back(origin);
      }
    }
    if (is_in_the_way) assume_that_applies_pass(configuration);
    const auto doubt_those = [&](const std::vector<Origin>& targets, const char* what, Sway sway) {
      if (targets.empty()) return;
      notes_.influences.push_back(
          {doubt_about(configuration.origin, hook["name"].text(), what), {configuration.origin}, sway, targets});
    };
    doubt_those(mended, "can change pods", Sway::Rewrites);
    doubt_those(changed, "can change pods", Sway::Places);
    doubt_those(stalled, "can keep a controller from its work", Sway::Hinders);
  }

 private:
  void assume_that_applies_pass(const Object& configuration) const {
    assume_once(printable(fmt::format("The webhooks of {} are up whenever a workload is applied, and admit it.",
                                      cited(configuration.origin))),
                notes_);
  }

  const Survey& survey_;
  const Cluster& cluster_;
  Notes& notes_;
  std::set<Identity> live_;
  std::set<size_t> unstated_;
};

}  // namespace

bool is_webhook_configuration(const Object& object) {
  return object.group == "admissionregistration.k8s.io" && object.origin.kind.ends_with("WebhookConfiguration");
}

void add_webhooks(const Reading& reading, Cluster& cluster) {
  for (const Field& hook : reading.object.root["webhooks"].items()) add_webhook(hook, reading, cluster);
}

void doubt_meddling(const std::vector<Object>& objects, const Survey& survey, const Cluster& cluster, Notes& notes) {
  const Meddling meddling(survey, cluster, notes);
  for (const Object& object : objects) {
    if (!is_webhook_configuration(object)) continue;
    for (const Field& hook : object.root["webhooks"].items()) meddling.doubt_all(hook, object);
  }
}

void link_webhooks(const Versions& versions, bool is_self_contained, Cluster& cluster, Notes& notes) {
  std::vector<Webhook> linked;
  for (Webhook& webhook : cluster.webhooks) {
    if (link(webhook, versions, is_self_contained, cluster, notes)) linked.push_back(std::move(webhook));
  }
  cluster.webhooks = std::move(linked);
}

}  // namespace kr::kube
