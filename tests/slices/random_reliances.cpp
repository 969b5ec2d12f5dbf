// What the pods of a random cluster rely on besides a node: volumes, admission, one another and the hooks before them.
#include <fmt/core.h>

#include <algorithm>

#include "slices/random_cluster.hpp"
#include "slices/sketch.hpp"

namespace clusters {
namespace {

constexpr const char* kDisk = "disk";
constexpr const char* kDriver = "ebs.csi.aws.com";

Json only(Json item) { return Json::array({std::move(item)}); }

Json volume_at(const char* key, const std::string& value, const std::string& name, const std::string& mode) {
  Json spec{{"accessModes", only(mode)}, {"storageClassName", kDisk}, {"capacity", {{"storage", "1Gi"}}}};
  spec["csi"] = {{"driver", kDriver}, {"volumeHandle", name}};
  spec["nodeAffinity"]["required"]["nodeSelectorTerms"][0]["matchExpressions"] =
      only({{"key", key}, {"operator", "In"}, {"values", only(value)}});
  return object("v1", "PersistentVolume", name, {{"spec", spec}});
}

class Outfitter {
 public:
  Outfitter(Dice& dice, Sketch& sketch, RandomCluster& cluster) : dice_(dice), sketch_(sketch), cluster_(cluster) {}

  void outfit() {
    using Feature = void (Outfitter::*)();
    std::vector<std::pair<int, Feature>> features{
        {28, &Outfitter::add_volumes}, {14, &Outfitter::add_service},  {14, &Outfitter::add_quota},
        {10, &Outfitter::add_webhook}, {8, &Outfitter::add_need},      {10, &Outfitter::add_hook},
        {6, &Outfitter::add_probes},   {6, &Outfitter::add_peers},     {4, &Outfitter::add_min_ready},
        {6, &Outfitter::keep_spread},  {2, &Outfitter::add_a_refusal}, {2, &Outfitter::add_a_proxy},
        {4, &Outfitter::lose_a_zone}};
    for (int count = dice_.one_in(3) ? 2 : 1; count > 0; --count) {
      const Feature feature = weighted(dice_, features);
      std::erase_if(features, [&](const auto& each) { return each.second == feature; });
      (this->*feature)();
    }
    if (dice_.one_in(15)) cluster_.settings["reaction_time"] = "1s";
  }

 private:
  Workload& main_app() { return sketch_.workloads.front(); }
  Workload& some_workload() { return dice_.one_in(2) ? main_app() : any_of(dice_, sketch_.workloads); }
  Workload& some_app() {
    Workload& workload = some_workload();
    return workload.is_app() ? workload : main_app();
  }

  void also_check(const std::string& property) {
    if (cluster_.properties.empty()) cluster_.properties = {"pods_get_scheduled", "replicas_converge"};
    cluster_.properties.push_back(property);
  }

  void sometimes_delete(int odds, const std::string& target) {
    if (dice_.one_in(odds)) cluster_.events.push_back("delete:" + target);
  }

  void lose_a_zone() {
    if (!cluster_.faults.empty()) return;
    cluster_.faults.emplace_back("zone-loss=1");
    if (dice_.one_in(2)) cluster_.settings["cloud_deletes_lost_nodes"] = "true";
  }

  // A dump shows it as bound, if it has a pod on a node.
  void add_claim(const std::string& name, Json spec, const std::string& node_name) {
    const auto node = std::ranges::find(sketch_.nodes, node_name, &Node::name);
    if (node != sketch_.nodes.end()) {
      spec["volumeName"] = name;
      sketch_.others.push_back(dice_.one_in(4) ? volume_at(kHost, node->name, name, spec["accessModes"][0])
                                               : volume_at(kZone, node->zone, name, spec["accessModes"][0]));
    }
    sketch_.others.push_back(object("v1", "PersistentVolumeClaim", name, {{"spec", spec}}));
  }

