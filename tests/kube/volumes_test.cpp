// Which volume a claim gets, and where that is.
#include "kube/guard_fixture.hpp"

namespace kr::kube::testing::bundles {
namespace {

constexpr const char* kOneGibibyte = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}},";
constexpr const char* kMountsData = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],";

std::string three_zones() {
  return node("n1, labels: {topology.kubernetes.io/zone: a}") + node("n2, labels: {topology.kubernetes.io/zone: b}") +
         node("n3, labels: {topology.kubernetes.io/zone: c}");
}

std::string storage_class(const std::string& metadata, const std::string& driver,
                          const std::string& mode = "WaitForFirstConsumer") {
  return object("storage.k8s.io/v1", "StorageClass", metadata,
                fmt::format("provisioner: {}, volumeBindingMode: {}", driver, mode));
}

std::string volume_claim(const std::string& fields, const std::string& metadata = "data",
                         const std::string& rest = {}) {
  return object("v1", "PersistentVolumeClaim", metadata, rest + "spec: {" + kOneGibibyte + fields + "}");
}

// What `fields` gives again wins.
std::string disk(const std::string& name, const std::string& fields = {}, const std::string& rest = {}) {
  return object("v1", "PersistentVolume", name + ", labels: {topology.kubernetes.io/zone: b}",
                rest +
                    "spec: {storageClassName: hand, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, "
                    "csi: {driver: ebs.csi.aws.com}, " +
                    fields + "}");
}

std::string with_claims(const std::string& name, int replicas, const std::string& pod_fields = {}) {
  return app(
      "StatefulSet", name,
      fmt::format(
          "replicas: {}, volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{{} storageClassName: fast}}}}],",
          replicas, kOneGibibyte),
      pod_fields);
}

// For each claim that can hold a pod back: its site, its options, or why it has none.
Strings whereabouts(const std::string& text, const Request& request = {}) {
  const Subject subject = load_text(text, request);
  Strings found;
  for (const Claim& claim : subject.cluster->claims) {
    Strings sites;
    for (const size_t site : claim.site ? std::set{*claim.site} : claim.options)
      sites.push_back(subject.cluster->sites[site].name);
    found.push_back(claim.obstacle.empty() ? join(sites, " or ") : claim.obstacle);
  }
  return found;
}

}  // namespace

TEST_CASE("A claim gets a given volume only as the binder would give it", "[kube]") {
  const std::string kept = "claimRef: {namespace: default, name: data},";
  const std::string unsuited = "is never bound, since its volume one does not suit it";
  const std::string unbound = "is never bound, since no volume suits it and nothing makes one";
  const auto [volumes, asked, expected] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {disk("one"), "", "volume one in b"},
      {disk("one", "capacity: {storage: 1Mi},"), "", unbound},
      {disk("one", "volumeMode: Block,"), "", unbound},
      {disk("one"), "selector: {matchLabels: {tier: gold}},", unbound},
      {disk("one"), "volumeName: one, selector: {matchLabels: {tier: gold}},", "volume one in b"},
      {disk("one", "capacity: {storage: 1Mi},"), "volumeName: one,", unsuited},
      {disk("one", "claimRef: {namespace: default, name: other},"), "volumeName: one,", unsuited},
      {disk("one", kept + "capacity: {storage: 1Mi},"), "volumeName: one,", "volume one in b"},
      {disk("one", kept + "capacity: {storage: 1Mi},") + disk("two"), "", "volume two in b"},
      {disk("one", kept) + disk("two"), "", "volume one in b"},
      {disk("one", kept, "status: {phase: Released},") + disk("two"), "", "volume two in b"},
  }));
  CAPTURE(volumes, asked);
  CHECK(whereabouts(three_zones() + storage_class("hand", "kubernetes.io/no-provisioner") + volumes +
                    volume_claim("storageClassName: hand," + asked) + replicated("web", 1, kMountsData)) ==
        Strings{expected});
}

TEST_CASE("A volume's labels confine it, but only among nodes that have such labels", "[kube]") {
  const auto [of_volume, of_node, status] = GENERATE(table<std::string, std::string, int>({
      {"zone: b", "topology.kubernetes.io/zone: a", 1},
      {"zone: a__b", "failure-domain.beta.kubernetes.io/zone: a", 0},
      {"zone: b", "", 0},
      {"region: south", "topology.kubernetes.io/region: north", 1},
      {"region: south", "topology.kubernetes.io/region: south", 0},
  }));
  checked(node("n1, labels: {" + of_node + "}") + replaced(disk("one"), "zone: b", of_volume) +
              volume_claim("storageClassName: hand, volumeName: one,") + replicated("web", 1, kMountsData),
          "--property pods_get_scheduled", status);
}

