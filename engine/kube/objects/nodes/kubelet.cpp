#include "kube/objects/nodes/kubelet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/units.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/pods/admission.hpp"
#include "kube/objects/pods/pod_doubts.hpp"

namespace kr::kube {
namespace {

constexpr const char* kKubeletGroup = "kubelet.config.k8s.io";
constexpr const char* kKubeletKind = "KubeletConfiguration";
constexpr const char* kMaxPods = "max_pods";
constexpr const char* kPodsPerCore = "pods_per_core";
constexpr const char* kDecayGate = "ReduceDefaultCrashLoopBackOffDecay";
constexpr const char* kMaximumGate = "KubeletCrashLoopBackOffMax";

// Any field that is not listed here is reported.
constexpr auto kKnownKubeletFields = std::to_array<const char*>(
    {// Read here.
     "apiVersion", "kind", "metadata", "crashLoopBackOff", "featureGates", "kubeAPIBurst", "kubeAPIQPS", "maxPods",
     "podsPerCore", "allowedUnsafeSysctls", "shutdownGracePeriod", "shutdownGracePeriodCriticalPods",
     // What they hold back shows in a Node's allocatable, and pressure comes only by its fault, with no grace period.
     "kubeReserved", "systemReserved", "kubeReservedCgroup", "systemReservedCgroup", "reservedSystemCPUs",
     "reservedMemory", "enforceNodeAllocatable", "evictionHard", "evictionSoft", "evictionSoftGracePeriod",
     "evictionMaxPodGracePeriod", "evictionMinimumReclaim", "evictionPressureTransitionPeriod",
     "mergeDefaultEvictionSettings",
     // They pace what the model lets take any time.
     "syncFrequency", "fileCheckFrequency", "httpCheckFrequency", "nodeStatusUpdateFrequency",
     "nodeStatusReportFrequency", "runtimeRequestTimeout", "volumeStatsAggPeriod", "cpuManagerReconcilePeriod",
     "serializeImagePulls", "maxParallelImagePulls", "registryPullQPS", "registryBurst", "imageMinimumGCAge",
     "imageMaximumGCAge", "imageGCHighThresholdPercent", "imageGCLowThresholdPercent",
     "configMapAndSecretChangeDetectionStrategy",
     // What a running container may use.
     "cpuCFSQuota", "cpuCFSQuotaPeriod", "cpuManagerPolicy", "podPidsLimit", "maxOpenFiles", "oomScoreAdj",
     "memoryThrottlingFactor", "qosReserved", "singleProcessOOMKill", "topologyManagerScope",
     // Serving and security.
     "address", "port", "readOnlyPort", "healthzBindAddress", "healthzPort", "authentication", "authorization",
     "rotateCertificates", "serverTLSBootstrap", "tlsCertFile", "tlsCipherSuites", "tlsMinVersion", "tlsPrivateKeyFile",
     "enableServer", "enableDebuggingHandlers", "enableProfilingHandler", "streamingConnectionIdleTimeout",
     "protectKernelDefaults", "seccompDefault", "contentType", "enableContentionProfiling", "enableDebugFlagsHandler",
     "enableSystemLogHandler", "enableSystemLogQuery", "showHiddenMetricsForVersion",
     // Logs and events.
     "logging", "tracing", "containerLogMaxFiles", "containerLogMaxSize", "containerLogMaxWorkers",
     "containerLogMonitorInterval", "podLogsDir", "eventBurst", "eventRecordQPS", "nodeStatusMaxImages",
     // The machine, its network and its runtime.
     "cgroupDriver", "cgroupRoot", "cgroupsPerQOS", "kubeletCgroups", "systemCgroups", "clusterDNS", "clusterDomain",
     "resolvConf", "hairpinMode", "makeIPTablesUtilChains", "podCIDR", "providerID", "containerRuntimeEndpoint",
     "imageServiceEndpoint", "failSwapOn", "memorySwap", "staticPodPath", "volumePluginDir", "failCgroupV1",
     "iptablesDropBit", "iptablesMasqueradeBit", "kernelMemcgNotification", "enableControllerAttachDetach"});

struct HarmlessValue {
  std::string_view field;
  std::string_view value;
};

// With any other value, these can keep a pod from a node, or change when a node is given up.
constexpr auto kHarmlessValues = std::to_array<HarmlessValue>({{"topologyManagerPolicy", "none"},
                                                               {"topologyManagerPolicy", "best-effort"},
                                                               {"memoryManagerPolicy", "None"},
                                                               {"nodeLeaseDurationSeconds", "40"},
                                                               {"nodeLeaseDurationSeconds", "0"},
                                                               {"localStorageCapacityIsolation", "true"},
                                                               {"registerNode", "true"},
                                                               {"runOnce", "false"}});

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
  doubt_all_but(reading, root["crashLoopBackOff"], {"maxContainerRestartPeriod"});

