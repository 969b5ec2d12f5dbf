// What a Service needs to know of each container: its ports, and how long its preStop hook keeps it up.
#include <algorithm>

#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/pods/pre_stop.hpp"
#include "kube/objects/pods/probes.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

std::optional<Millis> read_pre_stop(const Field& container, const Reading& reading) {
  const Field hook = container["lifecycle"]["preStop"];
  if (!hook) return 0;
  if (!hook["sleep"]) return time_asleep(hook["exec"]["command"].texts(), container);
  const std::int64_t seconds = hook["sleep"]["seconds"].integer().value_or(0);
  return reading.kubernetes >= release(1, 30) ? seconds * kSecond : 0;
}

}  // namespace

// The kubelet stops sidecars only after these.
std::vector<Listener> read_listeners(const Field& pod_spec, const Reading& reading) {
  std::vector<Listener> listeners;
  const size_t ordinary = pod_spec["containers"].items().size();
  for (const Field& container : all_containers(pod_spec)) {
    Listener listener{.pre_stop = read_pre_stop(container, reading)};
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
