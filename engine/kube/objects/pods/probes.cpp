#include "kube/objects/pods/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

// A 0 means the default.
std::int64_t number_in(const Field& field, std::int64_t usual) {
  const std::int64_t given = field.integer().value_or(0);
  return given == 0 ? usual : given;
}

// A probe's timer starts with the container, but ticks from a random moment.
void note_killer(const Field& probe, Probes& probes) {
  constexpr std::int64_t kMostSeconds = kLongestDuration / 2 / kSecond;
  const std::int64_t delay = number_in(probe["initialDelaySeconds"], 0);
  const std::int64_t period = number_in(probe["periodSeconds"], 10);
  const std::int64_t failures = number_in(probe["failureThreshold"], 3);
  const Millis soonest = std::min(delay + (failures - 1) * period, kMostSeconds) * kSecond;
  if (soonest < probes.soonest_kill) probes.killer = probe.key();
  probes.soonest_kill = std::min(probes.soonest_kill, soonest);
  probes.latest_kill = std::min(probes.latest_kill, std::min(delay + failures * period, kMostSeconds) * kSecond);
}

// The kubelet cannot run such a probe, and discards the attempt. So it neither passes nor fails.
std::string unknown_port(const Field& probe, const Field& container) {
  const Field port = probe[probe["httpGet"] ? "httpGet" : "tcpSocket"]["port"];
  if (!port || parse_integer(port.text())) return {};
  const auto is_it = [&](const Field& declared) { return declared["name"].text() == port.text(); };
  return std::ranges::any_of(container["ports"].items(), is_it) ? "" : port.text();
}

// As sleep(1) takes it.
std::optional<Millis> parse_sleep(std::string word) {
  word = word.substr(0, word.find_first_of(";&"));
  return parse_go_duration(word.ends_with('s') || word.ends_with('m') || word.ends_with('h') ? word : word + 's');
}

// No shell splits the name of a program into words, and what follows the script of sh -c is no part of it.
std::string script_in(const std::vector<std::string>& command) {
  if (command.empty() || command.front().find(' ') != std::string::npos) return {};
  const auto is_the_option = [](const std::string& word) { return word.starts_with('-') && word.ends_with('c'); };
  const auto option = std::ranges::find_if(command, is_the_option);
  return command.front().ends_with("sh") && command.end() - option > 1 ? option[1] : join(command, " ");
}

// The sum of the sleeps in a command or a script, up to a branch or what may stop the program. Nothing if it has none.
std::optional<Millis> time_asleep(const std::vector<std::string>& command) {
  std::string script = script_in(command);
  std::ranges::replace(script, ';', ' ');
  std::istringstream words(script);
  std::optional<Millis> total;
  for (std::string word; words >> word;) {
    if (is_one_of(word, {"if", "while", "until", "for", "case", "||", "kill", "killall", "pkill", "quit", "stop"}))
      break;
    if (word != "sleep" && !word.ends_with("/sleep")) continue;
    words >> word;
    if (const std::optional<Millis> time = parse_sleep(word))
      total = std::min(total.value_or(0) + *time, kLongestDuration);
  }
  return total;
}

std::optional<Millis> read_pre_stop(const Field& hook, const Reading& reading) {
  if (!hook) return 0;
  if (!hook["sleep"]) return time_asleep(hook["exec"]["command"].texts());
  const std::int64_t seconds = hook["sleep"]["seconds"].integer().value_or(0);
  return reading.kubernetes >= release(1, 30) ? seconds * kSecond : 0;
}

}  // namespace

void read_probes(const Field& pod_spec, const Reading& reading, PodTemplate& result) {
  Conduct& conduct = result.conduct;
  for (const Field& container : all_containers(pod_spec)) {
    const Field startup = container["startupProbe"];
    for (const Field& gate : {startup, container["readinessProbe"]}) {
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

// The kubelet stops sidecars only after these.
std::vector<Listener> read_listeners(const Field& pod_spec, const Reading& reading) {
  std::vector<Listener> listeners;
  const size_t ordinary = pod_spec["containers"].items().size();
  for (const Field& container : all_containers(pod_spec)) {
    Listener listener{.pre_stop = read_pre_stop(container["lifecycle"]["preStop"], reading)};
    for (size_t index = 0; listeners.size() >= ordinary && index < ordinary; ++index)
      listener.pre_stop = std::max(listener.pre_stop, listeners[index].pre_stop);
    for (const Field& port : container["ports"].items()) {
      listener.port_names.insert(port["name"].text() + "/" + port["protocol"].text("TCP"));
      listener.port_numbers.insert(port["containerPort"].integer().value_or(0));
    }
    listeners.push_back(std::move(listener));
  }
  return listeners;
}

}  // namespace kr::kube
