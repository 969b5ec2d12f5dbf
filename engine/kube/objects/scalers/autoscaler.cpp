#include "kube/objects/scalers/autoscaler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.hpp"
#include "kube/objects/pods/images.hpp"
#include "kube/objects/scalers/command_line.hpp"

namespace kr::kube {
namespace {

constexpr std::string_view kAutoscalerProgram = "cluster-autoscaler";

enum class Type : std::uint8_t { Boolean, Duration, Seconds, Fraction, Count, Integer };

struct ModelledFlag {
  std::string_view name;
  const char* parameter;
  Type type;
  std::int64_t since = kOldestRelease;
};

constexpr auto kModelledFlags = std::to_array<ModelledFlag>({
    {"node-delete-delay-after-taint", "delay", Type::Duration},
    {"cordon-node-before-terminating", "cordon_before_delete", Type::Boolean},
    {"max-graceful-termination-sec", "max_graceful_termination", Type::Seconds},
    {"scale-down-enabled", "scale_down_enabled", Type::Boolean},
    {"scale-down-utilization-threshold", "utilization_threshold", Type::Fraction},
    {"scale-down-gpu-utilization-threshold", "gpu_utilization_threshold", Type::Fraction},
    {"scale-down-unready-enabled", "scale_down_unready_enabled", Type::Boolean},
    {"max-nodes-total", "max_nodes_total", Type::Count},
    {"ignore-daemonsets-utilization", "ignore_daemonsets_utilization", Type::Boolean},
    {"skip-nodes-with-system-pods", "skip_nodes_with_system_pods", Type::Boolean},
    {"skip-nodes-with-local-storage", "skip_nodes_with_local_storage", Type::Boolean},
    {"skip-nodes-with-custom-controller-pods", "skip_nodes_with_custom_controller_pods", Type::Boolean},
    {"expendable-pods-priority-cutoff", "expendable_priority_cutoff", Type::Integer},
    {"max-drain-parallelism", "max_drain_parallelism", Type::Count},
    {"max-pod-eviction-time", "max_pod_eviction_time", Type::Duration, release(1, 25)},
});

// These change what it does, unless they have the default that the library takes for granted.
struct UnmodelledFlag {
  std::string_view name;
  const char* usual = nullptr;
};

constexpr auto kUnmodelledFlags = std::to_array<UnmodelledFlag>({
    {"allowed-scheduler-names"},
    {"bypassed-scheduler-names"},
    {"capacity-buffer-pod-injection-enabled", "false"},
    {"capacity-quotas-enabled", "false"},
    {"cores-total"},
    {"drain-priority-config"},
    {"enable-proactive-scaleup", "false"},
    {"enable-provisioning-requests", "false"},
    {"enforce-node-group-min-size", "false"},
    {"force-ds", "false"},
    {"gpu-total"},
    {"ignore-mirror-pods-utilization", "false"},
    {"max-total-unready-percentage", "45"},
    {"memory-total"},
    {"min-replica-count", "0"},
    {"node-autoprovisioning-enabled", "false"},
    {"ok-total-unready-count", "3"},
    {"parallel-drain"},
    {"scale-from-unschedulable", "false"},
    {"scale-up-from-zero", "true"},
    {"scheduler-config-file"},
    {"startup-taint-prefix"},
});

// A final '*' stands for any ending.
constexpr auto kHarmlessFlags = std::to_array<std::string_view>(
    {// They delay or pace a change, or choose among groups. The model lets any change start at any time.
     "scan-interval", "scale-down-unneeded-time", "scale-down-unready-time", "scale-down-delay-*",
     "scale-down-candidates-pool-*", "scale-down-non-empty-candidates-count", "scale-down-simulation-timeout",
     "unremovable-node-recheck-timeout", "node-deletion-candidate-ttl", "max-empty-bulk-delete",
     "max-scale-down-parallelism", "max-bulk-soft-taint-*", "new-pod-scale-up-delay", "max-node-provision-time",
     "initial-node-group-backoff-duration", "max-node-group-backoff-duration", "node-group-backoff-reset-timeout",
     "frequent-loops-enabled", "expander", "grpc-expander-*", "balance-similar-node-groups", "balancing-*",
     "blocking-system-pod-distruption-timeout", "node-deletion-delay-timeout", "node-deletion-batcher-interval",
     "max-nodes-per-scaleup", "max-binpacking-time", "max-nodegroup-binpacking-duration", "parallel-scale-up",
     "estimator", "memory-difference-ratio", "max-free-difference-ratio", "max-allocatable-difference-ratio",
     "node-info-cache-expire-time", "cluster-snapshot-parallelism", "predicate-parallelism", "max-node-startup-time",
     // A DaemonSet's pod goes with its node either way.
     "daemonset-eviction-for-*",
     // Logging, metrics and health.
     "v", "vmodule", "log*", "alsologtostderr", "stderrthreshold", "add-dir-header", "one-output", "skip-headers",
     "skip-log-headers", "address", "profiling", "debugging-snapshot-enabled", "emit-per-nodegroup-metrics",
     "record-duplicated-events", "write-status-configmap", "status-config-map-name", "max-inactivity",
     "max-failing-time", "max-startup-time",
     // Reaching the cluster and the cloud.
     "cloud-provider", "cloud-config", "cluster-name", "namespace", "kubeconfig", "kubernetes", "kube-api-content-type",
     "kube-client-*", "leader-elect*", "user-agent", "regional", "aws-use-static-instance-list", "gce-*",
     "bulk-mig-instances-listing-enabled", "clusterapi-cloud-config-authoritative"});

bool is_harmless(std::string_view name) {
  return std::ranges::any_of(kHarmlessFlags, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

std::int64_t release_of(const Field& image, const Reading& reading) {
  if (image.text().find("{{") != std::string::npos) yaml::refuse_template(image.span());
  const std::optional<std::int64_t> tagged = parse_release(parse_image(image.text()).tag);
  if (!tagged) {
    reading.doubt(image.span(),
                  fmt::format("the image's tag gives no release, so {} is modelled; choose one with --autoscaler",
                              format_release(kDefaultRelease)));
    return kDefaultRelease;
  }
  if (*tagged < kOldestRelease || *tagged > kNewestRelease) {
    image.fail("bad-release", fmt::format("is autoscaler {}, which is not modelled", format_release(*tagged)),
               fmt::format("choose a release from {} to {} with --autoscaler", format_release(kOldestRelease),
                           format_release(kNewestRelease)));
  }
  return *tagged;
}

void read_patch_release(const Field& image, Autoscaler& autoscaler) {
  const std::string tag = parse_image(image.text()).tag;
  if (const std::optional<std::int64_t> patch = parse_patch(tag); patch && parse_release(tag) == autoscaler.release)
    autoscaler.settings["autoscaler_patch"] = {std::to_string(*patch), image.span()};
}

std::string setting_text(const Flag& flag, Type type) {
  using Limits = std::numeric_limits<std::int32_t>;
  const std::string value = flag.value(false);
  const std::optional<std::int64_t> number = parse_integer(value);
  switch (type) {
    case Type::Boolean: return flag.boolean() ? "true" : "false";
    case Type::Duration: return format_duration(flag.duration());
    case Type::Fraction: {
      const bool has_suffix = value.find_first_not_of("0123456789.eE+-") != std::string::npos;
      const std::optional<std::int64_t> percent = parse_quantity(value, 2);
      if (has_suffix || !percent || *percent > 100) flag.refuse_value("a number from 0 to 1");
      return std::to_string(*percent);
    }
    case Type::Seconds:
    case Type::Count:
      if (!number || *number < 0 || *number > Limits::max()) flag.refuse_value("a whole number from 0 to 2147483647");
      return fmt::format("{}{}", *number, type == Type::Seconds ? "s" : "");
    case Type::Integer: break;
  }
  if (!number || *number < Limits::min() || *number > Limits::max()) flag.refuse_value("a whole number of 32 bits");
  return std::to_string(*number);
}

// The name may have colons of its own: on GCE it is a URL.
Group parse_group(const Flag& flag) {
  const std::string value = flag.value(false);
  const size_t first = value.find(':');
  const size_t second = value.find(':', first + 1);
  if (second == std::string::npos || second + 1 == value.size()) flag.refuse_value("MIN:MAX:NAME");
  const std::optional<std::int64_t> least = parse_integer(value.substr(0, first));
  const std::optional<std::int64_t> most = parse_integer(value.substr(first + 1, second - first - 1));
  if (!least || !most || *least < 0 || *least > *most) flag.refuse_value("MIN:MAX:NAME with 0 <= MIN <= MAX");
  const std::string name = value.substr(second + 1);
  const std::string shown = flag.is_literal ? name : "named by the environment";
  return {shown,     true, std::min<std::int64_t>(*least, kMostNodes), std::min<std::int64_t>(*most, kMostNodes),
          flag.span, name};
}

void report_unmodelled(const Flag& flag, const Reading& reading) {
  const auto* known = std::ranges::find(kUnmodelledFlags, flag.name, &UnmodelledFlag::name);
  if (flag.is_unresolved()) {
    reading.doubt(flag.span, "an argument is known only when it runs");
  } else if (known == kUnmodelledFlags.end()) {
    std::vector<std::string> names;
    names.reserve(kModelledFlags.size());
    for (const ModelledFlag& modelled : kModelledFlags) names.emplace_back(modelled.name);
    const std::string hint = suggest(flag.name, names);
    reading.doubt(flag.span, fmt::format("an argument is no flag that is known{}{}", hint.empty() ? "" : "; ", hint));
  } else if (known->usual == nullptr || flag.attached_value.value_or(flag.next_word.value_or("true")) != known->usual) {
    reading.doubt(flag.span, fmt::format("--{} is not modelled", known->name), {}, Sway::Places);
  }
}

// False if it is no such flag.
bool describes_groups(const Flag& flag, const Reading& reading, Autoscaler& autoscaler) {
  if (flag.name == "node-group-auto-discovery") {
    autoscaler.discovers_groups = true;
    if (flag.value(false).find("max=") != std::string::npos)
      reading.doubt(flag.span, "the sizes in --node-group-auto-discovery are not modelled; --nodes can give them");
  } else if (flag.name == "startup-taint" || flag.name == "status-taint" || flag.name == "ignore-taint") {
    autoscaler.passing_taints.insert(flag.value(false));
  } else {
    return false;
  }
  return true;
}

void apply(const Flag& flag, const Reading& reading, Autoscaler& autoscaler) {
  const auto* modelled = std::ranges::find(kModelledFlags, flag.name, &ModelledFlag::name);
  const bool is_parameter = modelled != kModelledFlags.end();
  const bool is_dynamic_delay = flag.name == "dynamic-node-delete-delay-after-taint-enabled";
  if (!is_parameter && !is_dynamic_delay && flag.name != "nodes") {
    if (!is_harmless(flag.name) && !describes_groups(flag, reading, autoscaler)) report_unmodelled(flag, reading);
    return;
  }
  if (flag.value(is_parameter ? modelled->type == Type::Boolean : is_dynamic_delay).find('$') != std::string::npos) {
    reading.doubt(flag.span, fmt::format("the value of --{} is known only when it runs", flag.name), {}, Sway::Places);
  } else if (is_parameter && autoscaler.release < modelled->since) {
    reading.ignore(flag.span,
                   fmt::format("--{} does not exist before autoscaler {}", flag.name, format_release(modelled->since)));
  } else if (is_parameter) {
    autoscaler.settings[modelled->parameter] = {setting_text(flag, modelled->type), flag.span};
  } else if (!is_dynamic_delay) {
    autoscaler.declared_groups.push_back(parse_group(flag));
  } else if (!flag.boolean()) {
    autoscaler.dynamic_delay.reset();
  } else if (autoscaler.release >= release(1, 29)) {
    autoscaler.dynamic_delay = flag.span;
  } else {
    reading.ignore(flag.span, fmt::format("--{} does not exist before autoscaler 1.29", flag.name));
  }
}

// With no --cloud-provider either, the Deployment is taken for a sketch that leaves its groups to the Nodes.
void heed_missing_groups(const std::vector<Flag>& flags, const Reading& reading, Autoscaler& autoscaler) {
  const auto may_name_groups = [](const Flag& flag) {
    return flag.name == "nodes" || flag.name == "node-group-auto-discovery" || flag.is_unresolved();
  };
  const auto provider =
      std::find_if(flags.rbegin(), flags.rend(), [](const Flag& flag) { return flag.name == "cloud-provider"; });
  if (provider == flags.rend() || std::ranges::any_of(flags, may_name_groups)) return;
  const std::string name = provider->value(false);
  autoscaler.has_no_groups = name == "aws" || name == "azure" || name == "gce";
  if (autoscaler.has_no_groups) {
    reading.warn(provider->span, "with neither --nodes nor --node-group-auto-discovery, it adds and removes no node");
  } else {
    reading.doubt(
        provider->span,
        "which groups this --cloud-provider has without --nodes or --node-group-auto-discovery is not modelled");
  }
}

}  // namespace

Field autoscaler_container(const Object& deployment) {
  return container_running(kAutoscalerProgram, deployment.root["spec"]["template"]["spec"]);
}

Autoscaler read_autoscaler(const Field& container, std::optional<std::int64_t> chosen_release, const Reading& reading) {
  Autoscaler autoscaler{chosen_release ? *chosen_release : release_of(container["image"], reading),
                        reading.object.origin};
  read_patch_release(container["image"], autoscaler);
  const std::vector<Flag> flags = flags_of(kAutoscalerProgram, container);
  for (const Flag& flag : flags) apply(flag, reading, autoscaler);
  heed_missing_groups(flags, reading, autoscaler);
  // The measured delay replaces the fixed one, and has no lower bound.
  if (autoscaler.dynamic_delay) autoscaler.settings["delay"] = {"0s", *autoscaler.dynamic_delay};
  return autoscaler;
}

}  // namespace kr::kube
