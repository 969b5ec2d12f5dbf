#include "fixture.hpp"

namespace kr::kube::testing {
namespace {

Subject with_flags(const std::string& args, const Request& request = {}) {
  return load_text(autoscaler(args) + job("etl"), request);
}

}  // namespace

TEST_CASE("The autoscaler's release comes from its image unless chosen", "[kube]") {
  const auto release = [](const std::string& tag, const Request& request = {}) {
    const Subject subject = load_text(autoscaler("", tag) + job("etl"), request);
    return Numbers{input(subject, "autoscaler_release").number(), static_cast<std::int64_t>(subject.doubts.size())};
  };
  CHECK(release(":v1.20.1") == Numbers{1020, 0});
  CHECK(release(":1.29.0-build.3@sha256:00") == Numbers{1029, 0});
  CHECK(release(":latest") == Numbers{1034, 1});
  CHECK(release("") == Numbers{1034, 1});
  CHECK(release(":latest", {.autoscaler = "1.18"}) == Numbers{1018, 0});
  CHECK(text_refusal(autoscaler("", ":v1.17.4") + job("etl")).code == "bad-release");
  CHECK(text_refusal(job("etl"), {.autoscaler = "1.37"}).code == "bad-release");
  CHECK(input(load_text(job("etl"), {.autoscaler = "v1.26.2"}), "has_autoscaler").flag());
}

TEST_CASE("The autoscaler's flags become settings", "[kube]") {
  const auto [args, name, value] = GENERATE(table<std::string, std::string, std::string>({
      {"--node-delete-delay-after-taint=1m30s", "delay", "1m30s"},
      {"--node-delete-delay-after-taint, '0'", "delay", "0s"},
      {"--node-delete-delay-after-taint=1s, --node-delete-delay-after-taint=$(WAIT)", "delay", "9s"},
      {"--cordon-node-before-terminating, 'false'", "cordon_before_delete", "true"},
      {"--max-graceful-termination-sec=600", "max_graceful_termination", "600s"},
      {"--max-pod-eviction-time=15m", "max_pod_eviction_time", "15m"},
      {"--scale-down-enabled=0", "scale_down_enabled", "false"},
      {"--scale-down-utilization-threshold=0.07", "utilization_threshold", "7"},
      {"--scale-down-utilization-threshold=0.651", "utilization_threshold", "66"},
      {"--ignore-daemonsets-utilization", "ignore_daemonsets_utilization", "true"},
      {"--skip-nodes-with-system-pods=false", "skip_nodes_with_system_pods", "false"},
      {"--skip-nodes-with-custom-controller-pods=false", "skip_nodes_with_custom_controller_pods", "false"},
      {"--expendable-pods-priority-cutoff, '-20'", "expendable_priority_cutoff", "-20"},
      {"--max-drain-parallelism=2, --v=4, --scan-interval, 1s, --scale-down-delay-after-add=0", "max_drain_parallelism",
       "2"},
      {R"(-c, 'set -e; exec ./cluster-autoscaler --node-delete-delay-after-taint=${WAIT} "$@"')", "delay", "9s"},
      {"-c, './run --force-ds=false --node-delete-delay-after-taint=$WAIT'", "delay", "9s"},
      {R"(-c, 'exec ./run --skip-nodes-with-local-storage="false"')", "skip_nodes_with_local_storage", "false"},
  }));
  const Subject subject = with_flags(args);
  REQUIRE(subject.settings.size() == 2);
  CHECK(subject.settings.at("autoscaler_patch").text == "3");
  CHECK(subject.settings.at(name).text == value);
  CHECK(subject.settings.at(name).span.line == 2);
  CHECK(subject.ignored.empty());
}

TEST_CASE("The dynamic delay replaces the fixed one from 1.29", "[kube]") {
  const std::string args = "--dynamic-node-delete-delay-after-taint-enabled, --node-delete-delay-after-taint=8s";
  const Subject recent = with_flags(args);
  CHECK(recent.settings.at("delay").text == "0s");
  CHECK(mentions(recent.assumptions, "dynamic delay"));
  CHECK(with_flags(args, {.autoscaler = "1.28"}).settings.at("delay").text == "8s");
  const Subject overridden = with_flags(args, {.settings = {{"delay", {"3s"}}}});
  CHECK(overridden.settings.at("delay").text == "3s");
  CHECK_FALSE(mentions(overridden.assumptions, "dynamic delay"));
}

TEST_CASE("Other autoscaler flags are reported, and bad values refused", "[kube]") {
  CHECK(
      mentions(with_flags("--min-replica-count=3").ignored, "Deployment scaler: --min-replica-count is not modelled"));
  CHECK(mentions(with_flags("--max-pod-eviction-time=5m", {.autoscaler = "1.24"}).ignored, "before autoscaler 1.25"));
  CHECK(mentions(with_flags("-c, './run --v=1 $MORE'").ignored, "an argument is known only when it runs"));
  CHECK(mentions(with_flags("--scale-down-enable").ignored, "did you mean 'scale-down-enabled'"));
  CHECK(mentions(with_flags("--nodes=$(UNSET)").ignored, "known only when it runs"));
  for (const char* bad :
       {"--node-delete-delay-after-taint=5", "--node-delete-delay-after-taint", "--scale-down-enabled=no",
        "--scale-down-utilization-threshold=50", "--max-drain-parallelism=x", "--nodes=3", "'--nodes=3:1:a'"}) {
    CAPTURE(bad);
    CHECK(text_refusal(autoscaler(bad) + job("etl")).code == "bad-flag");
  }
}

}  // namespace kr::kube::testing
