// Random clusters beside a cluster autoscaler, Karpenter or a descheduler. Each of those multiplies the states of every
// pod and node, so these have few of either.
#include <fmt/core.h>

#include "slices/random_cluster.hpp"
#include "slices/sketch.hpp"

namespace clusters {
namespace {

constexpr const char* kPool = "general";

class RemoversAuthor {
 public:
  explicit RemoversAuthor(std::uint32_t seed) : dice_(seed) {}

  RandomCluster write(const Addition& add) {
    using Remover = void (RemoversAuthor::*)();
    const auto remover = weighted<Remover>(dice_, {{5, &RemoversAuthor::add_autoscaler},
                                                   {3, &RemoversAuthor::add_karpenter},
                                                   {2, &RemoversAuthor::add_descheduler}});
    add_nodes();
    add_workloads();
    if (dice_.one_in(2)) tighten_room(dice_, sketch_);
    if (dice_.one_in(3)) add_filter(dice_, sketch_, some_workload());
    for (const Workload& workload : sketch_.workloads) {
      if (workload.is_scalable() && dice_.one_in(3))
        sketch_.budgets.push_back(random_budget(dice_, workload.name, {workload.name}, workload.replicas));
    }
    if (dice_.one_in(20)) cluster_.settings["unready_images"] = some_workload().image;
    if (!dice_.one_in(4)) place_pods(dice_, sketch_);
    (this->*remover)();
    if (add) add(dice_, sketch_, cluster_);
    if (dice_.one_in(4)) add_a_happening();
    cluster_.manifests = text_of(sketch_);
    return std::move(cluster_);
  }

 private:
  Workload& some_workload() { return any_of(dice_, sketch_.workloads); }

  void add_nodes() {
    for (int index = 0, count = weighted<int>(dice_, {{2, 1}, {7, 2}, {1, 3}}); index < count; ++index) {
      sketch_.nodes.push_back({.name = "node-" + std::to_string(index + 1),
                               .zone = "zone-" + std::to_string(index % 2),
                               .has_ssd = index == 0 || dice_.one_in(2)});
    }
  }

  void add_workloads() {
    std::vector<Workload>& workloads = sketch_.workloads;
    workloads.push_back(random_workload(dice_, "web", dice_.one_in(3) ? "StatefulSet" : "Deployment"));
    if (dice_.one_in(2)) {
      workloads.push_back(random_workload(
          dice_, "db",
          weighted<std::string>(
              dice_,
              {{5, "Deployment"}, {2, "StatefulSet"}, {3, "DaemonSet"}, {3, "Job"}, {1, "CronJob"}, {4, "Pod"}})));
      if (workloads.back().kind == "CronJob") cluster_.settings["jobs_per_cronjob"] = "1";
    }
    if (dice_.one_in(workloads.size() == 1 ? 2 : 8)) workloads.front().replicas = 2;
    if (dice_.one_in(8)) some_workload().pod_spec["terminationGracePeriodSeconds"] = dice_.pick<int>({150, 900});
    if (dice_.one_in(12)) some_workload().pod_spec["tolerations"].push_back({{"operator", "Exists"}});
  }

  void set_sometimes(int odds, const std::string& name, const std::vector<std::string>& values) {
    if (dice_.one_in(odds)) cluster_.settings[name] = dice_.pick(values);
  }

  void add_autoscaler() {
    Json arguments = Json::array({"./cluster-autoscaler"});
    if (dice_.one_in(3)) {
      const int given = static_cast<int>(sketch_.nodes.size());
      arguments.push_back(
          fmt::format("--nodes={}:{}:{}", between(dice_, 0, given), given + between(dice_, 0, 1), kPool));
      for (Node& node : sketch_.nodes) node.labels["pool"] = kPool;
    }
    if (dice_.one_in(12)) arguments.push_back(fmt::format("--max-nodes-total={}", sketch_.nodes.size()));
    const auto release =
        weighted<std::string>(dice_, {{8, "1.34"}, {3, "1.36"}, {2, "1.30"}, {1, "1.26"}, {1, "1.24"}});
    Json pod;
    pod["metadata"]["labels"]["app"] = "cluster-autoscaler";
    pod["spec"]["containers"].push_back({{"name", "cluster-autoscaler"},
                                         {"image", "example.com/cluster-autoscaler:v" + release + ".0"},
                                         {"command", arguments}});
    sketch_.others.push_back(
        object("apps/v1", "Deployment", "cluster-autoscaler",
               {{"spec", {{"selector", selector_of({"cluster-autoscaler"})}, {"template", pod}}}}));
    set_sometimes(10, "delay", {"0s", "1s"});
    set_sometimes(8, "min_nodes", {"0", "2"});
    set_sometimes(8, "utilization_threshold", {"20", "80"});
    set_sometimes(12, "max_drain_parallelism", {"2"});
    set_sometimes(20, "scale_down_enabled", {"false"});
    if (dice_.one_in(4))
      some_workload().annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"] =
          dice_.one_in(2) ? "true" : "false";
    if (dice_.one_in(10))
      some_workload().pod_spec["volumes"].push_back({{"name", "scratch"}, {"emptyDir", Json::object()}});
    if (dice_.one_in(8)) cluster_.properties = {"can_scale_down", "no_pod_on_deleted_node", "pods_get_scheduled"};
    if (dice_.one_in(20)) cluster_.faults.emplace_back("cloud-error=1");
  }

