// Binding, attachment, and the deletion of claims.
#include "library/stories.hpp"

namespace support {
namespace {

using Catch::Contains;

std::string disk_class(const std::string& binding = "WaitForFirstConsumer", const std::string& driver = "ebs") {
  return fmt::format(R"(---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {{ name: disk }}
provisioner: {}.csi.aws.com
volumeBindingMode: {}
)",
                     driver, binding);
}

std::string file_system_class() { return disk_class("Immediate", "efs"); }

std::string claim_spec(const std::string& mode) {
  return fmt::format("{{ storageClassName: disk, accessModes: [{}], resources: {{ requests: {{ storage: 1Gi }} }} }}",
                     mode);
}

std::string data_claim(const std::string& mode) {
  return "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: data }\nspec: " + claim_spec(mode) + "\n";
}

std::string claim_user(const std::string& spec = "", const std::string& image = "app:1", const std::string& pod = "") {
  return AppText{.replicas = 1,
                 .image = image,
                 .spec = spec,
                 .pod = pod + "volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }],",
                 .container = "volumeMounts: [{ name: data, mountPath: /data }],"}
      .text();
}

std::string claim_maker(int replicas) {
  return AppText{
      .kind = "StatefulSet",
      .name = "db",
      .replicas = replicas,
      .spec = "volumeClaimTemplates: [{ metadata: { name: data }, spec: " + claim_spec("ReadWriteOnce") + " }],",
      .container = "volumeMounts: [{ name: data, mountPath: /data }],"}
      .text();
}

TEST_CASE("a claim's access mode decides whether a rolling update can end", "[library][volumes]") {
  Folder folder;
  const auto check = [&](const std::string& nodes, const std::string& mode, const std::string& strategy, int status) {
    const std::string update = folder.write("new.yaml", claim_user(strategy, "app:2"));
    const std::string storage = mode == "ReadWriteMany" ? file_system_class() : disk_class();
    return verdict_on(nodes + storage + data_claim(mode) + claim_user(), "rollout_completes", "--event apply:" + update,
                      status);
  };
  const std::string two = node_text("a") + node_text("b");
  CHECK_THAT(story_in(check(two, "ReadWriteOnce", "", 1)), Contains("Multi-Attach error"));
  check(node_text("a"), "ReadWriteOnce", "", 0);
  check(two, "ReadWriteMany", "", 0);
  check(two, "ReadWriteOnce", "strategy: { type: Recreate },", 0);
  CHECK_THAT(story_in(check(node_text("a"), "ReadWriteOncePod", "", 1)), Contains("another pod has it"));
}

TEST_CASE("only a pod that ran on a lost node keeps its volume there", "[library][volumes]") {
  const std::string cluster =
      node_text("a") + node_text("b") + disk_class() + data_claim("ReadWriteOnce") + claim_user();
  const std::string story = story_in(verdict_on(cluster, "replicas_converge", "--fault node-loss=1", 1));
  CHECK_THAT(story, Contains("as Running") && Contains("Multi-Attach error"));
  verdict_on(cluster, "replicas_converge", "--fault node-loss=1 --set cloud_deletes_lost_nodes=true", 0);
}

TEST_CASE("a claim outlives its deletion while a pod on a node uses it", "[library][volumes]") {
  const std::string cluster =
      node_text("a") + node_text("b") + disk_class() + data_claim("ReadWriteOnce") + claim_user();
  verdict_on(cluster, "replicas_converge", "--event delete:pvc/data", 0);
  verdict_on(cluster, "pods_get_scheduled", "--event delete:pvc/data --event drain:any", 1);
}

TEST_CASE("from 1.27 a StatefulSet makes the claim of a Pending pod again", "[library][volumes]") {
  const std::string cluster = node_text("a") + node_text("b") + disk_class() + claim_maker(1);
  const std::string events = "--event drain:any --event delete:pvc/data-db-0 --kubernetes ";
  verdict_on(cluster, "pods_get_scheduled", events + "1.26", 1);
  verdict_on(cluster, "pods_get_scheduled", events + "1.27", 0);
}

TEST_CASE("a pod never starts if its claim goes between the choice of its node and its binding", "[library][volumes]") {
  const std::string cluster = node_text("a") + node_text("b") + disk_class() + claim_maker(1);
  const Json stuck = verdict_on(cluster, "replicas_converge", "--event drain:any --event delete:pvc/data-db-0", 1);
  CHECK_THAT(story_in(stuck), Contains("FailedMount: its claim data-db-0 was deleted"));
}

TEST_CASE("older kubelets do not mount a claim that is being deleted", "[library][volumes]") {
  const auto [release, status] =
      GENERATE(table<std::string, int>({{"1.29", 1}, {"1.31.7", 1}, {"1.31.8", 0}, {"1.34", 0}}));
  const std::string cluster =
      node_text("a") + disk_class("Immediate") + data_claim("ReadWriteOnce") + claim_user("", "app:1", "nodeName: a,");
  Folder folder;
  const std::string update = folder.write("new.yaml", claim_user("", "app:2", "nodeName: a,"));
  verdict_on(cluster, "rollout_completes",
             fmt::format("--event delete:pvc/data --event apply:{} --kubernetes {}", update, release), status);
}

TEST_CASE("a claim that cannot hold a pod back adds no states", "[library][volumes]") {
  const std::string nodes = node_text("a") + node_text("b");
  CHECK(
      states_to_check(nodes + file_system_class() + data_claim("ReadWriteMany") + claim_user(), "--event drain:any") ==
      states_to_check(nodes + AppText{.replicas = 1}.text(), "--event drain:any"));
}

}  // namespace
}  // namespace support
