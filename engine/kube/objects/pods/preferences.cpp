#include "kube/objects/pods/preferences.hpp"

#include <algorithm>

#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

// For a pod with no constraint of its own, among the pods of its ReplicaSet or StatefulSet.
void add_default_spread(Workload& workload) {
  PodTemplate& pod = workload.pod;
  if (!workload.of_app || workload.owner_kind == "DaemonSet" || !pod.spread.empty() || !pod.preferences.spread.empty())
    return;
  Labels labels = pod.labels;
  labels.erase("controller-revision-hash");
  const LabelSelector siblings{requiring(labels), std::set{workload.origin.name_space}};
  pod.preferences.spread = {{.term = {kHostnameLabel, siblings}, .max_skew = 3},
                            {.term = {"topology.kubernetes.io/zone", siblings}, .max_skew = 5}};
  pod.preferences.spread_is_default = true;
}

bool has_only(const Field& mapping, const std::set<std::string>& keys) {
  return std::ranges::all_of(mapping.members(), [&](const Field& member) {
    return member.empty() || keys.contains(std::string(member.key()));
  });
}

// These three return false for what is not modelled.
bool read_weights(const Field& score, Scoring& scoring) {
  for (const bool enables : {false, true}) {
    for (const Field& plugin : score[enables ? "enabled" : "disabled"].items()) {
      const std::string name = plugin["name"].text();
      if (const auto* known = std::ranges::find(kScorePlugins, name); known != kScorePlugins.end()) {
        scoring.weights.at(known - kScorePlugins.begin()) =
            enables ? std::max<std::int64_t>(plugin["weight"].integer().value_or(1), 1) : 0;
      } else if (enables) {
        return false;
      } else if (name == "*") {
        scoring.weights = {};
      }
    }
  }
  return true;
}

bool read_scoring_strategy(const Field& entry, Scoring& scoring) {
  if (entry["name"].text() != "NodeResourcesFit" || !has_only(entry["args"], {"apiVersion", "kind", "scoringStrategy"}))
    return false;
  const Field strategy = entry["args"]["scoringStrategy"];
  std::map<std::string, std::int64_t> weights;
  for (const Field& resource : strategy["resources"].items())
    weights[resource["name"].text()] = resource["weight"].integer().value_or(1);
  const bool are_even = weights.size() == 2 && amount_of(weights, "cpu") > 0 && weights["cpu"] == weights["memory"];
  const std::string type = strategy["type"].text("LeastAllocated");
  scoring.packs = type == "MostAllocated";
  return (weights.empty() || are_even) && (scoring.packs || type == "LeastAllocated");
}

bool read_profile(const Field& profile, Scoring& scoring) {
  return has_only(profile["plugins"], {"score"}) && read_weights(profile["plugins"]["score"], scoring) &&
         std::ranges::all_of(profile["pluginConfig"].items(),
                             [&](const Field& entry) { return read_scoring_strategy(entry, scoring); });
}

}  // namespace

std::optional<Scoring> scoring_in(const Object& object) {
  constexpr std::string_view kGroup = "kubescheduler.config.k8s.io";
  constexpr std::string_view kKind = "KubeSchedulerConfiguration";
  if (object.is("", "ConfigMap") && object.root["data"].is_mapping()) {
    const std::optional<Object> held = object_held_in(object.root["data"].members(), kGroup, kKind);
    return held ? scoring_in(*held) : std::nullopt;
  }
  if (!object.is(kGroup, kKind) || !object.root["extenders"].empty()) return {};
  for (const Field& profile : object.root["profiles"].items()) {
    if (profile["schedulerName"].text("default-scheduler") != "default-scheduler") continue;
    Scoring scoring;
    return read_profile(profile, scoring) ? std::optional(scoring) : std::nullopt;
  }
  return {};
}

void settle_preferences(const Settings& settings, Cluster& cluster) {
  const auto choice = settings.find("scheduler_scores");
  cluster.scores = choice == settings.end() ? cluster.descheduler.has_value() : choice->second.text == "true";
  for (Workload& workload : cluster.workloads) {
    if (cluster.scores) {
      add_default_spread(workload);
    } else if (!cluster.descheduler) {
      workload.pod.preferences = {};
    }
  }
}

}  // namespace kr::kube