TEST_CASE("A class's provisioner tells how far its volumes reach, or that is said to be assumed", "[kube]") {
  const std::string zonal = "a volume in a or a volume in b or a volume in c";
  const auto [driver, expected, is_assumed] = GENERATE_COPY(table<std::string, Strings, bool>({
      {"ebs.csi.aws.com", {zonal}, false},
      {"cstor.csi.openebs.io", {zonal}, true},
      {"efs.csi.aws.com", {}, false},
      {"rancher.io/local-path", {"a volume on n1 or a volume on n2 or a volume on n3"}, false},
      {"kubernetes.io/no-provisioner", {"a volume on n1 or a volume on n2 or a volume on n3"}, true},
  }));
  CAPTURE(driver);
  const std::string text = three_zones() + storage_class("fast", driver) + with_claims("db", 1);
  CHECK(whereabouts(text) == expected);
  CHECK(mentions(load_text(text).assumptions, "makes volumes that") == is_assumed);
}

TEST_CASE("Of two default classes the newer is taken", "[kube]") {
  const auto default_since = [](const std::string& name, const std::string& driver, const std::string& year) {
    return annotated(storage_class(fmt::format("{}, creationTimestamp: '{}-01-01T00:00:00Z'", name, year), driver),
                     "storageclass.kubernetes.io/is-default-class: 'true'");
  };
  CHECK(whereabouts(three_zones() + default_since("files", "efs.csi.aws.com", "2025") +
                    default_since("disks", "ebs.csi.aws.com", "2024") + volume_claim("") +
                    replicated("web", 1, kMountsData))
            .empty());
}

// FNV-1 of "db" is 0x6d7728c3, which is 1 modulo 3.
TEST_CASE("Under Immediate, a StatefulSet's name picks the zone of its first volume", "[kube]") {
  CHECK(whereabouts(three_zones() + storage_class("fast", "ebs.csi.aws.com", "Immediate") + with_claims("db", 3)) ==
        Strings{"a volume in b", "a volume in c", "a volume in a"});
}

TEST_CASE("A dump without its volumes still shows where they are", "[kube]") {
  const std::string cluster = three_zones() + storage_class("fast", "ebs.csi.aws.com") + with_claims("db", 1);
  const auto bound = [](const std::string& phase) {
    return volume_claim("storageClassName: fast, volumeName: gone,", "data-db-0, uid: u",
                        "status: {phase: " + phase + "},");
  };
  CHECK(whereabouts(cluster + live_pod("db-0", "StatefulSet", "db", "nodeName: n3,")) == Strings{"a volume in c"});
  CHECK(whereabouts(cluster + annotated(bound("Bound"), "volume.kubernetes.io/selected-node: n2")) ==
        Strings{"a volume in b"});
  CHECK(whereabouts(cluster + bound("Lost")) == Strings{"has lost its volume"});
  // The scheduler has no say in where it is.
  CHECK_FALSE(load_text(cluster + bound("Bound")).cluster->claims.at(0).waits_for_pod);
}

TEST_CASE("A claim template takes the place of the volume of its name, and of no other", "[kube]") {
  CHECK(template_in(with_claims("db", 1, kMountsData)).claim_names.empty());
  CHECK(template_in(with_claims("db", 1, "volumes: [{name: old, persistentVolumeClaim: {claimName: data-db-old}}],"))
            .claim_names == Strings{"data-db-old"});
}

TEST_CASE("It is the volume's access modes that keep it to one node", "[kube]") {
  const auto [modes, status] =
      GENERATE(table<std::string, int>({{"ReadWriteOnce", 1}, {"ReadWriteOnce, ReadWriteMany", 0}}));
  checked(fleet(2) + storage_class("hand", "kubernetes.io/no-provisioner", "Immediate") +
              disk("one", "accessModes: [" + modes + "],") + volume_claim("storageClassName: hand,") +
              replicated("web", 2, kMountsData),
          "--property replicas_converge", status);
}