  void add_storage_class(const std::string& mode) {
    const bool is_static = sketch_.gives_nodes && dice_.one_in(5);
    Json fields{{"provisioner", is_static ? "kubernetes.io/no-provisioner" : kDriver},
                {"volumeBindingMode", dice_.one_in(3) ? "Immediate" : "WaitForFirstConsumer"}};
    if (!is_static && dice_.one_in(8))
      fields["allowedTopologies"][0]["matchLabelExpressions"] = only({{"key", kZone}, {"values", only("zone-1")}});
    sketch_.others.push_back(object("storage.k8s.io/v1", "StorageClass", kDisk, fields));
    for (int count = is_static ? between(dice_, 1, 3) : 0; count > 0; --count)
      sketch_.others.push_back(
          volume_at(kHost, any_of(dice_, sketch_.nodes).name, fmt::format("free-{}", count), mode));
    if (is_static || !sketch_.gives_nodes || !dice_.one_in(6)) return;
    for (const Node& node : sketch_.nodes) {
      const Json driver{{"name", kDriver}, {"nodeID", node.name}, {"allocatable", {{"count", 1}}}};
      sketch_.others.push_back(
          object("storage.k8s.io/v1", "CSINode", node.name, {{"spec", {{"drivers", only(driver)}}}}));
    }
  }

  void add_claim_template(Workload& owner, const Json& spec) {
    owner.spec["volumeClaimTemplates"] = only({{"metadata", {{"name", "data"}}}, {"spec", spec}});
    if (dice_.one_in(4))
      owner.spec["persistentVolumeClaimRetentionPolicy"] = {{"whenScaled", "Delete"}, {"whenDeleted", "Delete"}};
    for (size_t ordinal = 0; ordinal < owner.pods.size(); ++ordinal)
      add_claim(fmt::format("data-{}-{}", owner.name, ordinal), spec, owner.pods[ordinal].node);
    sometimes_delete(8, fmt::format("pvc/data-{}-0", owner.name));
  }

  void add_volumes() {
    const auto mode =
        weighted<std::string>(dice_, {{6, "ReadWriteOnce"}, {1, "ReadWriteOncePod"}, {1, "ReadWriteMany"}});
    add_storage_class(mode);
    const Json spec{
        {"accessModes", only(mode)}, {"storageClassName", kDisk}, {"resources", {{"requests", {{"storage", "1Gi"}}}}}};
    const std::string first = some_workload().name;
    bool has_common_claim = false;
    for (Workload& workload : sketch_.workloads) {
      if (workload.kind == "StatefulSet" && !dice_.one_in(8)) {
        add_claim_template(workload, spec);
      } else if (workload.name == first || dice_.one_in(6)) {
        workload.pod_spec["volumes"].push_back(
            {{"name", "common"}, {"persistentVolumeClaim", {{"claimName", "common"}}}});
        if (!std::exchange(has_common_claim, true))
          add_claim("common", spec, workload.pods.empty() ? "" : workload.pods.front().node);
      }
    }
    if (has_common_claim) sometimes_delete(12, "pvc/common");
    if (dice_.one_in(6)) lose_a_zone();
  }

  // With `is_shared`, it has the pods of every workload.
  void expose(const Workload& app, const std::string& name, bool is_shared = false) {
    Json spec{{"selector", {{"app", app.name}}}, {"ports", only({{"port", 443}})}};
    if (is_shared) spec["selector"] = {{"tier", "back"}};
    for (Workload& workload : sketch_.workloads) {
      if (is_shared) workload.labels["tier"] = "back";
    }
    sketch_.others.push_back(object("v1", "Service", name, {{"spec", spec}}));
  }

  void add_service() {
    Workload& app = some_app();
    expose(app, "front", dice_.one_in(4));
    if (!dice_.one_in(3)) return also_check("services_stay_available");
    also_check("requests_reach_live_pods");
    if (!dice_.one_in(3)) app.container["lifecycle"]["preStop"]["sleep"]["seconds"] = dice_.pick<int>({2, 10, 10});
  }

  void add_quota() {
    int pods = 0;
    int cpu = 0;
    for (const Workload& workload : sketch_.workloads) {
      const int count = workload.kind == "DaemonSet" ? static_cast<int>(sketch_.nodes.size()) : workload.replicas;
      pods += count;
      cpu += count * workload.request.cpu;
    }
    const int slack = weighted<int>(dice_, {{1, -1}, {4, 0}, {4, 1}, {1, 2}});
    const Json hard = dice_.one_in(2)
                          ? Json{{"pods", std::to_string(pods + slack)}}
                          : Json{{"requests.cpu", amounts_of({cpu + slack * main_app().request.cpu})["cpu"]}};
    sketch_.others.push_back(object("v1", "ResourceQuota", "team", {{"spec", {{"hard", hard}}}}));
    sometimes_delete(15, "quota/team");
  }

