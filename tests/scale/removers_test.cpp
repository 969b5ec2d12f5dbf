// The autoscaler and Karpenter, on clusters that are far too large to search whole.
#include "scale/running_clusters.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {
namespace {

using Catch::Contains;
using support::Json;
using support::property_in;

constexpr const char* kRace = "no_pod_on_deleted_node";

// Every node is under half full, so any can go.
std::string idle_fleet() { return busy_fleet(12, "200m"); }

Json autoscaled(const std::string& command, const std::string& manifests, int status) {
  return support::report_of(support::split(command + " - --autoscaler 1.34"), status, {.input = manifests});
}

}  // namespace

TEST_CASE("An autoscaler leaves a full cluster alone", "[scale]") {
  const Json report = autoscaled("check --strict", busy_fleet(30), 0);
  CHECK(property_in(report, "node_count_settles")["basis"] == "slices");
  CHECK_THAT(report["how_checked"].dump(), Contains("No node can be removed"));
}

TEST_CASE("Whether a node can be deleted under a pod of a dump depends on the delay", "[scale]") {
  const std::string asked = std::string("check --property ") + kRace;
  CHECK(property_in(autoscaled(asked, idle_fleet(), 0), kRace)["vacuous"] == false);
  const Json lost = property_in(autoscaled(asked + " --set delay=0s", idle_fleet(), 1), kRace);
  CHECK(lost["basis"] == "run");
  CHECK_THAT(lost["counterexample"]["outcome"].get<std::string>(), Contains("which is deleted"));
}

TEST_CASE("solve gives the least safe delay for a dump", "[scale]") {
  const std::string dump = idle_fleet() + node("empty") + GENERATE(cron_job("etl"), std::string());
  const Json solution = autoscaled("solve --for delay", dump, 0)["solution"];
  CHECK(solution["min"] == 5000);
  CHECK(solution["max"].is_null());
}

TEST_CASE("solve leaves out no property in silence", "[scale]") {
  const std::string dump = idle_fleet() + node("empty");
  const auto solve = [&](const std::string& options) {
    return support::run(support::split("solve - --autoscaler 1.34 " + options), {.input = dump});
  };
  CHECK_THAT(solve("--for delay").out, Contains("at least 5s, for no_pod_on_deleted_node alone"));
  CHECK(solve("--for delay --strict").status == 3);
  CHECK(solve("--for max_graceful_termination").status == 2);
}

TEST_CASE("A group grows as far as the pods need, and no further than its flag allows", "[scale]") {
  const std::string nodes = node("n1, labels: {pool: main}");
  const std::string wide = replicated("web", 7, requesting("cpu: 1500m"));
  const auto with_at_most = [&](int most, int status) {
    return support::report_of(support::split("check - --strict --property pods_get_scheduled"), status,
                              {.input = nodes + wide + autoscaler(fmt::format("'--nodes=1:{}:main'", most))});
  };
  CHECK_THAT(with_at_most(20, 0)["how_checked"].dump(), Contains("Any number of nodes may be added"));
  with_at_most(6, 1);
}

TEST_CASE("The nodes that a group has are full, and count towards its maximum", "[scale]") {
  const auto with_at_most = [&](int most, int status) {
    support::report_of(
        support::split("check - --property pods_get_scheduled"), status,
        {.input = fleet(6) + running_on("web", "1200m", {1, 2, 3, 4, 5, 6}) +
                  replicated("big", 2, requesting("cpu: 1100m")) + autoscaler(fmt::format("'--nodes=6:{}:z0'", most))});
  };
  with_at_most(7, 1);
  with_at_most(9, 0);
}

TEST_CASE("Karpenter launches as many nodes as the pods need", "[scale]") {
  const std::string pool =
      object("karpenter.sh/v1", "NodePool", "main",
             "spec: {template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: main}, "
             "requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: In, values: ['4']}]}}}");
  const auto check = [&](const std::string& cpu, int status) {
    support::report_of(support::split("check - --event drain:any --property pods_get_scheduled"), status,
                       {.input = pool + replicated("web", 6, avoiding("web") + requesting("cpu: " + cpu))});
  };
  check("500m", 0);
  check("5", 1);
}

TEST_CASE("When no node can go, the report says which pod keeps which, and by which field", "[scale]") {
  const std::string scratch = "volumes: [{name: scratch, emptyDir: {}}],";
  const std::string dump = fleet(2) + running_on("cache", "100m", {1}, scratch) + running_on("big", "1500m", {2});
  const Json property = property_in(autoscaled("check --property can_scale_down", dump, 1), "can_scale_down");
  CHECK_THAT(property["note"].get<std::string>(), Contains("n1 is kept by cache-1") &&
                                                      Contains("volume scratch in spec.volumes") &&
                                                      Contains("n2 is kept by the resources.requests"));
}

TEST_CASE("That a node can go is no pass beside a doubt", "[scale]") {
  const std::string dump = fleet(2) + running_on("db", "100m", {1, 2}, "runtimeClassName: kata,");
  autoscaled("check --property can_scale_down", dump, 3);
  autoscaled("check --property can_scale_down --ignore RuntimeClass", dump, 0);
}

TEST_CASE("A loop that needs a bad choice of node in every round says so", "[scale]") {
  const std::string cases = SOURCE_ROOT "/tests/scale/cases/";
  const Json report = support::report_of({"check", cases + "two-budgets.yaml", "--nodes", cases + "one-stays.yaml",
                                          "--autoscaler", "1.34", "--property", "no_pod_churn"},
                                         1);
  CHECK_THAT(property_in(report, "no_pod_churn")["counterexample"]["outcome"].get<std::string>(),
             Contains("its real scores"));
}

TEST_CASE("A spread with a maxSkew of 1 mends itself after a drain, at any size", "[scale]") {
  const std::string web = replicated("web", GENERATE(3, 12), spreading("web", "zone", "") + running("web:1"));
  support::Folder folder;
  support::report_of({"check", folder.write("web.yaml", fleet(GENERATE(6, 30), 3) + web), "--event", "drain:any",
                      "--property", "spread_is_kept"},
                     0);
}

TEST_CASE("A rollout can leave a spread beyond its skew", "[scale]") {
  support::Folder folder;
  const auto check = [&](const std::string& fields, int status) {
    const auto revision = [&](const std::string& image) {
      return replicated("web", 2, spreading("web", "zone", fields) + running(image));
    };
    support::report_of({"check", folder.write("old.yaml", fleet(2, 2) + revision("web:1")), "--event",
                        "apply:" + folder.write("new.yaml", revision("web:2")), "--property", "spread_is_kept"},
                       status);
  };
  check("", 1);
  check("matchLabelKeys: [pod-template-hash],", 0);
}

}  // namespace kr::kube::testing::bundles
