#include "fixture.hpp"

namespace kr::kube::testing {
namespace {

using Flags = std::vector<bool>;

std::string affinity(const std::string& terms) {
  return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms +
         "]}}},";
}

Flags selects(const Subject& subject, size_t workload) {
  return input(subject, "workloads")[workload]["selects"].all<bool>();
}

}  // namespace

TEST_CASE("Selectors and required affinity pick among given Nodes", "[kube]") {
  const auto [fields, expected] = GENERATE(table<std::string, Flags>({
      {"nodeSelector: {zone: a},", {true, false, false}},
      {affinity("{matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}"), {false, true, true}},
      {affinity("{matchExpressions: [{key: zone, operator: Exists}, {key: rank, operator: Gt, values: ['1']}]}"),
       {false, true, false}},
      {affinity("{matchExpressions: [{key: rank, operator: Lt, values: ['2']}]}, "
                "{matchFields: [{key: metadata.name, operator: In, values: [c]}]}"),
       {true, false, true}},
      {affinity("{}"), {false, false, false}},
  }));
  const std::string nodes =
      node("a, labels: {zone: a, rank: '1'}") + node("b, labels: {zone: b, rank: '2'}") + node("c");
  CHECK(selects(load_text(nodes + pod("p", fields)), 0) == expected);
}

TEST_CASE("A Node's size is its allocatable, else its capacity, else made up", "[kube]") {
  const Subject subject =
      load_text(object("v1", "Node", "a", "status: {allocatable: {cpu: 1}, capacity: {cpu: 2, memory: 1Ki, pods: 5}}") +
                object("v1", "Node", "b", "status: {conditions: [{type: Ready, status: Unknown}]}") +
                pod("p", requesting("example.com/gpu: 1")));
  CHECK(input(subject, "nodes")[0]["allocatable"].all<std::int64_t>() == Numbers{1000, 1024, 5, 0});
  CHECK(input(subject, "nodes")[1]["allocatable"][3].number() > 2);
  REQUIRE(subject.assumptions.size() == 2);  // The last is about faults.
  CHECK(mentions(subject.assumptions, "Node b"));
  CHECK(input(subject, "nodes")[1]["lost"].flag());
}

TEST_CASE("nodeName must be among the Nodes given", "[kube]") {
  const std::string nodes = node("alpha") + node("omega");
  CHECK(input(load_text(nodes + pod("p", "nodeName: omega,")), "workloads")[0]["node_name"].number() == 1);
  const Diagnostic error = text_refusal(nodes + pod("p", "nodeName: omeg,"));
  CHECK(error.code == "unknown-node");
  CHECK(error.hint == "did you mean 'omega'?");
}

TEST_CASE("Node slots are limited, spares included", "[kube]") {
  std::string text = job("etl");
  for (int i = 0; i < 10'000; ++i) text += node(fmt::format("n{}", i));
  CHECK_NOTHROW(load_text(text));
  CHECK(text_refusal(text + autoscaler()).code == "too-many-nodes");
}

TEST_CASE("A plain Job gets one made-up node, or two and a spare slot with an autoscaler", "[kube]") {
  CHECK(names(load_text(job("etl")), "nodes") == Strings{"node-1"});

  const Subject subject =
      load_text(job("etl", "", requesting("cpu: 7")) + autoscaler() +
                daemon_set("logs", "nodeSelector: {kubernetes.io/os: linux}," + requesting("cpu: 1")));
  const View nodes = input(subject, "nodes");
  CHECK(names(subject, "nodes") == Strings{"node-1", "node-2", "new-node-1"});
  CHECK(nodes.column<bool>("spare") == Flags{false, false, true});
  CHECK(nodes.column<std::int64_t>("group") == Numbers{0, 0, 0});
  CHECK(nodes[0]["origin"].as<Origin>() == Origin{});
  CHECK(nodes[0]["allocatable"].all<std::int64_t>() == nodes[1]["allocatable"].all<std::int64_t>());
  CHECK(nodes[0]["allocatable"][0].number() > 16'000);
  CHECK(nodes[2]["daemon_requests"][0].number() == 1000);
  CHECK(mentions(subject.assumptions, "node-1, node-2 are made up"));
}

TEST_CASE("Made-up nodes are shared where selectors allow", "[kube]") {
  const Subject subject = load_text(
      pod("a", "nodeSelector: {disk: ssd},") + pod("b", "nodeSelector: {disk: hdd, kubernetes.io/os: windows},") +
      pod("c", affinity("{matchExpressions: [{key: rank, operator: Gt, values: ['4']}, {key: x, operator: Exists}]}")) +
      pod("d", "nodeSelector: {x: y}," + affinity("{matchExpressions: [{key: x, operator: DoesNotExist}]}")));
  CHECK(selects(subject, 0) == Flags{true, false});
  CHECK(selects(subject, 1) == Flags{false, true});
  CHECK(selects(subject, 2) == Flags{true, false});
  CHECK(selects(subject, 3) == Flags{false, false});
  CHECK(mentions(subject.warnings, "Pod d: no node could be made up"));
}

TEST_CASE("Made-up nodes take the names that pods ask for", "[kube]") {
  const Subject subject = load_text(pod("any") + pod("b", "nodeSelector: {kubernetes.io/hostname: big},") +
                                    pod("c", "nodeName: node-1,") + autoscaler());
  CHECK(names(subject, "nodes") == Strings{"node-1", "big", "node-2", "new-node-1", "new-node-2"});
  CHECK(selects(subject, 1) == Flags{false, true, false, false, false});
}

TEST_CASE("Nodes join declared groups by label, and other groups by shape", "[kube]") {
  const Subject subject = load_text(
      autoscaler("'--nodes=2:2:full', --nodes, '0:5:open', '--nodes=0:1:https://example.invalid/empty'") +
      node("f1, labels: {pool: full}") + node("f2, labels: {pool: full}") +
      node("o, labels: {pool: open, kubernetes.io/hostname: o}",
           "unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}, "
           "{key: own, effect: NoExecute}]") +
      node("s1") + node("s2, annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'}") +
      node("cp, labels: {node-role.kubernetes.io/control-plane: ''}", "taints: [{key: cp, effect: NoSchedule}]") +
      job("etl"));
  const View nodes = input(subject, "nodes");
  CHECK(names(subject, "groups") == Strings{"full", "open", "group-1", "group-2"});
  CHECK(input(subject, "groups").column<bool>("declared") == Flags{true, true, false, false});
  CHECK(input(subject, "groups")[1]["max_size"].number() == 5);
  CHECK(nodes.column<std::int64_t>("group") == Numbers{0, 0, 1, 2, 2, 3, 1, 2});
  CHECK(nodes.column<bool>("scale_down_disabled") == Flags{false, false, false, false, true, true, false, false});
  CHECK(nodes[2]["cordoned"].flag());
  CHECK_FALSE(nodes[6]["cordoned"].flag());
  CHECK(nodes[6]["taints"].column<std::string>("key") == Strings{"own"});
  CHECK(nodes[6]["labels"].column<std::string>("value") == Strings{"new-node-1", "open"});
  CHECK(mentions(subject.warnings, "s1, s2"));
  CHECK(mentions(subject.ignored, "https://example.invalid/empty"));
}

TEST_CASE("A Node joins the group to which it has the strongest tie", "[kube]") {
  const auto groups_of = [](const std::string& first, const std::string& second, const std::string& second_pool) {
    const std::string labels = "team: web, topology.kubernetes.io/zone: us-east-1";
    const Subject subject =
        load_text(autoscaler(fmt::format("'--nodes=1:1:{}', '--nodes=1:1:{}'", first, second)) +
                  node(fmt::format("a, labels: {{{}a, agentpool: web}}", labels)) +
                  node(fmt::format("b, labels: {{{}b, agentpool: {}}}", labels, second_pool)) + job("etl"));
    return std::pair(input(subject, "nodes").column<std::int64_t>("group"), mentions(subject.ignored, "nothing says"));
  };
  CHECK(groups_of("k8s-web-us-east-1a", "k8s-web-us-east-1b", "web") == std::pair(Numbers{0, 1}, false));
  CHECK(groups_of("k8s-web-b", "k8s-web-a", "web") == std::pair(Numbers{1, 0}, false));
  CHECK(groups_of("web", "jobs", "jobs") == std::pair(Numbers{0, 1}, false));
  CHECK(groups_of("k8s-web-one", "k8s-web-two", "web").second);
}

TEST_CASE("Nodes join the groups that their cloud names after their pools", "[kube]") {
  const auto [label, name] = GENERATE(table<std::string, std::string>({
      {"eks.amazonaws.com/nodegroup", "eks-web-spot-1a2b"},
      {"cloud.google.com/gke-nodepool", "gke-prod-web-spot-1a2b-grp"},
      {"kubernetes.azure.com/agentpool", "aks-web-spot-1234-vmss"},
  }));
  const Subject subject =
      load_text(autoscaler(fmt::format("'--nodes=1:3:{}'", name)) + node(fmt::format("a, labels: {{{}: web}}", label)) +
                node(fmt::format("b, labels: {{{}: web-spot}}", label)) +
                node(fmt::format("c, labels: {{{}: batch}}", label)) + job("etl"));
  CHECK(names(subject, "groups") == Strings{name, "unmanaged"});
  CHECK(input(subject, "nodes")[1]["group"].number() == 0);
}

TEST_CASE("Flags and labels that contradict the given Nodes are named with their line", "[kube]") {
  const std::string nodes = node("a, labels: {pool: main}") + node("b, labels: {pool: main}") + job("etl");
  const auto [arguments, warning] = GENERATE(table<std::string, std::string>({
      {"'--nodes=0:1:main'", "at most 1 node, but has 2"},
      {"'--nodes=3:5:main'", "at least 3 nodes, but has 2"},
      {"--max-nodes-total=1", "--max-nodes-total is 1, but 2 Nodes are given"},
  }));
  const Subject subject = load_text(autoscaler(arguments) + nodes);
  REQUIRE(subject.warnings.size() == 1);
  CHECK_THAT(subject.warnings[0], Catch::Contains(warning) && Catch::Contains("input.yaml:2"));
}

TEST_CASE("Nodes that are in none of the autoscaler's groups stay as they are", "[kube]") {
  const std::string nodes = node("a, labels: {pool: main}") + node("b, labels: {pool: fixed}") + job("etl");
  CHECK(names(load_text(autoscaler("'--nodes=1:3:main'") + nodes), "nodes") == Strings{"a", "b", "new-node-1"});
  CHECK(names(load_text(autoscaler("'--nodes=1:3:main', '--nodes=1:3:other'") + nodes), "nodes").size() == 4);
}

TEST_CASE("A workload that only some nodes of a group suit is in doubt", "[kube]") {
  const std::string group =
      autoscaler("'--nodes=1:3:main'") + node("a, labels: {pool: main, disk: ssd}") + node("b, labels: {pool: main}");
  CHECK(load_text(group + job("etl", "", "nodeSelector: {disk: ssd},")).doubts.size() == 1);
  CHECK(load_text(group + job("etl", "", "nodeSelector: {pool: main},")).doubts.empty());
}

TEST_CASE("A new node has the static Pods of its group, and those of DaemonSets that are not given", "[kube]") {
  const std::string owner = GENERATE(owned_by("Node", "a"), owned_by("DaemonSet", "proxy"));
  const Subject subject =
      load_text(node("a") + pod("proxy-a" + owner, "nodeName: a," + requesting("cpu: 500m")) + job("etl"),
                {.autoscaler = "1.34"});
  CHECK(input(subject, "nodes")[1]["daemon_requests"][0].number() == 500);
}

TEST_CASE("A maximum in a discovery flag is in doubt", "[kube]") {
  const auto doubts = [](const std::string& spec) {
    return load_text(autoscaler("'--node-group-auto-discovery=" + spec + "'") + node("a") + job("etl")).doubts.size();
  };
  CHECK(doubts("mig:namePrefix=main,min=1,max=1") == 1);
  CHECK(doubts("asg:tag=main") == 0);
}

TEST_CASE("Made-up nodes are fixed only if every declared group is", "[kube]") {
  const Subject fixed = load_text(autoscaler("'--nodes=5:5:a', '--nodes=1:1:b'") + job("etl"));
  const View group = input(fixed, "groups")[0];
  CHECK(names(fixed, "nodes") == Strings{"node-1", "node-2"});
  CHECK(group["declared"].flag());
  CHECK(group["min_size"].number() == 2);
  CHECK(group["max_size"].number() == 2);

  const Subject loose = load_text(autoscaler("'--nodes=5:5:a', '--nodes=1:2:b'") + job("etl"));
  CHECK_FALSE(input(loose, "groups")[0]["declared"].flag());
  CHECK(loose.ignored.empty());
  CHECK(loose.warnings.empty());
}

}  // namespace kr::kube::testing
