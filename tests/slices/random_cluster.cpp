#include "slices/random_cluster.hpp"

#include <algorithm>

#include "slices/sketch.hpp"

namespace clusters {
namespace {

using Names = std::vector<std::string>;

constexpr const char* kApply = "apply";

// States multiply with each pod that can be on its way at once. So what will happen is drawn first, and the more that
// stirs up, the fewer pods there are. A dump can have more, as most of its pods stay put.
class Author {
 public:
  explicit Author(std::uint32_t seed) : dice_(seed), rolls_daemons_(seed % 16 == 15) {}

  RandomCluster write(const Addition& add) {
    draw_story();
    add_workloads();
    add_nodes();
    add_replicas();
    if (has_priorities_ || (sketch_.gives_nodes && dice_.below(5) < 3)) tighten_room(dice_, sketch_);
    if (has_priorities_) prioritise(dice_, sketch_, any_of(dice_, sketch_.workloads));
    for (int filters = weighted<int>(dice_, {{3, 0}, {5, 1}, {2, 2}}); filters > 0; --filters)
      add_filter(dice_, sketch_, some_workload());
    if (rolls_daemons_) crowd_daemons();
    add_budgets();
    if (has_hpa_) add_hpa();
    if (dice_.one_in(25)) break_image(some_workload().image);
    if (is_dump_) place_pods(dice_, sketch_);
    if (add) add(dice_, sketch_, cluster_);
    for (const Happening happening : story_) (this->*happening)();
    if (cluster_.properties.empty() && dice_.one_in(has_hpa_ || sketch_.workloads[1].is_batch() ? 3 : 6))
      choose_properties();
    cluster_.manifests = text_of(sketch_);
    return std::move(cluster_);
  }

 private:
  using Happening = void (Author::*)();

  void draw_story() {
    const std::vector<std::pair<int, Happening>> happenings{
        {24, &Author::drain_any}, {8, &Author::drain_one}, {7, &Author::drain_each}, {18, &Author::apply},
        {6, &Author::scale},      {6, &Author::remove},    {7, &Author::taint},      {24, &Author::add_fault}};
    for (int count = weighted<int>(dice_, {{12, 0}, {82, 1}, {6, 2}}); count > 0; --count) {
      const Happening next = weighted(dice_, happenings);
      if (!will(next) && !(is_drain(next) && has_drain())) story_.push_back(next);
    }
    if (rolls_daemons_) story_ = {&Author::apply};
    has_hpa_ = story_.size() < 2 && dice_.one_in(story_.empty() ? 3 : 16);
    weight_ = static_cast<int>(story_.size()) + (has_hpa_ ? 1 : 0) + (will(&Author::drain_each) ? 1 : 0) +
              (will(&Author::add_fault) ? 1 : 0);
    is_dump_ = story_.empty() ? dice_.one_in(4) : !dice_.one_in(weight_ > 1 ? 5 : 2);
    cluster_.start = dice_.one_in(weight_ > 1 && !is_dump_ ? 10 : 4) ? "empty" : "settled";
    if (!is_dump_ && !story_.empty() && cluster_.start == "empty") ++weight_;
    has_priorities_ = weight_ < 2 && dice_.one_in(8);
    if (has_priorities_) weight_ += 2;  // Preemption is by far the largest part of the library, once unrolled.
  }

  [[nodiscard]] bool will(Happening happening) const { return std::ranges::count(story_, happening) > 0; }
  static bool is_drain(Happening happening) {
    return happening == &Author::drain_any || happening == &Author::drain_one || happening == &Author::drain_each;
  }
  [[nodiscard]] bool has_drain() const { return std::ranges::any_of(story_, is_drain); }

  // The names are those of made-up nodes, so that events serve for both.
  void add_nodes() {
    const int count = weighted<int>(dice_, {{4, 2}, {weight_ < 3 ? 6 - 2 * weight_ : 0, 3}, {weight_ < 2 ? 2 : 0, 4}});
    const int zones = between(dice_, 2, std::min(count, 3));
    for (int index = 0; index < count; ++index) {
      sketch_.nodes.push_back({.name = "node-" + std::to_string(index + 1),
                               .zone = "zone-" + std::to_string(index % zones),
                               .has_ssd = index == 0 || dice_.one_in(2)});
    }
    sketch_.gives_nodes = is_dump_ || has_priorities_ || !dice_.one_in(3);
    if (sketch_.gives_nodes) return;
    if (dice_.one_in(2)) {
      cluster_.made_up_nodes = count;
    } else {
      sketch_.nodes.resize(1);  // No other is sure to be made up.
    }
  }

