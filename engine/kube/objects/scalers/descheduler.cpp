#include "kube/objects/scalers/descheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

std::set<std::string> text_set(const Field& list) {
  const std::vector<std::string> texts = list.texts();
  return {texts.begin(), texts.end()};
}

Field plugin_config(const Field& profile, const std::string& plugin) {
  for (const Field& entry : profile["pluginConfig"].items()) {
    if (entry["name"].text() == plugin) return entry;
  }
  return {};
}

// For either mistake, the descheduler fails to build the profile, and runs none of its plugins.
void check_enabling(const Field& enabled, const Field& point, const Field& profile) {
  const std::string name = enabled.text();
  const bool judges_each_pod =
      name == "RemovePodsViolatingInterPodAntiAffinity" || name == "RemovePodsViolatingNodeTaints";
  const std::string proper = judges_each_pod ? "deschedule" : "balance";
  if (point.key() != proper) {
    enabled.fail("bad-value", fmt::format("is {}, which the descheduler refuses under {}", name, point.key()),
                 fmt::format("enable it under {}", proper));
  }
  if (!plugin_config(profile, name))
    enabled.fail("missing-field", fmt::format("is {}, which needs an entry under pluginConfig", name));
}

// A selector as kubectl's -l takes it.
Term read_selector_text(const Field& field, const Reading& reading) {
  using Operator = Requirement::Operator;
  std::string text = field.text();
  if (text.find_first_of("(<>") != std::string::npos) {
    reading.doubt(field.span(), field.path() + " is modelled only with =, != and !", {}, Sway::Rewrites);
    return {};
  }
  std::erase(text, ' ');
  Term term;
  std::istringstream parts(text);
  for (std::string part; std::getline(parts, part, ',');) {
    if (const size_t sign = part.rfind('='); sign != std::string::npos) {
      const Operator relation = part.find('!') == std::string::npos ? Operator::In : Operator::NotIn;
      term.push_back({part.substr(0, part.find_first_of("!=")), relation, {part.substr(sign + 1)}});
    } else if (part.starts_with('!')) {
      term.push_back({part.substr(1), Operator::DoesNotExist});
    } else {
      term.push_back({part, Operator::Exists});
    }
  }
  return term;
}

// Without its Namespace, only the label with a namespace's name is known.
std::set<std::string> namespaces_left_out(const Field& selector, const Reading& reading) {
  const Term term = read_label_selector(selector).value_or(Term{});
  const bool goes_by_name =
      std::ranges::count(term, "kubernetes.io/metadata.name", &Requirement::key) == std::ssize(term);
  std::set<std::string> names;
  for (const auto& [name, labels] : reading.survey.namespaces) {
    if (!goes_by_name && !reading.survey.declared_namespaces.contains(name)) {
      reading.doubt(selector.span(), fmt::format("the labels of the namespace {} are not given", name), {},
                    Sway::Rewrites);
    } else if (!meets_all(term, labels)) {
      names.insert(name);
    }
  }
  return names;
}

// No failed pod is followed, a pod's age only delays its eviction, and a pod with a resource claim is in doubt anyway.
EvictionFilter read_evictor(const Field& arguments, const Reading& reading) {
  doubt_all_but(
      arguments,
      {"apiVersion", "evictDaemonSetPods", "evictFailedBarePods", "evictLocalStoragePods", "evictSystemCriticalPods",
       "ignorePodsWithoutPDB", "ignorePvcPods", "kind", "labelSelector", "minPodAge", "minReplicas",
       "namespaceLabelSelector", "noEvictionPolicy", "nodeFit", "nodeSelector", "podProtections", "priorityThreshold"},
      Sway::Rewrites, reading);
  doubt_all_but(arguments["podProtections"], {"defaultDisabled", "extraEnabled"}, Sway::Rewrites, reading);
  const auto is_switched = [&](const char* flag, const char* list, const char* protection) {
    return arguments[flag].boolean() || text_set(arguments["podProtections"][list]).contains(protection);
  };
  const auto takes = [&](const char* flag, const char* kind) { return is_switched(flag, "defaultDisabled", kind); };
  EvictionFilter filter{
      .evictor_selector = read_label_selector(arguments["labelSelector"]).value_or(Term{}),
      .takes_local_storage = takes("evictLocalStoragePods", "PodsWithLocalStorage"),
      .takes_daemons = takes("evictDaemonSetPods", "DaemonSetPods"),
      .spares_claims = is_switched("ignorePvcPods", "extraEnabled", "PodsWithPVC"),
      .spares_the_unwilling = arguments["noEvictionPolicy"].one_of({"Preferred", "Mandatory"}) == "Mandatory",
      .needs_a_budget = is_switched("ignorePodsWithoutPDB", "extraEnabled", "PodsWithoutPDB"),
      .min_replicas = arguments["minReplicas"].integer().value_or(0),
      .unselected_namespaces = namespaces_left_out(arguments["namespaceLabelSelector"], reading),
      .node_fit = arguments["nodeFit"].boolean(),
      .fit_nodes = read_selector_text(arguments["nodeSelector"], reading)};
  if (takes("evictSystemCriticalPods", "SystemCriticalPods")) return filter;
  const Field threshold = arguments["priorityThreshold"];
  filter.priority_below =
      threshold["value"].integer(std::numeric_limits<std::int32_t>::min()).value_or(kClusterCritical);
  if (!threshold["name"].empty()) filter.priority_below = priority_of_class(threshold["name"], reading);
  return filter;
}

