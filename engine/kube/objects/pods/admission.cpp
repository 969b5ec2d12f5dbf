#include "kube/objects/pods/admission.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "kube/objects/nodes/kubelet.hpp"

namespace kr::kube {
namespace {

constexpr const char* kSystemLabel = "kubernetes.io/os";

struct SafeSysctl {
  std::string_view name;
  std::int64_t since = kOldestRelease;
};

constexpr std::array kSafeSysctls{SafeSysctl{"kernel.shm_rmid_forced"},
                                  SafeSysctl{"net.ipv4.ip_local_port_range"},
                                  SafeSysctl{"net.ipv4.tcp_syncookies"},
                                  SafeSysctl{"net.ipv4.ping_group_range"},
                                  SafeSysctl{"net.ipv4.ip_unprivileged_port_start", release(1, 22)},
                                  SafeSysctl{"net.ipv4.ip_local_reserved_ports", release(1, 27)},
                                  SafeSysctl{"net.ipv4.tcp_keepalive_time", release(1, 29)},
                                  SafeSysctl{"net.ipv4.tcp_fin_timeout", release(1, 29)},
                                  SafeSysctl{"net.ipv4.tcp_keepalive_intvl", release(1, 29)},
                                  SafeSysctl{"net.ipv4.tcp_keepalive_probes", release(1, 29)},
                                  SafeSysctl{"net.ipv4.tcp_rmem", release(1, 32)},
                                  SafeSysctl{"net.ipv4.tcp_wmem", release(1, 32)}};

// Where a slash is the first separator, slashes and dots have changed places.
std::string with_dots(std::string name) {
  const size_t first = name.find_first_of("./");
  if (first == std::string::npos || name[first] == '.') return name;
  for (char& letter : name) {
    if (letter == '.' || letter == '/') letter = letter == '.' ? '/' : '.';
  }
  return name;
}

// No kubelet lets a pod set one of these, since it would change the node's own.
bool is_the_hosts(const std::string& sysctl, const Field& spec) {
  const bool is_of_ipc = std::ranges::any_of(std::array{"kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue."},
                                             [&](const char* prefix) { return sysctl.starts_with(prefix); });
  if (is_of_ipc) return spec["hostIPC"].boolean();
  return !sysctl.starts_with("net.") || spec["hostNetwork"].boolean();
}

bool covers_sysctl(const std::string& pattern, const std::string& sysctl) {
  return pattern.ends_with('*') ? sysctl.starts_with(pattern.substr(0, pattern.size() - 1)) : sysctl == pattern;
}

}  // namespace

bool is_safe_sysctl(const std::string& name, std::int64_t kubernetes) {
  return std::ranges::any_of(kSafeSysctls,
                             [&](const SafeSysctl& safe) { return safe.name == name && kubernetes >= safe.since; });
}

void read_admission(const Field& pod, const Reading& reading, PodTemplate& result) {
  const Field spec = pod["spec"];
  for (const Field& sysctl : spec["securityContext"]["sysctls"].items()) {
    const std::string name = with_dots(sysctl["name"].required().rendered_text());
    if (is_the_hosts(name, spec)) {
      result.forbidden_sysctl = name;
    } else if (!is_safe_sysctl(name, reading.kubernetes)) {
      result.unsafe_sysctls.push_back(name);
    }
  }
  if (!spec["os"].empty() && reading.kubernetes >= release(1, 24))
    result.systems.insert(spec["os"]["name"].required().one_of({"linux", "windows"}));
  if (const Field label = pod["metadata"]["labels"][kSystemLabel]; label && reading.kubernetes >= release(1, 23))
    result.systems.insert(label.text());
}

void allow_sysctls(const Settings& settings, Cluster& cluster) {
  std::set<std::string> allowed;
  if (const auto setting = settings.find(kAllowedSysctls); setting != settings.end()) {
    std::istringstream entries(setting->second.text);
    for (std::string entry; std::getline(entries >> std::ws, entry, ',');) allowed.insert(with_dots(entry));
  }
  for (const Workload& workload : cluster.workloads) {
    if (std::ranges::any_of(workload.present, &PresentPod::running))
      allowed.insert(workload.pod.unsafe_sysctls.begin(), workload.pod.unsafe_sysctls.end());
  }
  for (const Daemon& daemon : cluster.daemons) {
    if (daemon.origin.kind == "Pod") allowed.insert(daemon.pod.unsafe_sysctls.begin(), daemon.pod.unsafe_sysctls.end());
  }
  const auto is_allowed = [&](const std::string& sysctl) {
    return std::ranges::any_of(allowed, [&](const std::string& pattern) { return covers_sysctl(pattern, sysctl); });
  };
  for (Workload& workload : cluster.workloads) std::erase_if(workload.pod.unsafe_sysctls, is_allowed);
  for (Daemon& daemon : cluster.daemons) std::erase_if(daemon.pod.unsafe_sysctls, is_allowed);
}

std::string refused_sysctl(const PodTemplate& pod) {
  return pod.unsafe_sysctls.empty() ? pod.forbidden_sysctl : pod.unsafe_sysctls.front();
}

bool is_for_another_system(const PodTemplate& pod, const Node& node) {
  return std::ranges::any_of(pod.systems, [&](const std::string& system) {
    const auto label = node.labels.find(kSystemLabel);
    return system != (label == node.labels.end() ? "linux" : label->second);
  });
}

void doubt_rejected_daemons(const Cluster& cluster, Notes& notes) {
  for (const Daemon& daemon : cluster.daemons) {
    const auto is_it = [&](const App& app) { return is_same_name(app.origin, daemon.origin); };
    if (daemon.origin.kind != "DaemonSet" || std::ranges::any_of(cluster.apps, is_it)) continue;
    const bool is_rejected = std::ranges::any_of(cluster.nodes, [&](const Node& node) {
      return (!refused_sysctl(daemon.pod).empty() || is_for_another_system(daemon.pod, node)) &&
             daemon.pod.selector.selects(node.name, node.labels);
    });
    if (!is_rejected) continue;
    notes.influences.push_back(
        {.remark =
             remark_on(daemon.origin, "a kubelet would reject its pods, which are not followed beside an autoscaler"),
         .causes = {daemon.origin},
         .targets = {daemon.origin},
         .reaches_unmodelled_targets = true});
  }
}

bool needs_given_labels(const PodTemplate& pod, const Node& node) {
  Labels own;
  for (const char* key :
       {kHostnameLabel, kSystemLabel, "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"}) {
    if (const auto label = node.labels.find(key); label != node.labels.end()) own.insert(*label);
  }
  return pod.selector.selects(node.name, node.labels) && !pod.selector.selects(node.name, own);
}

}  // namespace kr::kube