  void add_karpenter() {
    const bool is_v1 = !dice_.one_in(8);
    Json spec;
    Json& machine = spec["template"]["spec"];
    machine["nodeClassRef"] = {{"kind", "EC2NodeClass"}, {"name", kPool}};
    machine["requirements"].push_back(
        {{"key", "karpenter.k8s.aws/instance-cpu"}, {"operator", "In"}, {"values", Json::array({"2"})}});
    spec["template"]["metadata"]["labels"]["disk"] = "ssd";
    const char* busy_too = is_v1 ? "WhenEmptyOrUnderutilized" : "WhenUnderutilized";
    const bool removes_busy = !dice_.one_in(3);
    spec["disruption"]["consolidationPolicy"] = removes_busy ? busy_too : "WhenEmpty";
    if (is_v1 || !removes_busy) spec["disruption"]["consolidateAfter"] = dice_.one_in(6) ? "Never" : "30s";
    if (dice_.one_in(8)) spec["disruption"]["budgets"].push_back({{"nodes", "0"}});
    if (!dice_.one_in(3)) (is_v1 ? machine : spec["disruption"])["expireAfter"] = "Never";
    if (is_v1 && dice_.one_in(6)) machine["terminationGracePeriod"] = dice_.one_in(2) ? "10s" : "1h";
    if (is_v1 && dice_.one_in(10)) spec["limits"]["nodes"] = std::to_string(sketch_.nodes.size());
    sketch_.others.push_back(
        object(is_v1 ? "karpenter.sh/v1" : "karpenter.sh/v1beta1", "NodePool", kPool, {{"spec", spec}}));
    for (Node& node : sketch_.nodes) {
      if (!node.has_ssd || dice_.one_in(6)) continue;
      node.labels = {{"karpenter.sh/nodepool", kPool}, {"karpenter.k8s.aws/instance-cpu", "2"}};
    }
    if (dice_.one_in(5)) some_workload().annotations["karpenter.sh/do-not-disrupt"] = "true";
  }

  void add_descheduler() {
    const auto [stage, plugin, arguments] = dice_.pick<std::tuple<std::string, std::string, Json>>(
        {{"balance", "RemoveDuplicates", Json::object()},
         {"balance", "LowNodeUtilization", {{"thresholds", {{"cpu", 20}}}, {"targetThresholds", {{"cpu", 45}}}}},
         {"balance", "HighNodeUtilization", {{"thresholds", {{"cpu", 45}}}}},
         {"balance", "RemovePodsViolatingTopologySpreadConstraint", Json::object()},
         {"deschedule", "RemovePodsViolatingInterPodAntiAffinity", Json::object()},
         {"deschedule", "RemovePodsViolatingNodeTaints", Json::object()}});
    Json profile{{"name", "default"}};
    profile["pluginConfig"].push_back({{"name", plugin}, {"args", arguments}});
    profile["plugins"][stage]["enabled"].push_back(plugin);
    Json policy{{"apiVersion", "descheduler/v1alpha2"}, {"kind", "DeschedulerPolicy"}};
    policy["profiles"].push_back(profile);
    if (dice_.one_in(2)) policy["maxNoOfPodsToEvictTotal"] = 1;
    if (dice_.one_in(8)) policy["gracePeriodSeconds"] = 10;
    sketch_.others.push_back(policy);
    set_sometimes(3, "scheduler_scores", {"false"});
    // These come after the pods have been placed, so that the plugin has work.
    Workload& app = sketch_.workloads.front();
    if (plugin.ends_with("Taints") && !dice_.one_in(4)) sketch_.nodes.front().taint = "NoSchedule";
    if (plugin.ends_with("AntiAffinity") && !dice_.one_in(4)) avoid_itself(dice_, app);
    if (plugin.ends_with("Constraint") && !dice_.one_in(4)) spread(dice_, sketch_, app);
  }

  void add_a_happening() {
    const Workload& app = sketch_.workloads.front();
    const std::string node = any_of(dice_, sketch_.nodes).name;
    const std::string target = app.kind + "/" + app.name;
    if (dice_.one_in(3)) {
      cluster_.faults.push_back(
          dice_.pick<std::string>({"node-loss", "controller-restart", "api-error", "container-crash", "node-outage"}) +
          "=1");
    } else {
      cluster_.events.push_back(weighted<std::string>(dice_, {{4, "drain:any"},
                                                              {2, "drain:" + node},
                                                              {3, fmt::format("scale:{}={}", target, 3 - app.replicas)},
                                                              {1, "delete:" + target},
                                                              {1, "delete:Node/" + node},
                                                              {1, "taint:" + node + ":repair:NoExecute"}}));
    }
  }

  Dice dice_;
  Sketch sketch_;
  RandomCluster cluster_;
};

}  // namespace

RandomCluster write_cluster_with_a_remover(std::uint32_t seed, const Addition& add) {
  return RemoversAuthor(seed).write(add);
}

RandomCluster random_cluster_with_a_remover(std::uint32_t seed) { return write_cluster_with_a_remover(seed, {}); }

}  // namespace clusters
