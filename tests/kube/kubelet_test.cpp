#include "fixture.hpp"

namespace kr::kube::testing {
namespace {

std::map<std::string, std::string> setting_texts(const Subject& subject) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, setting] : subject.settings) texts[name] = setting.text;
  return texts;
}

}  // namespace

TEST_CASE("A KubeletConfiguration sets parameters, unless the user has", "[kube]") {
  const Subject subject = load_text(job("j") + kubelet(R"(
      featureGates: {ReduceDefaultCrashLoopBackOffDecay: false, KubeletCrashLoopBackOffMax: true},
      crashLoopBackOff: {maxContainerRestartPeriod: 90s}, kubeAPIQPS: 7, kubeAPIBurst: 8, maxPods: 9,
      shutdownGracePeriod: 30s, shutdownGracePeriodCriticalPods: 10s)"),
                                    {.settings = {{"max_pods", {"50"}}}});
  CHECK(setting_texts(subject) == std::map<std::string, std::string>{{"reduce_crash_loop_decay", "false"},
                                                                     {"crash_loop_max_enabled", "true"},
                                                                     {"max_container_restart_period", "1m30s"},
                                                                     {"kubelet_qps", "7"},
                                                                     {"kubelet_burst", "8"},
                                                                     {"max_pods", "50"},
                                                                     {"shutdown_grace_period", "20s"}});
  CHECK(subject.ignored.empty());
}

TEST_CASE("Kubelet settings that could matter are doubts, and defaults are not", "[kube]") {
  const Subject defaults = load_text(
      job("j") +
      kubelet("cgroupDriver: systemd, syncFrequency: 0s, shutdownGracePeriod: 0s, maxPods: 0, crashLoopBackOff: {}"));
  CHECK(defaults.ignored.empty());
  CHECK(defaults.settings.empty());

  const Subject subject = load_text(
      job("j") + kubelet("registerWithTaints: [{key: k}], nodeLeaseDurationSeconds: 400, featureGates: {Other: true}"));
  CHECK(subject.ignored.size() == 3);
  CHECK(subject.doubts.size() == 3);
  CHECK(mentions(subject.ignored, "input.yaml:4: KubeletConfiguration: featureGates.Other is not modelled"));
}

TEST_CASE("A ConfigMap may hold the KubeletConfiguration", "[kube]") {
  const auto config_map = [](const std::string& name, const std::string& text) {
    return fmt::format("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {}}}\ndata:\n  config: |\n    {}\n",
                       name, text);
  };
  const std::string held = config_map("a", kubelet("maxPods: 9").substr(4));
  const Subject subject = load_text(held + config_map("b", "not: [yaml") + job("j"));
  CHECK(subject.settings.at("max_pods").text == "9");
  CHECK(subject.ignored.empty());
  CHECK_THAT(text_refusal(held + kubelet("") + job("j")).message, Catch::Contains("input.yaml:6 (data.config):1"));
}

TEST_CASE("A configuration with which the kubelet would not start is refused", "[kube]") {
  const auto period = [](const std::string& text) {
    return "crashLoopBackOff: {maxContainerRestartPeriod: " + text + "},";
  };
  const auto [fields, release, complaint] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"featureGates: {ReduceDefaultCrashLoopBackOffDecay: true}", "1.32", "has no feature gate"},
      {"featureGates: {KubeletCrashLoopBackOffMax: false}", "1.31", "has no feature gate"},
      {period("1s"), "1.34", "needs the feature gate"},
      {period("1s") + "featureGates: {KubeletCrashLoopBackOffMax: false}", "1.35", "needs the feature gate"},
      {period("999ms"), "1.35", "from 1s to 300s"},
      {period("5m1s"), "1.35", "from 1s to 300s"},
      {period("10"), "1.35", "from 1s to 300s"},
      {"kubeAPIQPS: -1", "1.34", "must be from 0"},
      {"shutdownGracePeriod: -5s", "1.34", "must be a duration"},
      {"shutdownGracePeriod: 500ms", "1.34", "at least 1s"},
      {"shutdownGracePeriod: 5s, shutdownGracePeriodCriticalPods: 6s", "1.34", "must not be longer"},
  }));
  const Diagnostic error = text_refusal(kubelet(fields) + job("j"), {.kubernetes = release});
  CHECK_THAT(error.message, Catch::Contains(complaint));
  CHECK(error.span.line == 2);
  CHECK_NOTHROW(load_text(kubelet(period("1s")) + job("j"), {.kubernetes = "1.35"}));
}

}  // namespace kr::kube::testing
