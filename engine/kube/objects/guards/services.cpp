#include "kube/objects/guards/services.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/label_index.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

template <typename Port>
bool share_one(const std::set<Port>& some, const std::set<Port>& others) {
  return std::ranges::any_of(some, [&](const Port& port) { return others.contains(port); });
}

// A container need not declare a port that it listens on. The first is then taken for the one.
std::vector<Listener> listeners_for(const Service& service, const PodTemplate& pod) {
  std::vector<Listener> found = pod.listeners;
  std::erase_if(found, [&](const Listener& each) {
    return !share_one(service.port_names, each.port_names) && !share_one(service.port_numbers, each.port_numbers);
  });
  const bool needs_a_name = service.port_numbers.empty() && !service.port_names.empty();
  if (found.empty() && !needs_a_name && !pod.listeners.empty()) found.push_back(pod.listeners.front());
  return found;
}

void link(const Service& service, Workload& workload, Notes& notes) {
  for (const Listener& listener : listeners_for(service, workload.pod)) {
    workload.pre_stop = std::min(workload.pre_stop.value_or(kUnbounded), listener.pre_stop.value_or(0));
    if (!listener.pre_stop) {
      assume_once(printable(fmt::format("The preStop hook of {} has no plain sleep, so it may end at once.",
                                        cited(workload.origin))),
                  notes);
    } else if (*listener.pre_stop > 0) {
      assume_once("A preStop hook lasts just as long as the sleeps that are sure to come first in it.", notes);
    }
  }
  workload.is_waited_on = true;
}

bool is_for_finding_peers(const Service& service) { return service.is_headless && service.publishes_unready_pods; }

// It keeps endpoints that the model would drop, so a violation could be as wrong as a pass.
void doubt_and_leave_idle(Service& service, Notes& notes) {
  notes.influences.push_back({.remark = remark_on(service.origin, "publishNotReadyAddresses is not modelled"),
                              .causes = {service.origin},
                              .targets = {service.origin},
                              .selectors = {std::exchange(service.selector, {})},
                              .reaches_unmodelled_targets = true});
}

void report_if_idle(const Service& service, Notes& notes) {
  if (std::ranges::none_of(service.selector.requirements.value_or(Term{}), reads_a_label_of_one_pod)) {
    notes.warnings.push_back(remark_on(service.origin, "its selector and ports match no pod that is modelled"));
    return;
  }
  notes.influences.push_back({.remark = remark_on(service.origin, "it selects one pod by name, which is not modelled"),
                              .causes = {service.origin},
                              .targets = {service.origin},
                              .reaches_unmodelled_targets = true});
}

void add_target(const Field& port, Service& service) {
  const std::string target = port[port["targetPort"].empty() ? "port" : "targetPort"].text();
  if (const std::optional<std::int64_t> number = parse_integer(target)) {
    service.port_numbers.insert(*number);
  } else {
    service.port_names.insert(target + "/" + port["protocol"].text("TCP"));
  }
}

// A named targetPort leads only to the pods that have that name, so one port can lose its pods while another keeps
// some.
class PortSplitter {
 public:
  PortSplitter(const Versions& versions, const Cluster& cluster, const LabelIndex& labels)
      : versions_(versions), cluster_(cluster), labels_(labels) {}

  [[nodiscard]] std::vector<size_t> behind(const Service& service) const {
    std::vector<size_t> found = labels_.candidates(service.selector);
    std::erase_if(found, [&](size_t index) { return !is_behind(service, cluster_.workloads[index]); });
    return found;
  }

  void add_parts(const Service& service, std::vector<Service>& parts, Notes& notes) const {
    if (service.port_names.empty() || service.port_names.size() + service.port_numbers.size() < 2) return;
    const auto earlier = std::ranges::find_if(cluster_.services, [&](const Service& other) {
      return service.applied_by && other.deleted_by.contains(*service.applied_by) &&
             is_same_name(other.origin, service.origin);
    });
    std::set<std::vector<size_t>> known{behind(service)};
    for (const auto& [port, part] : ports(service)) {
      // The model takes each part of a new version to have been served if the old version was.
      const bool matters = earlier == cluster_.services.end() ? !behind(part).empty() : has_served(*earlier, port);
      if (!matters || !known.insert(behind(part)).second) continue;
      parts.push_back(part);
      notes.warnings.push_back(
          remark_on(service.origin,
                    fmt::format("not all its pods have the targetPort of {}, so that port counts by itself", port)));
    }
  }

 private:
  [[nodiscard]] std::map<std::string, Service> ports(const Service& service) const {
    const Object* source = source_of(service.origin, versions_);
    return source == nullptr ? std::map<std::string, Service>() : ports_of(service, *source);
  }