  // The first is an app with replicas, which most of the story is about.
  void add_workloads() {
    std::vector<Workload>& workloads = sketch_.workloads;
    workloads.push_back(random_workload(
        dice_, "web", weighted<std::string>(dice_, {{6, "Deployment"}, {3, "StatefulSet"}, {1, "ReplicaSet"}})));
    const bool is_calm = weight_ < 2;
    auto kind = weighted<std::string>(dice_, {{30, "Deployment"},
                                              {18, "StatefulSet"},
                                              {10, "ReplicaSet"},
                                              {is_calm ? 16 : 8, "DaemonSet"},
                                              {is_calm ? 16 : 4, "Job"},
                                              {is_calm ? 9 : 0, "CronJob"},
                                              {12, "Pod"}});
    if (rolls_daemons_) kind = "DaemonSet";
    workloads.push_back(random_workload(dice_, "db", kind));
    if (kind == "Job" || kind == "DaemonSet") ++weight_;
    if (kind == "CronJob" || workloads[1].pod_spec.contains("priorityClassName")) weight_ += 3;
    // A second Job at a time multiplies the states by about 30.
    if (kind == "CronJob" && (!story_.empty() || dice_.one_in(2))) cluster_.settings["jobs_per_cronjob"] = "1";
  }

  void add_replicas() {
    std::vector<Workload>& workloads = sketch_.workloads;
    int spare = (is_dump_ ? 3 : 2) - weight_;
    if (is_dump_ && weight_ < 2 && dice_.one_in(2)) ++spare;
    if (spare > 0 && dice_.one_in(3)) {
      workloads.push_back(
          random_workload(dice_, "cache", dice_.pick<std::string>({"Deployment", "ReplicaSet", "Pod"})));
      --spare;
    }
    for (; spare > 0; --spare) {
      Workload& app = some_scalable();
      app.replicas = std::min(app.replicas + 1, 3);
    }
  }

  // A pod that surges needs a place beside the one that it replaces.
  void crowd_daemons() {
    Workload& daemons = sketch_.workloads[1];
    if (!dice_.one_in(4))
      daemons.spec["updateStrategy"] = {{"rollingUpdate", {{"maxSurge", 1}, {"maxUnavailable", 0}}}};
    if (dice_.one_in(4)) daemons.has_host_port = true;
    if (dice_.one_in(2)) add_filter(dice_, sketch_, daemons);
    if (dice_.one_in(4)) avoid_itself(dice_, daemons);
  }

  Workload& main_app() { return sketch_.workloads[0]; }
  Workload& some_workload() { return dice_.one_in(3) ? main_app() : any_of(dice_, sketch_.workloads); }
  Workload& some_scalable() {
    Workload& workload = some_workload();
    return workload.is_scalable() ? workload : main_app();
  }
  std::string some_node() { return any_of(dice_, sketch_.nodes).name; }

  // Beside a budget of its own, a shared one puts two on a pod.
  void add_budgets() {
    const bool shares = dice_.one_in(has_drain() ? 6 : 20);
    for (const Workload& workload : sketch_.workloads) {
      const bool is_usual = has_drain() && !shares && workload.is_scalable();
      if (dice_.one_in(is_usual ? 2 : 10))
        sketch_.budgets.push_back(random_budget(dice_, workload.name, {workload.name}, workload.replicas));
    }
    if (!shares) return;
    const Workload& second = sketch_.workloads[1];
    sketch_.budgets.push_back(
        random_budget(dice_, "shared", {main_app().name, second.name}, main_app().replicas + second.replicas));
  }

  void add_hpa() {
    const Workload& app = main_app();
    const int most = std::max(app.replicas, 2);
    Json spec{{"scaleTargetRef", {{"apiVersion", "apps/v1"}, {"kind", app.kind}, {"name", app.name}}},
              {"minReplicas", most - 1},
              {"maxReplicas", most},
              {"targetCPUUtilizationPercentage", 70}};
    sketch_.others.push_back(object("autoscaling/v1", "HorizontalPodAutoscaler", app.name, {{"spec", spec}}));
  }

  void break_image(const std::string& image) {
    cluster_.settings[dice_.one_in(2) ? "missing_images" : "unready_images"] = image;
  }

  void drain_any() { cluster_.events.emplace_back("drain:any"); }
  void drain_one() { cluster_.events.push_back("drain:" + some_node()); }
  void drain_each() { cluster_.events.emplace_back("drain:each"); }

  void scale() {
    const Workload& app = some_scalable();
    const int replicas = app.replicas + (app.replicas == 3 || dice_.one_in(3) ? -1 : 1);
    cluster_.events.push_back("scale:" + app.kind + "/" + app.name + "=" + std::to_string(replicas));
  }

  void remove() {
    const Workload& workload = some_workload();
    Names targets{workload.kind + "/" + workload.name};
    if (sketch_.gives_nodes) targets.push_back("Node/" + some_node());
    for (const Json& budget : sketch_.budgets)
      targets.push_back("pdb/" + budget["metadata"]["name"].get<std::string>());
    cluster_.events.push_back("delete:" + dice_.pick(targets));
  }

  // An update is made of the workload as it then is, so a toleration cannot come after one.
  void tolerate(const std::string& key, const std::string& effect) {
    if (!cluster_.update.empty()) return;
    Workload& workload = some_workload();
    workload.pod_spec["tolerations"].push_back(random_toleration(dice_, key, effect));
  }