std::map<std::string, std::int64_t> read_thresholds(const Field& mapping) {
  if (mapping.empty()) mapping.fail("missing-field", "needs at least one resource");
  std::map<std::string, std::int64_t> percentages;
  for (const Field& field : mapping.members()) percentages[field.key()] = field.required().integer(0, 100).value_or(0);
  return percentages;
}

// False if it works in a way that is not modelled.
bool read_utilization(const Field& arguments, const Reading& reading, Descheduler& descheduler) {
  for (const char* key : {"useDeviationThresholds", "metricsUtilization"}) {
    if (arguments[key].empty() || (arguments[key].is_scalar() && !arguments[key].boolean())) continue;
    reading.doubt(arguments[key].key_span(), fmt::format("LowNodeUtilization is not modelled with {}", key));
    return false;
  }
  descheduler.thresholds = read_thresholds(arguments["thresholds"]);
  descheduler.target_thresholds = read_thresholds(arguments["targetThresholds"]);
  for (const auto& [resource, percent] : descheduler.thresholds) {
    const Field target = arguments["targetThresholds"][resource].required();
    if (descheduler.target_thresholds.at(resource) < percent)
      target.fail("bad-value", "must not be below its threshold");
  }
  for (const auto& target : descheduler.target_thresholds)
    std::ignore = arguments["thresholds"][target.first].required();
  return true;
}

void read_spread_arguments(const Field& arguments, Descheduler& descheduler) {
  if (!arguments["constraints"].empty()) descheduler.enforces_hard_spread = false;
  for (const Field& kind : arguments["constraints"].items()) {
    const bool is_hard = kind.one_of({"DoNotSchedule", "ScheduleAnyway"}) == "DoNotSchedule";
    (is_hard ? descheduler.enforces_hard_spread : descheduler.enforces_soft_spread) = true;
  }
  descheduler.enforces_soft_spread |= arguments["includeSoftConstraints"].boolean();
  if (const Field fit = arguments["topologyBalanceNodeFit"]) descheduler.balance_node_fit = fit.boolean();
}

void add_plugin(const Field& enabled, const Field& point, const Field& profile, EvictionFilter filter,
                const Reading& reading, Descheduler& descheduler) {
  const std::string name = enabled.text();
  const std::vector<std::string> modelled(kDeschedulerPlugins.begin(), kDeschedulerPlugins.end());
  if (std::ranges::count(modelled, name) == 0) {
    const std::string hint = suggest(name, modelled);
    return reading.doubt(enabled.span(),
                         fmt::format("the plugin {} is not modelled{}{}", name, hint.empty() ? "" : "; ", hint));
  }
  check_enabling(enabled, point, profile);
  if (descheduler.plugins.contains(name)) {
    return reading.doubt(enabled.span(), fmt::format("a second use of the plugin {} is not modelled", name));
  }
  const Field arguments = plugin_config(profile, name)["args"];
  std::vector<std::string> known{"labelSelector", "namespaces"};
  if (name == "RemoveDuplicates") {
    known = {"excludeOwnerKinds", "namespaces"};
    filter.excluded_owners = text_set(arguments["excludeOwnerKinds"]);
  } else if (name.ends_with("NodeUtilization")) {
    known = {"evictableNamespaces", "numberOfNodes", "thresholds"};
    if (!arguments)
      enabled.fail("missing-field", fmt::format("is {}, which needs thresholds under pluginConfig", name));
    filter.number_of_nodes = arguments["numberOfNodes"].integer().value_or(0);
    if (name == "HighNodeUtilization") {
      descheduler.packing_thresholds = read_thresholds(arguments["thresholds"]);
    } else {
      known.insert(known.end(), {"targetThresholds", "useDeviationThresholds"});
      if (!read_utilization(arguments, reading, descheduler)) return;
    }
  } else if (name == "RemovePodsViolatingTopologySpreadConstraint") {
    known.insert(known.end(), {"constraints", "includeSoftConstraints", "topologyBalanceNodeFit"});
    read_spread_arguments(arguments, descheduler);
  }
  known.insert(known.end(), {"apiVersion", "kind"});
  doubt_all_but(arguments, known, Sway::Rewrites, reading);
  const Field namespaces = arguments[name.ends_with("NodeUtilization") ? "evictableNamespaces" : "namespaces"];
  filter.included_namespaces = text_set(namespaces["include"]);
  filter.excluded_namespaces = text_set(namespaces["exclude"]);
  filter.selector = read_label_selector(arguments["labelSelector"]).value_or(Term{});
  descheduler.plugins.emplace(name, std::move(filter));
}