TEST_CASE("What is not modelled of a claim leaves only its users in doubt", "[kube]") {
  const std::string fast = storage_class("fast", "ebs.csi.aws.com");
  const std::string usual = fast + volume_claim("storageClassName: fast,");
  const auto limited_to = [](int count) {
    return object("storage.k8s.io/v1", "CSINode", "n1",
                  fmt::format("spec: {{drivers: [{{name: ebs.csi.aws.com, allocatable: {{count: {}}}}}]}}", count));
  };
  const auto [storage, doubted] = GENERATE_COPY(table<std::string, std::string>({
      {usual, ""},
      {fast + volume_claim("storageClassName: fast,", "data, deletionTimestamp: '2025-01-01T00:00:00Z'"), "web"},
      {usual + volume_claim("", "unused, deletionTimestamp: '2025-01-01T00:00:00Z'"), ""},
      {usual + object("storage.k8s.io/v1", "CSIStorageCapacity", "left", "storageClassName: fast"), "web"},
      {usual +
           object("v1", "LimitRange", "sizes", "spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 2Gi}}]}"),
       "web"},
      {storage_class("hand", "kubernetes.io/no-provisioner") + disk("one") + volume_claim("storageClassName: hand,"),
       "web"},
      {usual + limited_to(1), ""},
      {usual + limited_to(1) + with_claims("db", 1), "web"},
  }));
  CAPTURE(storage);
  CHECK(in_doubt(three_zones() + storage + replicated("web", 2, kMountsData) + replicated("api", 1)) == doubted);
}

TEST_CASE("A claim that is not given is assumed, unless the input is self-contained", "[kube]") {
  const std::string text = replicated("web", 1, kMountsData);
  CHECK(mentions(load_text(text).assumptions, "The claim data is not in the input"));
  CHECK(whereabouts(text, {.is_self_contained = true}) == Strings{"does not exist"});
}

TEST_CASE("A wave waits for good for a claim that waits for a later wave's pod", "[kube]") {
  const auto [mode, wave, status] = GENERATE(table<std::string, std::string, int>(
      {{"WaitForFirstConsumer", "-1", 1}, {"WaitForFirstConsumer", "0", 0}, {"Immediate", "-1", 0}}));
  checked(annotated(storage_class("fast", "ebs.csi.aws.com", mode), "argocd.argoproj.io/sync-wave: '-2'") +
              annotated(volume_claim("storageClassName: fast,"), "argocd.argoproj.io/sync-wave: '" + wave + "'") +
              replicated("web", 1, kMountsData),
          "--property replicas_converge", status);
}

TEST_CASE("A provisioner makes no volume for a selector, and no disk for many writers", "[kube]") {
  const std::string text = storage_class("fast", "ebs.csi.aws.com") + replicated("web", 1, kMountsData);
  const std::string shared = replaced(volume_claim("storageClassName: fast,"), "ReadWriteOnce", "ReadWriteMany");
  CHECK(mentions(whereabouts(text + shared), "makes no ReadWriteMany file system"));
  CHECK(!mentions(whereabouts(replaced(text, "ebs", "efs") + shared), "never bound"));
  CHECK(mentions(whereabouts(replaced(text, "ebs.csi.aws.com", "rbd.csi.ceph.com") + shared), "never bound"));
  CHECK(in_doubt(replaced(text, "ebs.csi.aws.com", "rancher.io/local-path") + shared) == "web");
  const std::string picky = volume_claim("storageClassName: fast, selector: {matchLabels: {tier: gold}},");
  CHECK(in_doubt(text + picky) == "web");
  CHECK(mentions(whereabouts(text + picky, {.is_self_contained = true}), "none is made for a selector"));
}

TEST_CASE("A volume must be used as its mode says", "[kube]") {
  const auto obstacle = [](const std::string& mode, const std::string& use) {
    return template_in(volume_claim("volumeMode: " + mode + ",") +
                       replicated("web", 1, kMountsData + (" containers: [{" + use + "}],")))
        .start_obstacle;
  };
  const std::string mount = "volumeMounts: [{name: data, mountPath: /data}]";
  const std::string device = "volumeDevices: [{name: data, devicePath: /dev/data}]";
  CHECK(obstacle("Block", mount) == "its volume data has volumeMode Block, but is in volumeMounts");
  CHECK(obstacle("Filesystem", device) == "its volume data has volumeMode Filesystem, but is in volumeDevices");
  CHECK(obstacle("Block", device).empty());
  CHECK(obstacle("Filesystem", mount).empty());
}

TEST_CASE("A claim grows only if its class allows that", "[kube]") {
  const std::string fixed = storage_class("fast", "ebs.csi.aws.com");
  const std::string claim = volume_claim("storageClassName: fast,");
  const std::string before = claim + replicated("web", 1, kMountsData);
  const std::string after = replaced(claim, "1Gi", "5Gi") + replicated("web", 2, kMountsData);
  CHECK_THAT(refusal_of([&] { load_with_update(fixed + before, after); }).message, Catch::Contains("cannot grow"));
  CHECK_NOTHROW(load_with_update(before, after));
  CHECK_NOTHROW(load_with_update(fixed + before,
                                 replaced(fixed, "provisioner", "allowVolumeExpansion: true, provisioner") + after));
}

}  // namespace kr::kube::testing::bundles