  const Field field = root["crashLoopBackOff"]["maxContainerRestartPeriod"];
  if (!field) return;
  const std::optional<Millis> period = parse_go_duration(field.text());
  if (!period || *period < kLeastPeriod || *period > kMostPeriod) {
    field.fail("bad-value", fmt::format("must be a duration from 1s to 300s, not {}", field.shown()));
  }
  if (!capped.value_or(reading.kubernetes >= release(1, 35))) {
    field.fail("bad-value", fmt::format("needs the feature gate {}, or the kubelet would not start", kMaximumGate),
               "turn it on under featureGates: it exists from Kubernetes 1.32, and is on by default from 1.35");
  }
  settings["max_container_restart_period"] = {format_duration(*period), field.span()};
}

void read_kubelet_limits(const Field& root, Settings& settings) {
  constexpr std::int64_t kClientDefaultQps = 5;
  // A rate of 0 reaches client-go, which has a default of its own. For the others, 0 is the same as no value.
  if (const auto qps = root["kubeAPIQPS"].integer()) {
    settings["kubelet_qps"] = {std::to_string(*qps == 0 ? kClientDefaultQps : *qps), root["kubeAPIQPS"].span()};
  }
  for (const auto& [key, parameter] : {std::pair("kubeAPIBurst", "kubelet_burst"), std::pair("maxPods", kMaxPods),
                                       std::pair("podsPerCore", kPodsPerCore)}) {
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
  for (const Field& field : reading.object.root.members()) {
    const auto is_it = [&](const HarmlessValue& harmless) {
      return field.key() == harmless.field && field.text() == harmless.value;
    };
    if (field.is_scalar() && std::ranges::any_of(kHarmlessValues, is_it)) known.push_back(field.key());
  }
  doubt_all_but(reading, reading.object.root, known);
  doubt_all_but(reading, reading.object.root["featureGates"],
                {kDecayGate, kMaximumGate,
                 // These are about credentials, telemetry and the machine.
                 "RotateKubeletServerCertificate", "RotateKubeletClientCertificate", "KubeletCredentialProviders",
                 "DisableKubeletCloudCredentialProviders", "KubeletFineGrainedAuthz", "KubeletTracing", "KubeletPSI",
                 "KubeletPodResources", "NodeLogQuery", "ContextualLogging", "NodeSwap", "MemoryQoS", "SeccompDefault",
                 "KubeletInUserNamespace", "KubeletCgroupDriverFromCRI"});
}

void read_sysctls(const Field& list, Settings& settings) {
  if (!list.empty()) settings[kAllowedSysctls] = {join(list.texts(), ","), list.span()};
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
  read_sysctls(reading.object.root["allowedUnsafeSysctls"], settings);
  report_unmodelled_settings(reading);
  return settings;
}

std::optional<std::int64_t> pod_limit(const Settings& settings, std::int64_t millicores) {
  constexpr std::int64_t kDefaultMaxPods = 110;
  constexpr std::int64_t kLargestSetting = 30'000;  // The model refuses more.
  const auto number = [&](const char* parameter) {
    const auto setting = settings.find(parameter);
    const std::int64_t value = setting == settings.end() ? 0 : parse_integer(setting->second.text).value_or(0);
    return value > 0 && value <= kLargestSetting ? std::optional(value) : std::nullopt;
  };
  const std::optional<std::int64_t> per_core = number(kPodsPerCore);
  if (!per_core) return number(kMaxPods);
  // What is allocatable falls a little short of the machine's cores.
  const std::int64_t cores = (millicores + 999) / 1000;
  return std::min(number(kMaxPods).value_or(kDefaultMaxPods), *per_core * cores);
}

void apply_kubelet_settings(Settings chosen, bool nodes_are_counted, Cluster& cluster, Notes& notes) {
  if (cluster.kubelet) chosen.insert(cluster.kubelet->settings.begin(), cluster.kubelet->settings.end());
  allow_sysctls(chosen, cluster);
  doubt_rejected_daemons(cluster, notes);
  const bool are_given = has_given_nodes(cluster);
  if (!nodes_are_counted && !are_given && cluster.pools.empty()) return;
  for (Node& node : cluster.nodes) {
    const std::optional<std::int64_t> limit = pod_limit(chosen, amount_of(node.allocatable, "cpu"));
    std::int64_t& pods = node.allocatable["pods"];
    // A Node that says that it takes fewer may be short of addresses.
    if (!limit || *limit == pods || (are_given && *limit > pods)) continue;
    pods = *limit;
    assume_once("The kubelet's maxPods and podsPerCore decide how many pods a node takes.", notes);
  }
}

}  // namespace kr::kube
