// Pod affinity, anti-affinity, spread and host ports.
#include "app_fixture.hpp"

namespace kr::kube::testing {
namespace {

std::string zoned_nodes() {
  return node("a, labels: {zone: x, disk: ssd}") + node("b, labels: {zone: x}") +
         node("c, labels: {zone: y, disk: ssd}") + node("d");
}

std::string repelling(const std::string& term) {
  return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}},";
}

std::string spreading(const std::string& fields) {
  return "topologySpreadConstraints: [{topologyKey: zone, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, " + fields +
         "}],";
}

std::string listening(const std::string& port) {
  const bool is_whole = port.find("containerPort") != std::string::npos;
  return fmt::format("containers: [{{ports: [{{{}{}}}]}}],", is_whole ? "" : "containerPort: 80, ", port);
}

}  // namespace

TEST_CASE("A pod term is resolved against labels and namespaces", "[kube]") {
  const auto [fields, release, matched] = GENERATE(table<std::string, std::string, Numbers>({
      {"", "1.34", Numbers{}},
      {"labelSelector: {}", "1.34", {0, 1}},
      {"labelSelector: {matchLabels: {v: '2'}}", "1.34", {1}},
      {"labelSelector: {}, namespaces: [blue]", "1.34", {2}},
      {"labelSelector: {}, namespaceSelector: {}", "1.34", {0, 1, 2, 3}},
      {"labelSelector: {}, namespaceSelector: {}", "1.18", {0, 1}},
      {"labelSelector: {}, namespaceSelector: {matchLabels: {team: t}}, namespaces: [green]", "1.34", {2, 3}},
      {"labelSelector: {}, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: green}}", "1.34", {3}},
      {"labelSelector: {}, matchLabelKeys: [v, absent]", "1.34", {0}},
      {"labelSelector: {}, mismatchLabelKeys: [v]", "1.34", {1}},
      {"labelSelector: {}, matchLabelKeys: [v]", "1.30", {0, 1}},
  }));
  CAPTURE(fields, release);
  const Subject subject =
      load_text(zoned_nodes() + pod("p, labels: {v: '1'}", repelling("topologyKey: zone, " + fields)) +
                    pod("q, labels: {v: '2'}") + pod("r, namespace: blue") + pod("s, namespace: green") +
                    object("v1", "Namespace", "blue, labels: {team: t}", ""),
                {.kubernetes = release});
  CHECK(members(input(subject, "workloads")[0]["anti_affinity"][0]["matches"]) == matched);
}

TEST_CASE("A topology groups the nodes that have its label", "[kube]") {
  const Subject subject =
      load_text(zoned_nodes() + pod("p", repelling("topologyKey: zone")) + pod("q", repelling("topologyKey: zome")));
  const View zone =
      input(subject, "topologies")[input(subject, "workloads")[0]["anti_affinity"][0]["topology"].number()];
  CHECK(zone["key"].text() == "zone");
  CHECK(members(zone["shared"][1]) == Numbers{0, 1});
  CHECK(members(zone["shared"][2]) == Numbers{2});
  CHECK(members(zone["shared"][3]).empty());
  CHECK(mentions(subject.warnings,
                 "input.yaml:12: Pod q: no Node has the label zome, which is a topologyKey; did you mean 'zone'?"));
}

TEST_CASE("A spread constraint has the policies of its release", "[kube]") {
  const std::string text =
      zoned_nodes() + pod("p", "nodeSelector: {disk: ssd}," +
                                   spreading("minDomains: 3, nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor"));
  const Subject recent = load_text(text);
  const View spread = input(recent, "workloads")[0]["spread"][0];
  CHECK(spread["max_skew"].number() == 2);
  CHECK(spread["min_domains"].number() == 3);
  CHECK(spread["honours_taints"].flag());
  CHECK(members(spread["counted"]) == Numbers{0, 1, 2});

  const Subject old = load_text(text, {.kubernetes = "1.25"});
  const View plain = input(old, "workloads")[0]["spread"][0];
  CHECK(plain["min_domains"].number() == 1);
  CHECK_FALSE(plain["honours_taints"].flag());
  CHECK(members(plain["counted"]) == Numbers{0, 2});
  CHECK(old.ignored.size() == 3);
}

TEST_CASE("matchLabelKeys sees the labels that controllers add", "[kube]") {
  const auto by_key = [](const std::string& key) {
    return spreading("labelSelector: {}, matchLabelKeys: [" + key + "]");
  };
  const Subject subject =
      load_text(zoned_nodes() + app_manifest("Deployment", "web", "", by_key("pod-template-hash")) +
                cron_job("c", "schedule: '@hourly',", by_key("batch.kubernetes.io/controller-uid")));
  for (const std::int64_t workload : {0, 1, 2}) {
    CHECK(members(input(subject, "workloads")[workload]["spread"][0]["matches"]) == Numbers{workload});
  }
}

TEST_CASE("Host ports clash by number, protocol and address", "[kube]") {
  const Subject subject =
      load_text(node("a") + node("b") + pod("p", listening("hostPort: 53, hostIP: 10.0.0.1")) +
                pod("q", listening("hostPort: 53, hostIP: 10.0.0.2")) +
                pod("r", "hostNetwork: true," + listening("containerPort: 53")) +
                pod("s", listening("hostPort: 53, protocol: UDP")) + pod("t", listening("containerPort: 53")) +
                daemon_set("logs", "priority: 1, priorityClassName: high," + listening("hostPort: 80")) +
                pod("mirror" + owned_by("Node", "b"),
                    "nodeName: b," + listening("hostPort: 53, protocol: UDP, hostIP: 0.0.0.0")));
  const View workloads = input(subject, "workloads");
  CHECK(members(workloads[0]["shares_a_port"]) == Numbers{0, 2});
  CHECK(members(workloads[2]["shares_a_port"]) == Numbers{0, 1, 2});
  CHECK(members(workloads[3]["shares_a_port"]) == Numbers{3});
  CHECK(members(workloads[4]["shares_a_port"]).empty());
  CHECK(members(workloads[0]["port_taken"]).empty());
  CHECK(members(workloads[3]["port_taken"]) == Numbers{1});
  CHECK(members(workloads[5]["port_taken"]).empty());
}

TEST_CASE("A term or port that the API server would reject is refused", "[kube]") {
  const auto [fields, complaint] = GENERATE(table<std::string, std::string>({
      {repelling("labelSelector: {}"), "topologyKey is required"},
      {repelling("topologyKey: zone, labelselector: {}"), "unknown key"},
      {repelling("topologyKey: zone, matchLabelKeys: [a]"), "needs a labelSelector"},
      {spreading("minDomains: 0"), "must be from 1"},
      {"topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1}],", "whenUnsatisfiable is required"},
      {listening("hostPort: 65536"), "must be from 0 to 65535"},
      {"hostNetwork: true," + listening("containerPort: 80, hostPort: 81"), "must equal containerPort"},
  }));
  CHECK_THAT(text_refusal(pod("p", fields)).message, Catch::Contains(complaint));
}

}  // namespace kr::kube::testing
