#include "kube/bundles.hpp"
#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/node_labels.hpp"

namespace kr::kube::testing::bundles {
namespace {

bool has_node_for(const std::string& selector) {
  const Subject subject = load_text(replicated("web", 1, "nodeSelector: {" + selector + "},"));
  const Node& node = subject.cluster->nodes.front();
  const bool selects = subject.cluster->workloads.front().pod.selector.selects(node.name, node.labels);
  CHECK(mentions(subject.warnings, "no node could be made up") != selects);
  return selects;
}

TEST_CASE("A made-up node has only labels that a real one can have", "[kube]") {
  for (const char* real : {"kubernetes.io/os: windows", "beta.kubernetes.io/arch: arm64", "kubernetes.io/role: web",
                           "topology.kubernetes.io/rack: a", "example.com/os: linx"}) {
    INFO(real);
    CHECK(has_node_for(real));
  }
  for (const char* unreal : {"kubernetes.io/os: linx", "kubernetes.io/os: Linux", "kubernetes.io/arch: x86_64",
                             "kubernetes.io/os: linux, beta.kubernetes.io/os: windows", "kubernetes.io/zone: a",
                             "topology.kubernetes.io/zones: a", "karpenter.sh/capacity-type: ondemand"}) {
    INFO(unreal);
    CHECK_FALSE(has_node_for(unreal));
  }
}

TEST_CASE("A NodePool's node has only the pool's labels and the well-known ones", "[kube]") {
  const std::vector<NodePool> pools{{.requirements = {{"team", Requirement::Operator::Exists}}}};
  const auto can_have = [&](const std::string& key) {
    return labels_meeting({{key, Requirement::Operator::In, {"a"}}}, "n1", pools).has_value();
  };
  CHECK(can_have("team"));
  CHECK(can_have("topology.kubernetes.io/zone"));
  CHECK(can_have("karpenter.k8s.aws/instance-family"));
  CHECK_FALSE(can_have("zone"));
  CHECK_FALSE(can_have("karpenter.sh/provisioner-name"));
  CHECK_FALSE(can_have("node-role.kubernetes.io/worker"));
}

TEST_CASE("No machine is made up that is larger than real ones, and more are made instead", "[kube]") {
  const Subject slip = load_text(replicated("web", 2, requesting("cpu: 500")));
  CHECK(made_up_size(*slip.cluster).at("cpu") == 4000);
  CHECK(mentions(slip.warnings, "more cpu than any made-up node has (384)"));
  CHECK(mentions(load_text(replicated("web", 1, requesting("memory: 512Ti"))).warnings, "more memory"));

  const Subject many = load_text(replicated("web", 10, requesting("cpu: 100")));
  CHECK(made_up_size(*many.cluster).at("cpu") == 384'000);
  CHECK(many.cluster->nodes.size() == 4);
  CHECK(many.warnings.empty());
}

}  // namespace
}  // namespace kr::kube::testing::bundles
