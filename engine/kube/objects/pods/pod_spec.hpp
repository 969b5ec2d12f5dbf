// What the pods of one workload have in common. models/tables/pods.kr is its mirror.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kube/objects/pods/placement.hpp"
#include "kube/objects/pods/pod_terms.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/objects/scalers/policies.hpp"
#include "kube/objects/storage/volume_specs.hpp"

namespace kr::kube {

enum class Qos : std::uint8_t { BestEffort, Burstable, Guaranteed };

enum class ReadyWhen : std::uint8_t { Running, Quorum, Leader };

struct Probes {
  bool gate_readiness = false;
  std::string killer{};
  Millis soonest_kill = kUnbounded;
  Millis latest_kill = kUnbounded;
  Millis soonest_pass = 0;
};

// What the annotations kuberace/* say that the application does, with the probes that would tell.
struct Conduct {
  Probes probes{};
  Millis ready_after = 0;
  ReadyWhen ready_when = ReadyWhen::Running;
  std::optional<Setting> need_as_written{};
  std::optional<Origin> need{};  // Unless it is met from the start.
  std::string never_exits{};
  bool says_what_never_exits = false;  // Even if that is a sidecar, which the kubelet stops.
  bool has_init_containers = false;
  bool has_a_blind_probe = false;
};

// A container, as a Service sees it.
struct Listener {
  std::optional<Millis> pre_stop{};    // Nothing if its hook does not tell.
  std::set<std::string> port_names{};  // With the protocol, as "http/TCP".
  std::set<std::int64_t> port_numbers{};
};

struct PodTemplate {
  Labels labels;
  std::vector<Toleration> tolerations;
  Resources requests;
  NodeSelector selector;
  std::string node_name;
  Span node_name_span;
  std::vector<PodTerm> affinity;
  std::vector<PodTerm> anti_affinity;
  std::vector<Spread> spread;
  std::vector<HostPort> host_ports;
  Preferences preferences{};
  std::int64_t priority = 0;
  bool preempts = true;
  Millis grace_period = 0;
  std::string restart_policy;
  Millis active_deadline = kUnbounded;
  std::vector<std::string> images;  // Of its containers, and then of its init containers.
  bool always_pulls = false;
  Qos qos = Qos::Burstable;
  std::vector<std::string> unsafe_sysctls{};  // A kubelet could be told to allow these, and is not.
  std::string forbidden_sysctl{};             // One that no kubelet allows.
  std::set<std::string> systems{};            // What its os and its label kubernetes.io/os name.
  std::optional<bool> safe_to_evict;
  std::string disk_volume{};    // A hostPath or an emptyDir on disk that the autoscaler is not told to disregard.
  std::string memory_volume{};  // Likewise, an emptyDir in memory.
  bool local_volume = false;    // Either, whatever the autoscaler is told.
  bool do_not_disrupt = false;
  bool invites_eviction = false;   // By the descheduler's annotation.
  bool avoids_eviction = false;    // Likewise.
  bool has_claim = false;          // A volume is a persistentVolumeClaim.
  bool has_gates = false;          // For readiness or scheduling, or a resource claim.
  bool lacks_cpu_request = false;  // In some container.
  bool names_namespaces = false;   // In some pod affinity or anti-affinity, even one that is only preferred.
  std::optional<WarmUp> warm_up{};

  Resources limits{};
  std::set<std::string> unstated{};  // Such as "limits.cpu", which some container leaves out.
  std::string priority_class{};
  std::string refusal{};         // Why the API server always refuses it.
  std::string start_obstacle{};  // Why no kubelet can start it.
  Conduct conduct{};
  std::vector<Listener> listeners{};

  std::vector<std::string> claim_names{};
  std::vector<ClaimRequest> ephemeral_claims{};
  std::vector<ClaimRequest> claim_templates{};  // These three are its StatefulSet's.
  bool drops_claims_when_scaled = false;
  bool drops_claims_when_deleted = false;
};

}  // namespace kr::kube