  void add_webhook() {
    const Workload& server = some_app();
    expose(server, "checker");
    Json webhook{{"name", "pods.example.com"},
                 {"admissionReviewVersions", only("v1")},
                 {"sideEffects", "None"},
                 {"failurePolicy", dice_.one_in(10) ? "Ignore" : "Fail"},
                 {"clientConfig", {{"service", {{"namespace", "default"}, {"name", "checker"}}}}}};
    webhook["rules"] = only({{"apiGroups", only("")},
                             {"apiVersions", only("v1")},
                             {"operations", only("CREATE")},
                             {"resources", only("pods")}});
    if (!dice_.one_in(3))
      webhook["objectSelector"]["matchExpressions"] =
          only({{"key", "app"}, {"operator", "NotIn"}, {"values", only(server.name)}});
    sketch_.others.push_back(object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "checker",
                                    {{"webhooks", only(webhook)}}));
  }

  void make_wait(Workload& dependent, const Workload& provider) {
    if (dependent.name == provider.name || (!provider.is_app() && provider.kind != "Job")) return;
    dependent.annotations["kuberace/needs"] = provider.kind + "/" + provider.name;
    if (dice_.one_in(2)) dependent.pod_spec["initContainers"] = only({{"name", "wait"}, {"image", "wait:1"}});
  }

  void add_need() {
    const bool main_waits = dice_.one_in(2);
    if (main_waits || dice_.one_in(8)) make_wait(main_app(), sketch_.workloads.back());
    if (!main_waits) make_wait(sketch_.workloads.back(), main_app());
  }

  void add_hook() {
    if (sketch_.workloads.size() > 1 && dice_.one_in(4)) {
      any_of(dice_, sketch_.workloads).own_annotations["argocd.argoproj.io/sync-wave"] = "1";
      return;
    }
    Workload hook = random_workload(dice_, "migrate", dice_.one_in(4) ? "Pod" : "Job");
    hook.pod_spec["restartPolicy"] = "Never";
    hook.request = main_app().request;
    const auto [key, stage] =
        dice_.pick<std::pair<std::string, std::string>>({{"helm.sh/hook", "pre-install,pre-upgrade"},
                                                         {"helm.sh/hook", "post-install"},
                                                         {"argocd.argoproj.io/hook", "PreSync"},
                                                         {"argocd.argoproj.io/hook", "PostSync"}});
    hook.own_annotations[key] = stage;
    if (dice_.one_in(3)) cluster_.settings["helm_wait"] = "true";
    if (dice_.one_in(4)) make_wait(main_app(), hook);
    if (dice_.one_in(6)) make_wait(hook, main_app());
    if (dice_.one_in(10)) hook.annotations["kuberace/never-exits"] = "main";
    sketch_.workloads.push_back(std::move(hook));
  }

  void add_probes() {
    Workload& workload = some_workload();
    workload.annotations["kuberace/ready-after"] = dice_.pick<std::string>({"10s", "25s", "60s", "15m"});
    for (const char* probe : {"readinessProbe", "livenessProbe", "startupProbe"}) {
      if (dice_.one_in(2)) workload.container[probe]["tcpSocket"]["port"] = 80;
    }
  }

  void add_peers() { main_app().annotations["kuberace/ready-when"] = dice_.one_in(2) ? "quorum" : "leader"; }

  void add_min_ready() { some_app().spec["minReadySeconds"] = 10; }

  void keep_spread() {
    spread(dice_, sketch_, main_app());
    also_check("spread_is_kept");
  }

  void add_a_refusal() {
    if (dice_.one_in(2)) {
      const Json limit{{"type", "Container"}, {"min", {{"cpu", "200m"}}}};
      sketch_.others.push_back(object("v1", "LimitRange", "least", {{"spec", {{"limits", only(limit)}}}}));
    } else {
      Json name_space = object("v1", "Namespace", "default", Json::object());
      name_space["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] = "baseline";
      sketch_.others.push_back(name_space);
      some_workload().container["securityContext"]["privileged"] = true;
    }
  }

  void add_a_proxy() { sketch_.workloads.back().annotations["kuberace/never-exits"] = "main"; }

  Dice& dice_;
  Sketch& sketch_;
  RandomCluster& cluster_;
};

void add_reliances(Dice& dice, Sketch& sketch, RandomCluster& cluster) { Outfitter(dice, sketch, cluster).outfit(); }

}  // namespace

RandomCluster random_cluster_with_reliances(std::uint32_t seed) {
  return seed % 7 == 0 ? write_cluster_with_a_remover(seed, add_reliances) : write_cluster(seed, add_reliances);
}

}  // namespace clusters
