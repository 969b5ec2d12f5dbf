// Workloads of every kind, and their budgets.
#include "slices/sketch.hpp"

namespace clusters {
namespace {

Json random_rolling_update(Dice& dice) {
  return weighted<Json>(dice, {{2, {{"maxSurge", 1}, {"maxUnavailable", 0}}},
                               {3, {{"maxSurge", 0}, {"maxUnavailable", 1}}},
                               {1, {{"maxSurge", "50%"}, {"maxUnavailable", "50%"}}}});
}

void choose_strategy(Dice& dice, Workload& workload) {
  Json& spec = workload.spec;
  if (workload.kind == "Deployment") {
    if (dice.one_in(5)) {
      spec["strategy"]["type"] = "Recreate";
    } else if (dice.one_in(2)) {
      spec["strategy"]["rollingUpdate"] = random_rolling_update(dice);
    }
  } else if (dice.one_in(8)) {
    spec["updateStrategy"]["type"] = "OnDelete";
  } else if (dice.one_in(5)) {
    spec["updateStrategy"]["rollingUpdate"] =
        workload.kind == "StatefulSet" ? Json{{"partition", 1}} : Json{{"maxSurge", 1}, {"maxUnavailable", 0}};
  }
  if (workload.kind == "StatefulSet" && dice.one_in(3)) spec["podManagementPolicy"] = "Parallel";
}

void choose_batch_fields(Dice& dice, Workload& workload) {
  workload.pod_spec["restartPolicy"] = dice.one_in(4) ? "OnFailure" : "Never";
  workload.job_spec["backoffLimit"] = dice.one_in(3) ? 1 : 0;
  if (dice.one_in(8)) workload.job_spec["completions"] = 2;
  if (dice.one_in(8)) workload.job_spec["activeDeadlineSeconds"] = 600;
  if (dice.one_in(3)) workload.job_spec["ttlSecondsAfterFinished"] = 0;
  if (workload.kind != "CronJob") return;
  workload.spec = {{"schedule", "@hourly"},
                   {"concurrencyPolicy", weighted<std::string>(dice, {{3, "Forbid"}, {1, "Replace"}, {1, "Allow"}})}};
}

}  // namespace

Workload random_workload(Dice& dice, const std::string& name, const std::string& kind) {
  Workload workload{.name = name, .kind = kind, .image = name + ":1"};
  if (workload.is_app() && kind != "ReplicaSet") choose_strategy(dice, workload);
  if (workload.is_batch()) choose_batch_fields(dice, workload);
  if (kind == "DaemonSet" && dice.one_in(4)) workload.pod_spec["priorityClassName"] = "system-node-critical";
  return workload;
}

Json random_budget(Dice& dice, const std::string& name, const std::vector<std::string>& guarded, int pods) {
  auto spec = weighted<Json>(dice, {{10, {{"maxUnavailable", 1}}},
                                    {4, {{"minAvailable", pods - 1}}},
                                    {2, {{"minAvailable", 1}}},
                                    {1, {{"maxUnavailable", 0}}},
                                    {2, {{"minAvailable", "50%"}}},
                                    {2, {{"maxUnavailable", "34%"}}}});
  spec["selector"] = selector_of(guarded);
  if (dice.one_in(8)) spec["unhealthyPodEvictionPolicy"] = "AlwaysAllow";
  return object("policy/v1", "PodDisruptionBudget", name, {{"spec", spec}});
}

}  // namespace clusters