// A plugin runs only if it is listed as enabled, whatever configuration it has.
void add_profile(const Field& profile, const Reading& reading, Descheduler& descheduler) {
  doubt_all_but(profile, {"name", "pluginConfig", "plugins"}, Sway::Hinders, reading);
  const EvictionFilter evictor = read_evictor(plugin_config(profile, "DefaultEvictor")["args"], reading);
  for (const Field& point : profile["plugins"].members()) {
    for (const Field& enabled : point["enabled"].items()) {
      if (enabled.text() != "DefaultEvictor") add_plugin(enabled, point, profile, evictor, reading, descheduler);
    }
  }
}

}  // namespace

std::optional<Object> descheduler_policy(const Object& object) {
  if (object.is("descheduler", "DeschedulerPolicy")) return object;
  if (!object.is("", "ConfigMap") || !object.root["data"].is_mapping()) return {};
  return object_held_in(object.root["data"].members(), "descheduler", "DeschedulerPolicy");
}

void add_descheduler(const Reading& reading, Cluster& cluster) {
  const Object& policy = reading.object;
  const auto leave_out = [&](const std::string& reason) {
    reading.doubt(policy.root.span(), "not modelled, as " + reason);
  };
  if (policy.api_version != "descheduler/v1alpha2") return leave_out("its apiVersion is " + policy.api_version);
  if (cluster.descheduler) {
    const Origin& first = cluster.descheduler->origin;
    return leave_out(fmt::format("there is already a DeschedulerPolicy at {}:{}", first.file, first.line));
  }
  doubt_all_but(policy.root,
                {"apiVersion", "evictionFailureEventNotification", "gracePeriodSeconds", "kind",
                 "maxNoOfPodsToEvictPerNamespace", "maxNoOfPodsToEvictPerNode", "maxNoOfPodsToEvictTotal", "metadata",
                 "metricsCollector", "metricsProviders", "nodeSelector", "profiles"},
                Sway::Hinders, reading);
  Descheduler descheduler{.origin = policy.origin,
                          .nodes = read_selector_text(policy.root["nodeSelector"], reading),
                          .most_in_a_run = policy.root["maxNoOfPodsToEvictTotal"].integer(),
                          .most_from_a_node = policy.root["maxNoOfPodsToEvictPerNode"].integer(),
                          .most_from_a_namespace = policy.root["maxNoOfPodsToEvictPerNamespace"].integer()};
  if (const std::optional<std::int64_t> seconds = policy.root["gracePeriodSeconds"].integer())
    descheduler.grace_period = *seconds * 1000;
  for (const Field& profile : policy.root["profiles"].items()) add_profile(profile, reading, descheduler);
  if (descheduler.plugins.empty()) return;
  if (!reading.survey.node_label_keys)
    return leave_out("what it does depends on the real nodes; give them with --nodes FILE");
  cluster.descheduler = std::move(descheduler);
}

bool may_evict(const EvictionFilter& filter, const Workload& workload) {
  const PodTemplate& pod = workload.pod;
  const std::string& name_space = workload.origin.name_space;
  const bool is_unprotected =
      !workload.owner_kind.empty() && pod.priority < filter.priority_below &&
      (workload.owner_kind != "DaemonSet" || filter.takes_daemons) &&
      (!pod.local_volume || filter.takes_local_storage) && !(pod.has_claim && filter.spares_claims) &&
      !(pod.avoids_eviction && filter.spares_the_unwilling) && meets_all(filter.evictor_selector, pod.labels);
  return (is_unprotected || pod.invites_eviction) && !filter.excluded_owners.contains(workload.owner_kind) &&
         (filter.included_namespaces.empty() || filter.included_namespaces.contains(name_space)) &&
         !filter.excluded_namespaces.contains(name_space) && !filter.unselected_namespaces.contains(name_space) &&
         meets_all(filter.selector, pod.labels);
}

}  // namespace kr::kube