  void taint() {
    const std::string effect = dice_.one_in(4) ? "NoSchedule" : "NoExecute";
    cluster_.events.push_back("taint:" + some_node() + ":repair:" + effect);
    if (dice_.one_in(2)) tolerate("repair", effect);
  }

  Json next_revision() {
    Workload next = rolls_daemons_ ? sketch_.workloads[1] : some_workload();
    if (next.kind == "Pod" || next.kind == "Job" || next.kind == "ReplicaSet") next = main_app();
    next.image = next.name + ":2";
    if (dice_.one_in(6)) break_image(next.image);
    if (dice_.one_in(5)) next.request.cpu = std::min(next.request.cpu + 30, 100);
    if (dice_.one_in(8)) add_filter(dice_, sketch_, next);
    if (dice_.one_in(10)) next.replicas = next.replicas % 3 + 1;
    return manifest_of(next);
  }

  Json newcomer() {
    Workload extra = random_workload(dice_, "extra", dice_.pick<std::string>({"Deployment", "Job", "Pod"}));
    extra.request = main_app().request;
    if (has_priorities_) prioritise(dice_, sketch_, extra);
    return manifest_of(extra);
  }

  void apply() {
    if (has_drain() && dice_.one_in(2)) {
      cluster_.update = text_of({random_budget(dice_, "late", {main_app().name}, main_app().replicas)});
    } else {
      const bool adds = sketch_.workloads.size() < 3 && dice_.one_in(4);
      cluster_.update = text_of({adds ? newcomer() : next_revision()});
    }
    cluster_.events.emplace_back(kApply);
  }

  void add_fault() {
    const auto fault = weighted<std::string>(dice_, {{6, "node-loss"},
                                                     {3, "container-crash"},
                                                     {2, "node-outage"},
                                                     {2, "node-pressure"},
                                                     {2, "node-reboot"},
                                                     {2, "kubelet-restart"},
                                                     {2, "controller-restart"},
                                                     {2, "api-error"},
                                                     {2, "image-pull"}});
    cluster_.faults.push_back(fault + weighted<std::string>(dice_, {{12, "=1"}, {1, "=2"}, {1, ""}}));
    if (fault == "node-loss" && dice_.one_in(2)) cluster_.settings["cloud_deletes_lost_nodes"] = "true";
    if ((fault == "node-loss" || fault == "node-outage") && dice_.one_in(3))
      tolerate("node.kubernetes.io/unreachable", "NoExecute");
  }

  // Naming any property turns the defaults off, so the usual ones are named too.
  void choose_properties() {
    std::vector<std::pair<int, std::string>> optional{{8, "replicas_stay_available"}, {2, "pod_creation_rate"},
                                                      {1, "restart_count_exact"},     {1, "restart_rate"},
                                                      {1, "status_update_rate"},      {1, "kubelet_request_rate"}};
    const std::string& kind = sketch_.workloads[1].kind;
    if (has_hpa_) optional.emplace_back(10, "replica_count_never_swings");
    if (kind == "Job") optional.insert(optional.end(), {{20, "job_succeeds"}, {20, "job_finishes_in_time"}});
    if (kind == "CronJob")
      optional.insert(optional.end(), {{40, "cronjob_never_overlaps"}, {40, "cronjob_lists_its_jobs"}});
    const std::string property = weighted(dice_, optional);
    cluster_.properties = {property, "pods_get_scheduled", "replicas_converge"};
    if (property == "replicas_stay_available" && dice_.one_in(3)) cluster_.settings["max_missing_replicas"] = "0";
    if (property == "pod_creation_rate") cluster_.settings["max_pod_creations"] = std::to_string(between(dice_, 1, 3));
    if (property == "status_update_rate") cluster_.settings["detailed_pods"] = "true";
    if (property == "job_finishes_in_time" && dice_.one_in(2))
      cluster_.settings.insert({{"reaction_time", "1s"}, {"container_run_time", "1m"}});
  }

  Dice dice_;
  bool rolls_daemons_;  // By chance alone, that would be too rare.
  std::vector<Happening> story_;
  bool has_hpa_ = false;
  bool has_priorities_ = false;
  bool is_dump_ = false;
  int weight_ = 0;  // Roughly how many things stir the cluster up at once.
  Sketch sketch_;
  RandomCluster cluster_;
};

}  // namespace

std::vector<std::string> RandomCluster::options(const std::string& update_file) const {
  Names words{"--start", start};
  const auto add = [&](const char* option, const std::string& value) { words.insert(words.end(), {option, value}); };
  for (const std::string& event : events) add("--event", event == kApply ? "apply:" + update_file : event);
  for (const std::string& fault : faults) add("--fault", fault);
  for (const std::string& property : properties) add("--property", property);
  for (const auto& [name, value] : settings) add("--set", std::string(name).append("=").append(value));
  if (made_up_nodes) add("--nodes", std::to_string(*made_up_nodes));
  return words;
}

RandomCluster write_cluster(std::uint32_t seed, const Addition& add) { return Author(seed).write(add); }

RandomCluster random_cluster(std::uint32_t seed) { return write_cluster(seed, {}); }

}  // namespace clusters
