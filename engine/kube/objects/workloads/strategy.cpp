#include "kube/objects/workloads/strategy.hpp"

#include <tuple>

#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

// Whether it is RollingUpdate rather than `other`.
bool is_rolling(const Field& strategy, const std::string& other, bool usually, const Reading& reading) {
  reading.ignore_all_but(strategy, {"type", "rollingUpdate"});
  const std::string type = strategy["type"].one_of({"RollingUpdate", other});
  return type.empty() ? usually : type != other;
}

void refuse_rolling_update(const Field& strategy) {
  if (const Field rolling = strategy["rollingUpdate"]) rolling.fail("bad-value", "needs the type RollingUpdate");
}

void refuse_standstill(const Template& result, const Field& rolling) {
  if (result.max_surge.value == 0 && result.max_unavailable.value == 0) {
    rolling["maxUnavailable"].fail("bad-value", "must not be 0 when maxSurge is 0");
  }
}

Template deployment_strategy(const Field& spec, const Reading& reading) {
  const Field strategy = spec["strategy"];
  const Field rolling = strategy["rollingUpdate"];
  Template result{.strategy = Strategy::Recreate};
  if (is_rolling(strategy, "Recreate", true, reading)) {
    const Amount usual = reading.object.api_version == "extensions/v1beta1" ? Amount{1} : Amount{25, true};
    reading.ignore_all_but(rolling, {"maxSurge", "maxUnavailable"});
    result = {.strategy = Strategy::RollingUpdate,
              .max_surge = read_amount(rolling["maxSurge"]).value_or(usual),
              .max_unavailable = read_share(rolling["maxUnavailable"]).value_or(usual)};
    refuse_standstill(result, rolling);
  } else {
    refuse_rolling_update(strategy);
  }
  if (spec["paused"].boolean()) result.strategy = Strategy::OnDelete;
  return result;
}

Template stateful_set_strategy(const Field& strategy, const Reading& reading) {
  if (!is_rolling(strategy, "OnDelete", reading.object.api_version != "apps/v1beta1", reading)) {
    refuse_rolling_update(strategy);
    return {};
  }
  const Field rolling = strategy["rollingUpdate"];
  reading.ignore_all_but(rolling, {"maxUnavailable", "partition"});
  return {.strategy = Strategy::RollingUpdate,
          .max_unavailable = read_share(rolling["maxUnavailable"]).value_or(Amount{1}),
          .partition = rolling["partition"].integer().value_or(0)};
}

Template daemon_set_strategy(const Field& strategy, const Reading& reading) {
  if (!is_rolling(strategy, "OnDelete", reading.object.api_version != "extensions/v1beta1", reading)) return {};
  const Field rolling = strategy["rollingUpdate"];
  reading.ignore_all_but(rolling, {"maxSurge", "maxUnavailable"});
  Template result{.strategy = Strategy::RollingUpdate,
                  .max_unavailable = read_share(rolling["maxUnavailable"]).value_or(Amount{1})};
  const Amount surge = read_share(rolling["maxSurge"]).value_or(Amount{});
  if (surge.value != 0 && reading.honours(rolling["maxSurge"], release(1, 22))) result.max_surge = surge;
  refuse_standstill(result, rolling);
  if (result.max_surge.value != 0 && result.max_unavailable.value != 0) {
    rolling["maxSurge"].fail("bad-value", "must be 0 unless maxUnavailable is 0", "maxUnavailable defaults to 1");
  }
  return result;
}

Template rollout_of(AppKind kind, const Field& spec, const Reading& reading) {
  switch (kind) {
    case AppKind::Deployment: return deployment_strategy(spec, reading);
    case AppKind::StatefulSet: return stateful_set_strategy(spec["updateStrategy"], reading);
    case AppKind::DaemonSet: return daemon_set_strategy(spec["updateStrategy"], reading);
    case AppKind::ReplicaSet: break;
  }
  return {};
}

}  // namespace

Template read_strategy(AppKind kind, const Reading& reading) {
  constexpr std::int64_t kMostSeconds = kLongestDuration / 2000;
  constexpr std::int64_t kUsualDeadline = 600;
  const Field spec = reading.object.root["spec"];
  Template result = rollout_of(kind, spec, reading);
  const Field wait = spec["minReadySeconds"];
  const std::int64_t seconds = std::min(wait.integer().value_or(0), kMostSeconds);
  if (seconds > 0 && (kind != AppKind::StatefulSet || reading.honours(wait, release(1, 23))))
    result.min_ready = seconds * 1000;
  const std::int64_t deadline = spec["progressDeadlineSeconds"].integer().value_or(kUsualDeadline);
  if (kind == AppKind::Deployment && deadline < kMostSeconds) result.progress_deadline = deadline * 1000;
  return result;
}

bool is_same_strategy(const Template& a, const Template& b) {
  const auto parts = [](const Template& of) {
    return std::tie(of.strategy, of.max_surge.value, of.max_surge.percent, of.max_unavailable.value,
                    of.max_unavailable.percent, of.partition);
  };
  return parts(a) == parts(b);
}

}  // namespace kr::kube
