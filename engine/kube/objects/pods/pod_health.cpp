#include "kube/objects/pods/pod_health.hpp"

#include <algorithm>
#include <ctime>

#include "kube/objects/workloads/dumps.hpp"

namespace kr::kube {
namespace {

// A Deployment's default progress deadline, and how long a container must run for the kubelet to forget its crashes.
constexpr std::int64_t kLongSeconds = 600;
constexpr std::int64_t kRestartsOfALoop = 3;

// The API server writes every time in UTC.
std::optional<std::int64_t> seconds_of(const Field& time) {
  std::tm parts{};
  if (strptime(time.text().c_str(), "%Y-%m-%dT%H:%M:%S", &parts) == nullptr) return {};
  return timegm(&parts);
}

}  // namespace

DumpTime::DumpTime(const std::vector<Object>& objects) {
  const auto see = [&](const Field& time) {
    const std::optional<std::int64_t> seconds = seconds_of(time);
    newest_ = std::max(newest_, seconds.value_or(0));
    return seconds.has_value();
  };
  for (const Object& object : objects) {
    if (!object.is("", "Node") && !object.is("", "Pod")) continue;
    see(object.root["metadata"]["creationTimestamp"]);
    for (const Field& condition : object.root["status"]["conditions"].items()) {
      see(condition["lastTransitionTime"]);
      if (see(condition["lastHeartbeatTime"]) && condition["type"].text() == "Ready")
        has_heartbeats_ = has_heartbeats_ || condition["status"].text() == "True";
    }
  }
}

// Between two crashes it is not in CrashLoopBackOff, and without a readiness probe it is even Ready.
bool DumpTime::keeps_crashing(const Field& container, bool is_ready) const {
  const Field last = container["lastState"]["terminated"];
  if (container["restartCount"].integer().value_or(0) < kRestartsOfALoop || !last ||
      container["state"]["terminated"]["exitCode"].text() == "0")
    return false;
  const std::optional<std::int64_t> started = seconds_of(last["startedAt"]);
  const std::optional<std::int64_t> ended = seconds_of(last["finishedAt"]);
  if (!started || !ended) return !is_ready;
  return *ended - *started < kLongSeconds && newest_ - *ended < kLongSeconds && (!is_ready || has_heartbeats_);
}

bool DumpTime::is_overdue(const Object& pod) const {
  const std::optional<std::int64_t> due = seconds_of(pod.root["metadata"]["deletionTimestamp"]);
  return due && newest_ - *due > kLongSeconds;
}

Outlook DumpTime::outlook_of(const Object& pod) const {
  const Field status = pod.root["status"];
  const std::optional<std::int64_t> created = seconds_of(pod.root["metadata"]["creationTimestamp"]);
  std::optional<std::int64_t> since = created;
  bool is_ready = status["phase"].text() == "Running";
  for (const Field& condition : status["conditions"].items()) {
    if (condition["type"].text() != "Ready") continue;
    is_ready = condition["status"].text() == "True";
    if (const auto turned = seconds_of(condition["lastTransitionTime"])) since = turned;
  }
  const auto crashes = [&](const Field& container) { return keeps_crashing(container, is_ready); };
  if (std::ranges::any_of(container_statuses(status), crashes)) return Outlook::Stuck;
  if (is_ready || !since || !status["phase"]) return Outlook::Fair;
  if (newest_ - *since > kLongSeconds) return Outlook::Stuck;
  if (has_heartbeats_) return Outlook::Fair;
  // It is long past starting up, and nothing says that the trouble is new.
  return newest_ - created.value_or(*since) > kLongSeconds ? Outlook::Stuck : Outlook::Unknown;
}

}  // namespace kr::kube
