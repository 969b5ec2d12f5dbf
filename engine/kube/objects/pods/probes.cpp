#include "kube/objects/pods/probes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"

namespace kr::kube {
namespace {

constexpr std::int64_t kMostSeconds = kLongestDuration / 2 / kSecond;

// A 0 means the default.
std::int64_t number_in(const Field& field, std::int64_t usual) {
  const std::int64_t given = field.integer().value_or(0);
  return given == 0 ? usual : given;
}

// A probe's timer starts with the container, but ticks from a random moment.
void note_killer(const Field& probe, Probes& probes) {
  const std::int64_t delay = number_in(probe["initialDelaySeconds"], 0);
  const std::int64_t period = number_in(probe["periodSeconds"], 10);
  const std::int64_t failures = number_in(probe["failureThreshold"], 3);
  const Millis soonest = std::min(delay + (failures - 1) * period, kMostSeconds) * kSecond;
  if (soonest < probes.soonest_kill) probes.killer = probe.key();
  probes.soonest_kill = std::min(probes.soonest_kill, soonest);
  probes.latest_kill = std::min(probes.latest_kill, std::min(delay + failures * period, kMostSeconds) * kSecond);
}

Millis soonest_pass_of(const Field& probe) {
  const std::int64_t repeats = (number_in(probe["successThreshold"], 1) - 1) * number_in(probe["periodSeconds"], 10);
  return std::min(number_in(probe["initialDelaySeconds"], 0) + repeats, kMostSeconds) * kSecond;
}

// The kubelet cannot run such a probe, and discards the attempt. So it neither passes nor fails.
std::string unknown_port(const Field& probe, const Field& container) {
  const Field port = probe[probe["httpGet"] ? "httpGet" : "tcpSocket"]["port"];
  if (!port || parse_integer(port.text())) return {};
  const auto is_it = [&](const Field& declared) { return declared["name"].text() == port.text(); };
  return std::ranges::any_of(container["ports"].items(), is_it) ? "" : port.text();
}

}  // namespace

void read_probes(const Field& pod_spec, const Reading& reading, PodTemplate& result) {
  Conduct& conduct = result.conduct;
  for (const Field& container : all_containers(pod_spec)) {
    const Field startup = container["startupProbe"];
    for (const Field& gate : {startup, container["readinessProbe"]}) {
      conduct.probes.soonest_pass = std::max(conduct.probes.soonest_pass, soonest_pass_of(gate));
      const std::string port = unknown_port(gate, container);
      if (port.empty()) continue;
      conduct.has_a_blind_probe = true;
      reading.warn(
          gate.key_span(),
          fmt::format("its {} names the port {}, which the container lacks, so it never passes", gate.key(), port));
    }
    if (conduct.ready_after == 0) continue;
    conduct.probes.gate_readiness = conduct.probes.gate_readiness || startup || container["readinessProbe"];
    // The other probes wait until this one has passed.
    if (const Field first = startup ? startup : container["livenessProbe"]) note_killer(first, conduct.probes);
  }
}

}  // namespace kr::kube
