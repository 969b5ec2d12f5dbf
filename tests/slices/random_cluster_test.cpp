#include "slices/random_cluster.hpp"

#include <sstream>

#include "base/text.hpp"
#include "slices/comparison.hpp"
#include "support/program.hpp"
#include "support/seeds.hpp"

namespace clusters {
namespace {

using support::Words;
using support::operator+;

constexpr std::uint32_t kSeedsForEveryFeature = 500;

// A line for each object, and one for the options. Quotes are left out, so that features are easy to spell.
Words lines_of_first_seeds(Generator generate) {
  Words lines;
  for (std::uint32_t seed = 1; seed <= kSeedsForEveryFeature; ++seed) {
    const RandomCluster cluster = generate(seed);
    std::istringstream text(cluster.manifests + cluster.update + kr::join(cluster.options("FILE"), " "));
    for (std::string line; std::getline(text, line);) {
      std::erase(line, '"');
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

// A feature is the words that one line must have.
void check_uses(const Words& lines, const Words& features) {
  for (const std::string& feature : features) {
    const Words words = support::split(feature);
    CAPTURE(feature);
    CHECK(std::ranges::any_of(lines, [&](const std::string& line) {
      return std::ranges::all_of(words, [&](const std::string& word) { return line.find(word) != std::string::npos; });
    }));
  }
}

}  // namespace

TEST_CASE("Random clusters load, and all that they have is modelled", "[slices]") {
  support::Folder folder;
  const std::uint32_t first = support::first_seed();
  for (std::uint32_t seed = first; seed < first + support::model_count(200); ++seed) {
    const RandomCluster cluster = random_cluster(seed);
    CAPTURE(seed, cluster.manifests, cluster.update, cluster.events);
    std::vector<kr::kube::Subject> subjects;
    CHECK_NOTHROW(subjects = kr::kube::load(request_for(cluster, folder), kr::Files()));
    for (const kr::kube::Subject& subject : subjects) {
      CAPTURE(subject.ignored);
      CHECK(subject.ignored.empty());
    }
  }
}

TEST_CASE("The command line takes a random cluster's options", "[slices]") {
  support::Folder folder;
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    const RandomCluster cluster = random_cluster(seed);
    const support::Outcome outcome = support::run(support::split("check - --reduce off --remedies off --max-states 1") +
                                                      cluster.options(folder.write("update.yaml", cluster.update)),
                                                  {.input = cluster.manifests});
    CAPTURE(seed, outcome.err);
    CHECK((outcome.status == 0 || outcome.status == 1 || outcome.status == 3));
  }
}

TEST_CASE("The first few hundred random clusters use every feature", "[slices]") {
  const Words lines = lines_of_first_seeds(random_cluster);
  const std::string avoids = "podAntiAffinity:{requiredDuringSchedulingIgnoredDuringExecution:[{labelSelector:";
  const std::string follows = "podAffinity:{requiredDuringSchedulingIgnoredDuringExecution:[{labelSelector:";
  const std::string by_host = "}},topologyKey:kubernetes.io/hostname";
  const std::string by_zone = "}},topologyKey:topology.kubernetes.io/zone";
  for (const std::string& side : {avoids, follows}) {
    for (const char* other : {"web", "db"}) {
      const std::string term = "labels:{app:web} " + side + "{matchLabels:{app:" + other;
      check_uses(lines, {term + by_host, term + by_zone});
    }
  }
  check_uses(lines, {"requests:{cpu:1200m", "memory:2400Mi", "pods:1}", "hostPort",
                     "nodeSelector:", "nodeAffinity: operator:In", "nodeAffinity: operator:NotIn", "taints: NoSchedule",
                     "taints: NoExecute", "tolerations: NoSchedule", "NoExecute,key:dedicated,operator:Exists}",
                     "tolerationSeconds", "unschedulable", "template: nodeName"});
  check_uses(lines, {"maxSkew:1", "maxSkew:2", "minDomains", "nodeTaintsPolicy", "nodeAffinityPolicy", "matchLabelKeys",
                     "kind:PriorityClass", "preemptionPolicy:Never", "system-node-critical"});
  check_uses(lines, {"Recreate", "kind:Deployment maxSurge:0", "kind:Deployment maxSurge:1", "maxSurge:50%",
                     "kind:ReplicaSet replicas:3", "Parallel", "partition", "OnDelete", "kind:DaemonSet maxSurge",
                     "kind:Job backoffLimit", "Forbid", "Replace", "concurrencyPolicy:Allow", "name:db} kind:Pod,",
                     "HorizontalPodAutoscaler", "missing_images", "unready_images"});
  check_uses(lines, {"kind:PodDisruptionBudget maxUnavailable:1", "minAvailable:1", "minAvailable:50%",
                     "maxUnavailable:34%", "name:shared", "AlwaysAllow"});
  check_uses(lines, {"phase:Running status:True", "phase:Running status:False", "phase:Pending", "deletionTimestamp",
                     "CrashLoopBackOff", "image:web:0", "kind:Node status:Unknown", "--nodes"});
  check_uses(lines,
             {"apply:FILE", "scale:", "delete:Deployment", "delete:Node", "delete:pdb", "taint: :NoSchedule",
              "taint: :NoExecute", "drain:node-", "drain:any", "drain:each", "--start settled", "--start empty"});
  for (const kr::kube::FaultSummary& fault : kr::kube::known_faults()) {
    if (fault.name != "cloud-error" && fault.name != "zone-loss") check_uses(lines, {fault.name + "=1"});
  }
  check_uses(lines, {"replicas_stay_available", "replica_count_never_swings", "job_succeeds", "job_finishes_in_time",
                     "cronjob_never_overlaps", "cronjob_lists_its_jobs", "restart_count_exact", "restart_rate",
                     "status_update_rate", "pod_creation_rate", "kubelet_request_rate"});
}

TEST_CASE("The first few hundred random clusters with reliances use every kind of them", "[slices]") {
  const Words lines = lines_of_first_seeds(random_cluster_with_reliances);
  check_uses(lines, {"volumeClaimTemplates", "claimName", "volumeName", "ReadWriteOncePod", "ReadWriteMany",
                     "Immediate", "WaitForFirstConsumer", "no-provisioner", "allowedTopologies", "CSINode",
                     "whenScaled", "delete:pvc", "zone-loss=1"});
  check_uses(lines,
             {"services_stay_available", "requests_reach_live_pods", "preStop", "selector:{tier", "spread_is_kept"});
  check_uses(lines, {"hard:{pods", "hard:{requests.cpu", "LimitRange", "pod-security",
                     "failurePolicy:Fail objectSelector", "failurePolicy:Ignore"});
  check_uses(lines, {"ready-after livenessProbe", "ready-after startupProbe", "quorum", "leader",
                     "needs initContainers", "never-exits", "minReadySeconds"});
  check_uses(lines, {"pre-install", "post-install", "PreSync", "PostSync", "sync-wave", "helm_wait"});
}

TEST_CASE("Some random clusters put two budgets on a pod", "[slices]") {
  int found = 0;
  for (std::uint32_t seed = 1; seed <= kSeedsForEveryFeature; ++seed) {
    const std::string manifests = random_cluster(seed).manifests;
    const auto has_budget = [&](const std::string& name) {
      return manifests.find(R"("PodDisruptionBudget","metadata":{"name":")" + name) != std::string::npos;
    };
    found += has_budget("web") && has_budget("shared") ? 1 : 0;
  }
  CHECK(found > 0);
}

}  // namespace clusters
