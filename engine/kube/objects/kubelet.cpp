#include "kube/objects/kubelet.hpp"

#include <fmt/core.h>

#include <array>

#include "base/units.hpp"

namespace kr::kube {
namespace {

constexpr const char* kKubeletGroup = "kubelet.config.k8s.io";
constexpr const char* kKubeletKind = "KubeletConfiguration";
constexpr const char* kDecayGate = "ReduceDefaultCrashLoopBackOffDecay";
constexpr const char* kMaximumGate = "KubeletCrashLoopBackOffMax";

// Any field that is not listed here is reported.
constexpr auto kKnownKubeletFields = std::to_array<const char*>(
    {// Read here.
     "apiVersion", "kind", "metadata", "crashLoopBackOff", "featureGates", "kubeAPIBurst", "kubeAPIQPS", "maxPods",
     "shutdownGracePeriod", "shutdownGracePeriodCriticalPods",
     // Serving and security.
     "address", "port", "readOnlyPort", "healthzBindAddress", "healthzPort", "authentication", "authorization",
     "rotateCertificates", "serverTLSBootstrap", "tlsCertFile", "tlsCipherSuites", "tlsMinVersion", "tlsPrivateKeyFile",
     "enableServer", "enableDebuggingHandlers", "enableProfilingHandler", "streamingConnectionIdleTimeout",
     "protectKernelDefaults", "seccompDefault", "contentType",
     // Logs and events.
     "logging", "tracing", "containerLogMaxFiles", "containerLogMaxSize", "eventBurst", "eventRecordQPS",
     // The machine, its network and its runtime.
     "cgroupDriver", "cgroupRoot", "cgroupsPerQOS", "kubeletCgroups", "systemCgroups", "clusterDNS", "clusterDomain",
     "resolvConf", "hairpinMode", "makeIPTablesUtilChains", "podCIDR", "providerID", "containerRuntimeEndpoint",
     "imageServiceEndpoint", "failSwapOn", "memorySwap", "staticPodPath", "volumePluginDir"});

std::optional<bool> read_gate(const Field& gate, std::int64_t since, const Reading& reading) {
  if (!gate) return {};
  if (reading.kubernetes < since) {
    refuse("unknown-gate",
           fmt::format("a kubelet of Kubernetes {} has no feature gate {}, and would not start",
                       format_release(reading.kubernetes), gate.key()),
           gate.key_span(), fmt::format("remove it, or choose {} or later with --kubernetes", format_release(since)));
  }
  return gate.boolean();
}

void read_crash_loop(const Reading& reading, Settings& settings) {
  constexpr Millis kLeastPeriod = 1000;
  constexpr Millis kMostPeriod = 300'000;
  const Field& root = reading.object.root;
  const Field gates = root["featureGates"];
  const std::optional<bool> reduced = read_gate(gates[kDecayGate], release(1, 33), reading);
  const std::optional<bool> capped = read_gate(gates[kMaximumGate], release(1, 32), reading);
  if (reduced) settings["reduce_crash_loop_decay"] = {fmt::format("{}", *reduced), gates[kDecayGate].span()};
  if (capped) settings["crash_loop_max_enabled"] = {fmt::format("{}", *capped), gates[kMaximumGate].span()};
  reading.ignore_all_but(gates, {kDecayGate, kMaximumGate});
  reading.ignore_all_but(root["crashLoopBackOff"], {"maxContainerRestartPeriod"});

  const Field field = root["crashLoopBackOff"]["maxContainerRestartPeriod"];
  if (!field) return;
  const std::optional<Millis> period = parse_go_duration(field.text());
  if (!period || *period < kLeastPeriod || *period > kMostPeriod) {
    field.fail("bad-value", fmt::format("must be a duration from 1s to 300s, not '{}'", field.text()));
  }
  if (!capped.value_or(reading.kubernetes >= release(1, 35))) {
    field.fail("bad-value", fmt::format("needs the feature gate {}, or the kubelet would not start", kMaximumGate),
               "turn it on under featureGates: it exists from Kubernetes 1.32, and is on by default from 1.35");
  }
  settings["max_container_restart_period"] = {format_duration(*period), field.span()};
}

void read_kubelet_limits(const Field& root, Settings& settings) {
  constexpr std::int64_t kClientDefaultQps = 5;
  // A rate of 0 reaches client-go, which has a default of its own. For the other two, 0 is the same as no value.
  if (const auto qps = root["kubeAPIQPS"].integer()) {
    settings["kubelet_qps"] = {std::to_string(*qps == 0 ? kClientDefaultQps : *qps), root["kubeAPIQPS"].span()};
  }
  for (const auto& [key, parameter] : {std::pair("kubeAPIBurst", "kubelet_burst"), std::pair("maxPods", "max_pods")}) {
    if (const std::int64_t limit = root[key].integer().value_or(0); limit > 0) {
      settings[parameter] = {std::to_string(limit), root[key].span()};
    }
  }
}

void read_shutdown(const Reading& reading, Settings& settings) {
  const auto period_of = [](const Field& field) {
    const Millis period = read_go_duration(field);
    if (period > 0 && period < 1000) field.fail("bad-value", "must be 0s, or at least 1s");
    return period;
  };
  const Field whole = reading.object.root["shutdownGracePeriod"];
  const Field critical = reading.object.root["shutdownGracePeriodCriticalPods"];
  // The end of the period is kept for critical pods.
  const Millis ordinary = period_of(whole) - period_of(critical);
  if (ordinary < 0) critical.fail("bad-value", "must not be longer than shutdownGracePeriod");
  if (period_of(whole) > 0 && reading.honours(whole, release(1, 21))) {
    settings["shutdown_grace_period"] = {format_duration(ordinary), whole.span()};
  }
}

void report_unmodelled_settings(const Reading& reading) {
  std::vector<std::string> known(kKnownKubeletFields.begin(), kKnownKubeletFields.end());
  // kubeadm writes 0s for each duration that it leaves at its default.
  for (const Field& field : reading.object.root.members()) {
    if (field.is_scalar() && field.text() == "0s") known.push_back(field.key());
  }
  reading.ignore_all_but(reading.object.root, known);
}

}  // namespace

std::optional<Object> kubelet_configuration(const Object& object) {
  if (object.is(kKubeletGroup, kKubeletKind)) return object;
  if (!object.is("", "ConfigMap")) return {};
  const Field data = object.root["data"];
  return object_held_in({data["kubelet"], data["config"], data["config.yaml"]}, kKubeletGroup, kKubeletKind);
}

Settings read_kubelet_settings(const Reading& reading) {
  Settings settings;
  read_crash_loop(reading, settings);
  read_kubelet_limits(reading.object.root, settings);
  read_shutdown(reading, settings);
  report_unmodelled_settings(reading);
  return settings;
}

}  // namespace kr::kube
