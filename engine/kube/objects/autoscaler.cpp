#include "kube/objects/autoscaler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kube/objects/command_line.hpp"
#include "kube/objects/images.hpp"

namespace kr::kube {
namespace {

enum class Type : std::uint8_t { Boolean, Duration, Seconds, Fraction, Count, Integer };

struct ModelledFlag {
  std::string_view name;
  const char* parameter;
  Type type;
  std::int64_t since = kOldestRelease;
};

constexpr std::array<ModelledFlag, 12> kModelledFlags{{
    {"node-delete-delay-after-taint", "delay", Type::Duration},
    {"cordon-node-before-terminating", "cordon_before_delete", Type::Boolean},
    {"max-graceful-termination-sec", "max_graceful_termination", Type::Seconds},
    {"scale-down-enabled", "scale_down_enabled", Type::Boolean},
    {"scale-down-utilization-threshold", "utilization_threshold", Type::Fraction},
    {"ignore-daemonsets-utilization", "ignore_daemonsets_utilization", Type::Boolean},
    {"skip-nodes-with-system-pods", "skip_nodes_with_system_pods", Type::Boolean},
    {"skip-nodes-with-local-storage", "skip_nodes_with_local_storage", Type::Boolean},
    {"skip-nodes-with-custom-controller-pods", "skip_nodes_with_custom_controller_pods", Type::Boolean},
    {"expendable-pods-priority-cutoff", "expendable_priority_cutoff", Type::Integer},
    {"max-drain-parallelism", "max_drain_parallelism", Type::Count},
    {"max-pod-eviction-time", "max_pod_eviction_time", Type::Duration, release(1, 25)},
}};

// Any flag that is neither modelled nor listed here is reported. A final '*' stands for any ending.
constexpr auto kHarmlessFlags = std::to_array<std::string_view>(
    {// They delay or pace a change, or choose among groups. The model lets any change start at any time.
     "scan-interval", "scale-down-unneeded-time", "scale-down-unready-time", "scale-down-delay-*",
     "scale-down-candidates-pool-*", "scale-down-non-empty-candidates-count", "scale-down-simulation-timeout",
     "unremovable-node-recheck-timeout", "node-deletion-candidate-ttl", "max-empty-bulk-delete",
     "max-scale-down-parallelism", "max-bulk-soft-taint-*", "new-pod-scale-up-delay", "max-node-provision-time",
     "initial-node-group-backoff-duration", "max-node-group-backoff-duration", "node-group-backoff-reset-timeout",
     "frequent-loops-enabled", "expander", "grpc-expander-*", "balance-similar-node-groups", "balancing-*",
     // Logging, metrics and health.
     "v", "vmodule", "log*", "alsologtostderr", "stderrthreshold", "add-dir-header", "one-output", "skip-headers",
     "skip-log-headers", "address", "profiling", "debugging-snapshot-enabled", "emit-per-nodegroup-metrics",
     "record-duplicated-events", "write-status-configmap", "status-config-map-name", "max-inactivity",
     "max-failing-time",
     // Reaching the cluster and the cloud.
     "cloud-provider", "cloud-config", "cluster-name", "namespace", "kubeconfig", "kubernetes", "kube-api-content-type",
     "kube-client-*", "leader-elect*", "user-agent", "regional", "aws-use-static-instance-list"});

bool is_harmless(std::string_view name) {
  return std::ranges::any_of(kHarmlessFlags, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

std::string last_component(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::int64_t release_of(const Field& image, const Reading& reading) {
  if (image.text().find("{{") != std::string::npos) yaml::refuse_template(image.span());
  const std::optional<std::int64_t> tagged = parse_release(parse_image(image.text()).tag);
  if (!tagged) {
    reading.notes.warnings.push_back(
        remark_on(reading.object.origin,
                  fmt::format("the image's tag gives no release, so {} is modelled; choose one with --autoscaler",
                              format_release(kDefaultRelease))));
    return kDefaultRelease;
  }
  if (*tagged < kOldestRelease || *tagged > kNewestRelease) {
    image.fail("bad-release", fmt::format("is autoscaler {}, which is not modelled", format_release(*tagged)),
               fmt::format("choose a release from {} to {} with --autoscaler", format_release(kOldestRelease),
                           format_release(kNewestRelease)));
  }
  return *tagged;
}

// What the simulation of a drain leaves of the node changed within these releases.
struct SimulationChange {
  std::int64_t release;
  std::int64_t patch;
  const char* before;
  const char* after;
};

constexpr std::array<SimulationChange, 4> kSimulationChanges{{
    {release(1, 32), 3, "EmptyNode", "NoNode"},
    {release(1, 33), 5, "NoNode", "TaintedNode"},
    {release(1, 34), 4, "NoNode", "TaintedNode"},
    {release(1, 35), 1, "NoNode", "TaintedNode"},
}};

void apply_patch_release(const Field& image, Autoscaler& autoscaler) {
  const std::string tag = parse_image(image.text()).tag;
  const auto* change = std::ranges::find(kSimulationChanges, autoscaler.release, &SimulationChange::release);
  if (change == kSimulationChanges.end() || parse_release(tag) != autoscaler.release) return;
  const std::string version = tag.substr(0, tag.find_first_of("-+"));
  if (std::ranges::count(version, '.') != 2) return;
  const std::int64_t patch = parse_integer(version.substr(version.rfind('.') + 1)).value_or(0);
  const std::string remnant = patch >= change->patch ? change->after : change->before;
  // The library's own choice for these releases needs no setting.
  if (remnant != "NoNode") autoscaler.settings["simulated_drain_leaves"] = {remnant, image.span()};
}

std::string value_of(const Flag& flag, bool is_boolean) {
  return flag.attached_value.value_or(is_boolean ? "true" : flag.next_word.value_or(""));
}

[[noreturn]] void refuse_flag(const Flag& flag, std::string_view wanted, const std::string& value) {
  if (value.find("{{") != std::string::npos) yaml::refuse_template(flag.span);
  refuse("bad-flag", fmt::format("the autoscaler's --{} must be {}, not '{}'", flag.name, wanted, value), flag.span);
}

// Go's strconv.ParseBool.
bool parse_boolean(const Flag& flag, const std::string& value) {
  for (const char* spelling : {"true", "True", "TRUE", "t", "T", "1"}) {
    if (value == spelling) return true;
  }
  for (const char* spelling : {"false", "False", "FALSE", "f", "F", "0"}) {
    if (value == spelling) return false;
  }
  refuse_flag(flag, "true or false", value);
}

std::string setting_text(const Flag& flag, Type type, const std::string& value) {
  const std::optional<std::int64_t> number = parse_integer(value);
  switch (type) {
    case Type::Boolean: return parse_boolean(flag, value) ? "true" : "false";
    case Type::Duration: {
      const std::optional<Millis> duration = parse_go_duration(value);
      if (!duration) refuse_flag(flag, "a duration such as 5s", value);
      return format_duration(*duration);
    }
    case Type::Fraction: {
      const bool has_suffix = value.find_first_not_of("0123456789.eE+-") != std::string::npos;
      const std::optional<std::int64_t> percent = parse_quantity(value, 2);
      if (has_suffix || !percent || *percent > 100) refuse_flag(flag, "a number from 0 to 1", value);
      return std::to_string(*percent);
    }
    case Type::Seconds:
    case Type::Count:
      if (!number || *number < 0) refuse_flag(flag, "a whole number, 0 or more", value);
      return fmt::format("{}{}", *number, type == Type::Seconds ? "s" : "");
    case Type::Integer: break;
  }
  if (!number) refuse_flag(flag, "a whole number", value);
  return std::to_string(*number);
}

// The name may have colons of its own: on GCE it is a URL.
Group parse_group(const Flag& flag, const std::string& value) {
  const size_t first = value.find(':');
  const size_t second = value.find(':', first + 1);
  if (second == std::string::npos || second + 1 == value.size()) refuse_flag(flag, "MIN:MAX:NAME", value);
  const std::optional<std::int64_t> least = parse_integer(value.substr(0, first));
  const std::optional<std::int64_t> most = parse_integer(value.substr(first + 1, second - first - 1));
  if (!least || !most || *least < 0 || *least > *most) refuse_flag(flag, "MIN:MAX:NAME with 0 <= MIN <= MAX", value);
  return {value.substr(second + 1), true, *least, *most, flag.span};
}

void apply(const Flag& flag, const Reading& reading, Autoscaler& autoscaler) {
  const auto* modelled = std::ranges::find(kModelledFlags, flag.name, &ModelledFlag::name);
  const bool is_parameter = modelled != kModelledFlags.end();
  const bool is_dynamic_delay = flag.name == "dynamic-node-delete-delay-after-taint-enabled";
  if (!is_parameter && !is_dynamic_delay && flag.name != "nodes") {
    if (!is_harmless(flag.name)) reading.ignore(flag.span, fmt::format("--{} is not modelled", flag.name));
    return;
  }
  const std::string value = value_of(flag, is_parameter ? modelled->type == Type::Boolean : is_dynamic_delay);
  if (value.find('$') != std::string::npos) {
    reading.ignore(flag.span, fmt::format("--{} is not modelled, as {} is known only when it runs", flag.name, value));
  } else if (is_parameter && autoscaler.release < modelled->since) {
    reading.ignore(flag.span,
                   fmt::format("--{} does not exist before autoscaler {}", flag.name, format_release(modelled->since)));
  } else if (is_parameter) {
    autoscaler.settings[modelled->parameter] = {setting_text(flag, modelled->type, value), flag.span};
  } else if (!is_dynamic_delay) {
    autoscaler.declared_groups.push_back(parse_group(flag, value));
  } else if (!parse_boolean(flag, value)) {
    autoscaler.dynamic_delay.reset();
  } else if (autoscaler.release >= release(1, 29)) {
    autoscaler.dynamic_delay = flag.span;
  } else {
    reading.ignore(flag.span, fmt::format("--{} does not exist before autoscaler 1.29", flag.name));
  }
}

}  // namespace

Field autoscaler_container(const Object& deployment) {
  constexpr std::string_view kProgram = "cluster-autoscaler";
  for (const Field& container : deployment.root["spec"]["template"]["spec"]["containers"].items()) {
    const std::string image = last_component(parse_image(container["image"].text()).repository);
    const std::vector<std::string> command = container["command"].texts();
    if (image == kProgram || image == "cluster-autoscaler-amd64" || image == "cluster-autoscaler-arm64" ||
        container["name"].text() == kProgram || (!command.empty() && last_component(command.front()) == kProgram)) {
      return container;
    }
  }
  return {};
}

Autoscaler read_autoscaler(const Field& container, std::optional<std::int64_t> chosen_release, const Reading& reading) {
  Autoscaler autoscaler{chosen_release ? *chosen_release : release_of(container["image"], reading),
                        reading.object.origin};
  if (!chosen_release) apply_patch_release(container["image"], autoscaler);
  for (const Flag& flag : flags_in(command_line(container))) apply(flag, reading, autoscaler);
  // The measured delay replaces the fixed one, and has no lower bound.
  if (autoscaler.dynamic_delay) autoscaler.settings["delay"] = {"0s", *autoscaler.dynamic_delay};
  return autoscaler;
}

}  // namespace kr::kube
