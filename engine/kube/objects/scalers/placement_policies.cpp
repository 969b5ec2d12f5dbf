#include "kube/objects/scalers/placement_policies.hpp"

#include <algorithm>

#include "kube/objects/pods/preferences.hpp"
#include "kube/objects/scalers/command_line.hpp"
#include "kube/objects/scalers/descheduler.hpp"
#include "kube/objects/scalers/node_classes.hpp"
#include "kube/objects/scalers/policy_doubts.hpp"
#include "kube/objects/workloads/schedule.hpp"

namespace kr::kube {
namespace {

// A workload that runs the descheduler.
struct Runner {
  Origin origin;
  bool evicts = true;
  Millis interval = Descheduler{}.interval;
};

// Its other flags are about logging and reaching the cluster.
void apply_descheduler_flag(const Flag& flag, const Reading& reading, bool& is_dry_run, Millis& interval) {
  const bool matters = flag.name == "dry-run" || flag.name == "descheduling-interval";
  if (flag.is_unresolved() || (matters && flag.value(flag.name == "dry-run").find('$') != std::string::npos)) {
    reading.ignore(flag.span, "an argument is known only when it runs, and is taken not to ask for a dry run");
  } else if (flag.name == "dry-run") {
    is_dry_run = flag.boolean();
  } else if (matters && flag.duration() > 0) {
    interval = flag.duration();
  }
}

std::optional<Runner> runner_in(const Reading& reading) {
  constexpr std::string_view kProgram = "descheduler";
  const Object& object = reading.object;
  const bool is_cron_job = object.is("batch", "CronJob");
  const bool is_job = object.is("batch", "Job") && object.root["metadata"]["ownerReferences"].empty();
  if (!is_cron_job && !is_job && !object.is("apps", "Deployment")) return {};
  const Field spec = object.root["spec"];
  const Field container =
      container_running(kProgram, (is_cron_job ? spec["jobTemplate"]["spec"] : spec)["template"]["spec"]);
  if (!container) return {};
  Runner runner{object.origin};
  const Schedule schedule = is_cron_job ? read_schedule(spec["schedule"]) : Schedule{};
  if (is_cron_job) runner.interval = schedule.shortest_gap;
  if (is_job) runner.interval = kUnbounded;
  bool is_dry_run = false;
  for (const Flag& flag : flags_of(kProgram, container))
    apply_descheduler_flag(flag, reading, is_dry_run, runner.interval);
  runner.evicts = !is_dry_run && schedule.fires && spec["replicas"].integer() != 0 && !spec["suspend"].boolean();
  return runner;
}

}  // namespace

bool is_placement_policy(const Object& object) {
  return descheduler_policy(object) || scoring_in(object) || is_node_class(object);
}

void add_placement_policies(const std::vector<Object>& objects, const Survey& survey, Cluster& cluster, Notes& notes) {
  add_node_classes(objects, cluster, notes);
  std::vector<Runner> runners;
  std::vector<Object> policies;
  for (const Object& object : objects) {
    if (std::optional<Runner> runner = runner_in({object, cluster.kubernetes, notes})) {
      runners.push_back(std::move(*runner));
    } else if (std::optional<Object> policy = descheduler_policy(object)) {
      policies.push_back(std::move(*policy));
    } else if (const std::optional<Scoring> scoring = scoring_in(object)) {
      for (Workload& workload : cluster.workloads) workload.pod.preferences.scoring = *scoring;
    }
  }
  if (!runners.empty() && std::ranges::none_of(runners, &Runner::evicts)) {
    notes.assumptions.push_back(
        remark_on(runners.front().origin, "the descheduler evicts nothing, as it is stopped or makes a dry run."));
    return;
  }
  for (const Object& policy : policies) add_descheduler({policy, cluster.kubernetes, notes, {}, survey}, cluster);
  std::erase_if(runners, [](const Runner& runner) { return !runner.evicts; });
  if (runners.empty()) return;
  if (cluster.descheduler) cluster.descheduler->interval = std::ranges::min(runners, {}, &Runner::interval).interval;
  if (policies.empty())
    doubt_all(runners.front().origin, "this descheduler's policy is not in the input", Sway::Hinders, notes);
}

}  // namespace kr::kube
