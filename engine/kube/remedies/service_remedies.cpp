// Candidates for the pods behind a Service, which must neither all go at once nor stop while they get requests.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/relations.hpp"
#include "kube/remedies/usual_remedies.hpp"

namespace kr::kube::usual {
namespace {

std::vector<const Service*> services_over(const Patient& patient) {
  std::vector<const Service*> services;
  for (const Service& service : patient.inventory.cluster().services) {
    if (std::ranges::any_of(patient.workloads(), [&](const Workload* own) { return is_behind(service, *own); }))
      services.push_back(&service);
  }
  return services;
}

// By their places among the containers. The first stands in if none declares the port.
std::set<size_t> containers_behind(const Service& service, const std::vector<Listener>& listeners) {
  std::set<size_t> found;
  for (size_t index = 0; index < listeners.size(); ++index) {
    const auto has_name = [&](const std::string& name) { return listeners[index].port_names.contains(name); };
    const auto has_number = [&](std::int64_t number) { return listeners[index].port_numbers.contains(number); };
    if (std::ranges::any_of(service.port_names, has_name) || std::ranges::any_of(service.port_numbers, has_number))
      found.insert(index);
  }
  return found.empty() ? std::set<size_t>{0} : found;
}

bool only_sleeps(const std::vector<std::string>& command) {
  return command.empty() || command.front().ends_with("sleep") ||
         (command.back().starts_with("sleep ") && command.back().find_first_of(";&|\n") == std::string::npos);
}

// A command that the hook has already is run after the sleep.
yaml::Value sleeping_hook(const Spot& old, std::int64_t seconds, std::int64_t kubernetes) {
  const Spot command = old["exec"]["command"];
  std::vector<yaml::Value> words{yaml_text("sleep"), yaml_text(std::to_string(seconds))};
  if (!only_sleeps(command->texts())) {
    words = {yaml_text("sh"), yaml_text("-c"), yaml_text(fmt::format(R"(sleep {}; exec "$0" "$@")", seconds))};
    for (const Spot& word : command.items()) words.push_back(word->value());
  } else if (kubernetes >= release(1, 30)) {
    return yaml_mapping({{"sleep", yaml_mapping({{"seconds", yaml_number(seconds)}})}});
  }
  return yaml_mapping({{"exec", yaml_mapping({{"command", yaml_list(words)}})}});
}

Patch surge_first(const Patient& patient) {
  const bool is_deployment = patient.origin().kind == "Deployment";
  const Spot strategy = patient.root["spec"]["strategy"];
  const auto can_take_all_down = [&](const Workload* own) {
    return own->of_app && (own->of_app->strategy == Strategy::Recreate ||
                           unavailable_of(*own->of_app, patient.replicas()) >= patient.replicas());
  };
  if (!is_deployment || !patient.rolls_out() || std::ranges::none_of(patient.workloads(), can_take_all_down)) return {};
  return {setting(strategy, yaml_mapping({{"type", yaml_text("RollingUpdate")},
                                          {"rollingUpdate", yaml_mapping({{"maxSurge", yaml_number(1)},
                                                                          {"maxUnavailable", yaml_number(0)}})}}))};
}

bool has_evictions(const Cluster& cluster) {
  return has_controller_over_all(cluster) ||
         std::ranges::count(cluster.events, EventKind::Drains, &ClusterEvent::kind) > 0;
}

}  // namespace

Patch second_replica(const Inventory& inventory, const Origin& workload) {
  Patch patch;
  for (const Spot& version : inventory.versions(workload)) {
    const Patient patient{inventory, version, version, {}};
    if (patient.is_scalable() && patient.replicas() == 1)
      patch.push_back(setting(version["spec"]["replicas"], yaml_number(2)));
  }
  return patch;
}

Patch budget_for_one(const Inventory& inventory, const Origin& workload) {
  const std::vector<Spot> versions = inventory.versions(workload);
  if (!has_evictions(inventory.cluster()) || versions.empty() || !versions.front()["spec"]["selector"]) return {};
  const Spot spec = versions.front()["spec"];
  const std::vector<Origin> budgets = inventory.budgets_over(workload);
  if (budgets.empty()) {
    const bool is_taken = !inventory.versions({"PodDisruptionBudget", workload.name, workload.name_space}).empty();
    return {addition(
        spec.object(), "policy/v1", "PodDisruptionBudget", workload.name + (is_taken ? "-pods" : ""),
        {{"spec", yaml_mapping({{"maxUnavailable", yaml_number(1)}, {"selector", spec["selector"]->value()}})}})};
  }
  const std::int64_t replicas = std::max<std::int64_t>(spec["replicas"]->integer().value_or(1), 2);
  Patch patch;
  for (const DisruptionBudget& budget : inventory.cluster().budgets) {
    const bool keeps_one = budget.min_available
                               ? budget.min_available->value > 0
                               : budget.max_unavailable && rounded_up(*budget.max_unavailable, replicas) < replicas;
    if (keeps_one || !is_same_name(budget.origin, budgets.front())) continue;
    for (const Spot& version : inventory.versions(budget.origin)) {
      const Spot least = version["spec"]["minAvailable"];
      patch.push_back(setting(least ? least : version["spec"]["maxUnavailable"], yaml_number(1)));
    }
  }
  return patch;
}

Candidates delay_sigterm(const Patient& patient) {
  constexpr std::int64_t kRound = 5;
  constexpr std::int64_t kTimeToStop = 30;
  const std::int64_t seconds = (patient.routing_lag / kSecond / kRound + 1) * kRound;
  const std::vector<Spot> containers = containers_in(patient.pod_spec);
  Candidate candidate{"hold the SIGTERM back until the proxies have dropped the pod", {}};
  std::int64_t longest = seconds;
  for (const Service* service : services_over(patient)) {
    for (const size_t index : containers_behind(*service, patient.pod.listeners)) {
      const Spot hook = containers.at(index)["lifecycle"]["preStop"];
      const Millis asleep = patient.pod.listeners.at(index).pre_stop.value_or(0);
      longest = std::max(longest, asleep / kSecond);
      if (asleep > patient.routing_lag) continue;
      candidate.because.push_back(hook);
      candidate.patch.push_back(setting(hook, sleeping_hook(hook, seconds, patient.inventory.cluster().kubernetes)));
    }
  }
  if (patient.pod.grace_period <= seconds * kSecond) {
    const Spot grace = patient.pod_spec["terminationGracePeriodSeconds"];
    candidate.patch.push_back(setting(grace, yaml_number(longest + kTimeToStop)));
  }
  return {candidate};
}

// The strategy and the pods are tried apart, since either may be all that is wrong.
Candidates keep_an_endpoint(const Patient& patient) {
  const Inventory& inventory = patient.inventory;
  const Patch surge = surge_first(patient);
  Candidate all{"", second_replica(inventory, patient.origin()), {}, "keep"};
  std::vector<std::string> parts;
  if (!all.patch.empty()) parts.emplace_back("run a second replica");
  const Patch budget = budget_for_one(inventory, patient.origin());
  if (!budget.empty()) parts.emplace_back("allow only one eviction at a time");
  std::ranges::copy(budget, std::back_inserter(all.patch));
  all.description = join(parts, " and ");
  Candidates candidates{{"stop an old pod only once a new one is Ready", surge, {}, "keep"}, all};
  if (!surge.empty() && !all.patch.empty()) {
    all.description += ", and " + candidates.front().description;
    std::ranges::copy(surge, std::back_inserter(all.patch));
    candidates.push_back(all);
  }
  // A drain or a rollout that hangs takes no endpoint away either.
  for (Candidate& candidate : candidates) candidate.safeguards = {"drain_completes", "rollout_completes"};
  for (const Service* service : services_over(patient)) {
    const std::vector<Spot> versions = inventory.versions(service->origin);
    if (!service->deleted_by.empty() && versions.size() > 1)
      candidates.push_back(pointing_at({versions.back()["spec"]["selector"]}));
  }
  return candidates;
}

}  // namespace kr::kube::usual