  [[nodiscard]] bool has_served(const Service& earlier, const std::string& port) const {
    const std::map<std::string, Service> old = ports(earlier);
    return old.contains(port) && !behind(old.at(port)).empty() &&
           behind(old.at(port)).front() == behind(earlier).front();
  }

  const Versions& versions_;
  const Cluster& cluster_;
  const LabelIndex& labels_;
};

}  // namespace

void add_service(const Reading& reading, Cluster& cluster) {
  const Object& object = reading.object;
  const Field spec = object.root["spec"];
  if (spec["selector"].empty() || spec["type"].text() == "ExternalName") return;
  Service service{.origin = object.origin,
                  .selector = {requiring(read_labels(spec["selector"])), std::set{object.origin.name_space}},
                  .is_headless = spec["clusterIP"].text() == "None",
                  .publishes_unready_pods = spec["publishNotReadyAddresses"].boolean(),
                  .applied_by = reading.applied_by};
  for (const Field& port : spec["ports"].items()) add_target(port, service);
  cluster.services.push_back(std::move(service));
}

bool select_alike(const Object& before, const Object& after) {
  const auto of = [](const Object& object) {
    Cluster scratch;
    Notes unheard;
    add_service({object, 0, unheard}, scratch);
    const Service service = scratch.services.empty() ? Service{} : scratch.services.front();
    return std::tuple(service.selector.requirements, service.port_names, service.port_numbers);
  };
  return of(before) == of(after);
}

bool is_behind(const Service& service, const Workload& workload) {
  return matches(service.selector, workload) && workload.pod.restart_policy == "Always" &&
         !listeners_for(service, workload.pod).empty();
}

const Object* source_of(const Origin& origin, const Versions& versions) {
  const auto [first, last] = versions.equal_range(identity_of(origin));
  const auto found = std::find_if(first, last, [&](const auto& version) {
    return version.second->origin.file == origin.file && version.second->origin.line == origin.line;
  });
  return found == last ? nullptr : found->second;
}

std::map<std::string, Service> ports_of(const Service& service, const Object& source) {
  Service bare = service;
  bare.port_names.clear();
  bare.port_numbers.clear();
  std::map<std::string, Service> parts;
  for (const Field& port : source.root["spec"]["ports"].items())
    add_target(port, parts.emplace(port["port"].text() + "/" + port["protocol"].text("TCP"), bare).first->second);
  return parts;
}

// A DaemonSet may have any number. A headless Service over several apps lets them find each other, and they do not
// stand in for one another.
void drop_services_with_fewer_replicas(std::int64_t least, Cluster& cluster) {
  if (least == 0) return;
  const LabelIndex labels(cluster.workloads);
  const auto replicas_of = [&](const Workload& workload) {
    const App* app = app_of(cluster, workload);
    if (app == nullptr) return std::int64_t{1};
    return app->kind == AppKind::DaemonSet ? least : fewest_replicas(*app);
  };
  std::erase_if(cluster.services, [&](const Service& service) {
    std::set<Identity> counted;
    std::int64_t replicas = 0;
    for (const size_t index : labels.candidates(service.selector)) {
      const Workload& workload = cluster.workloads[index];
      if (is_behind(service, workload) && counted.insert(identity_of(workload.origin)).second)
        replicas += replicas_of(workload);
    }
    return replicas < least || (service.is_headless && counted.size() > 1);
  });
}

void link_services(const Versions& versions, bool unready_endpoints_matter, Cluster& cluster, Notes& notes) {
  if (!cluster.follows_services) return;
  if (!cluster.has_own_model && std::erase_if(cluster.services, is_for_finding_peers) > 0)
    assume_once("A headless Service with publishNotReadyAddresses only lets peers find each other, and is left out.",
                notes);
  const LabelIndex labels(cluster.workloads);
  const PortSplitter splitter(versions, cluster, labels);
  std::vector<Service> parts;
  for (Service& service : cluster.services) {
    if (service.publishes_unready_pods && !cluster.has_own_model) {
      const auto may_stay_unready = [&](size_t index) { return is_broken(cluster.workloads[index]); };
      if (unready_endpoints_matter || std::ranges::any_of(splitter.behind(service), may_stay_unready)) {
        doubt_and_leave_idle(service, notes);
        continue;
      }
      assume_once("A Service with publishNotReadyAddresses is of no use without a Ready pod.", notes);
    }
    const std::vector<size_t> behind = splitter.behind(service);
    for (const size_t index : behind) link(service, cluster.workloads[index], notes);
    if (behind.empty() && !cluster.has_own_model) report_if_idle(service, notes);
    splitter.add_parts(service, parts, notes);
  }
  cluster.services.insert(cluster.services.end(), parts.begin(), parts.end());
}

}  // namespace kr::kube
