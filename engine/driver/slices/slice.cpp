#include "driver/slices/slice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "kube/objects/nodes/pressure.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/tables/inputs.hpp"
#include "kube/tables/replica_limit.hpp"
#include "kube/tables/tables.hpp"

namespace kr::slices {
namespace {

constexpr const char* kIdleNode = "another node";

kube::Node idle_node() { return {.name = kIdleNode, .taints = {{"kuberace/idle", "", "NoSchedule"}}}; }

// The question of placement answers for all of these.
void forget_placement(kube::PodTemplate& pod, bool keeps_priority) {
  pod.requests.clear();
  pod.affinity.clear();
  pod.anti_affinity.clear();
  pod.spread.clear();
  pod.host_ports.clear();
  pod.preferences = {};
  pod.preempts = false;
  if (!keeps_priority) pod.priority = 0;
}

// Its exposure answers for these.
void forget_protection(kube::PodTemplate& pod) {
  pod.safe_to_evict.reset();
  pod.disk_volume.clear();
  pod.do_not_disrupt = false;
}

// Its reliance answers for the rest.
void keep_followed_quotas(const Reliance& reliance, kube::Excerpt& excerpt) {
  for (size_t place = excerpt.quotas.size(); place-- > 0;) {
    if (reliance.others_shares.contains(excerpt.quotas[place])) continue;
    excerpt.quotas.erase(excerpt.quotas.begin() + static_cast<std::ptrdiff_t>(place));
    excerpt.cluster.quotas.erase(excerpt.cluster.quotas.begin() + static_cast<std::ptrdiff_t>(place));
  }
}

// The events that are left keep their order, and nothing refers to them.
// Whether a pod is made at all is not for such a slice to say.
void make_lone_replica(kube::Excerpt& excerpt) {
  kube::Cluster& cluster = excerpt.cluster;
  kube::Workload& workload = cluster.workloads.front();
  workload.of_app = kube::Template{};
  workload.present.clear();
  cluster.apps = {{.origin = workload.origin, .kind = kube::AppKind::ReplicaSet, .workload = 0, .replicas = 1}};
  workload.pod.refusal.clear();
  cluster.budgets.clear();
  cluster.webhooks.clear();
  cluster.quotas.clear();
  excerpt.quotas.clear();
  for (kube::Service& service : cluster.services) {
    service.applied_by.reset();
    service.deleted_by.clear();
  }
  cluster.starts_settled = false;
  std::erase_if(cluster.events, [](const kube::ClusterEvent& event) { return !concerns_nodes(event); });
}

// A pod that runs until it is deleted can be wherever and whenever any other can. A dump's bare Pod is not made again.
void keep_only_what_races(kube::Workload& workload, const std::string& node) {
  const kube::PodTemplate& pod = workload.pod;
  const bool is_pinned = !pod.node_name.empty() && (workload.origin.kind != "Pod" || workload.present.empty());
  workload = {.origin = workload.origin,
              .pod = {.tolerations = pod.tolerations,
                      .node_name = is_pinned ? node : "",
                      .priority = pod.priority,
                      .preempts = false,
                      .grace_period = pod.grace_period,
                      .restart_policy = "Always",
                      .do_not_disrupt = pod.do_not_disrupt},
              .owner_kind = "ReplicaSet"};
}

// The library cannot do without a node, but nothing is to happen to it that a pod could tell.
void leave_out_nodes(kube::Cluster& cluster) {
  cluster.nodes = {{.name = "a node"}};
  for (kube::Workload& workload : cluster.workloads) workload.pod.node_name.clear();
  for (kube::ClusterEvent& event : cluster.events) {
    if (event.kind != kube::EventKind::Drains && concerns_nodes(event)) event = {};
    event.node_name.clear();
  }
}

void keep_one_slot(kube::Cluster& cluster) {
  const kube::Workload& workload = cluster.workloads.front();
  cluster.pods = {{.name = workload.origin.name}};
  if (!workload.present.empty()) cluster.pods.front().start = workload.present.front();
}

// Crashes find no container in a counted slice. So they tell it only whether there are faults, and whether those end.
void keep_only_the_end_of_faults(std::vector<kube::Fault>& faults) {
  const bool any = std::ranges::any_of(faults, &kube::Fault::allowed);
  const bool endless =
      std::ranges::any_of(faults, [](const kube::Fault& fault) { return fault.allowed && !fault.most; });
  for (kube::Fault& fault : faults)
    fault = {fault.name, any && fault.name == "container-crash",
             endless ? std::nullopt : std::optional<std::int64_t>(1)};
}

bool is_ready(const kube::PresentPod& pod) { return pod.ready && !pod.terminating; }
bool is_unready(const kube::PresentPod& pod) { return !pod.ready && !pod.terminating; }

Data fate_data(const Fate& fate, const std::vector<kube::PresentPod>& present) {
  return {Data::Record{{"ready_at_start", {std::ranges::count_if(present, is_ready)}},
                       {"unready_at_start", {std::ranges::count_if(present, is_unready)}},
                       {"stuck_at_start", {std::min(fate.stuck_at_start, std::ranges::count_if(present, is_unready))}},
                       {"terminates_at_start", {std::ranges::any_of(present, &kube::PresentPod::terminating)}},
                       {"may_falter", {fate.may_falter}},
                       {"may_be_lost", {fate.may_be_lost}},
                       {"may_stay_unready", {fate.may_stay_unready}},
                       {"may_linger", {fate.may_linger}}}};
}

Data shortage_data(Shortage shortage) { return kube::tables::enumerator(shortage, {"Absent", "Brief", "Lasting"}); }

void fill_in_reliance(const Reliance& reliance, Slice& slice) {
  slice.inputs["refusals"] = shortage_data(reliance.refusals);
  slice.inputs["unmet_needs"] = shortage_data(reliance.unmet_needs);
  slice.inputs["others_shares"] =
      kube::tables::list_of(slice.excerpt.quotas, [&](size_t quota) { return Data{reliance.others_shares.at(quota)}; });
  slice.inputs["served_elsewhere"] = kube::tables::set_where(
      slice.excerpt.cluster.services,
      [&](const kube::Service& own) { return reliance.served_elsewhere.contains(kube::identity_of(own.origin)); });
  slice.inputs["relied_on"] = kube::tables::set_where(
      slice.excerpt.workloads, [&](size_t workload) { return std::ranges::count(reliance.relied_on, workload) > 0; });
}

void fill_tables(Slice& slice, const Surroundings& around, bool is_upgraded) {
  slice.inputs = model_inputs(slice.excerpt.cluster);
  slice.inputs["shortage_of_room"] = shortage_data(around.shortage);
  fill_in_reliance(around.reliance, slice);
  slice.inputs["is_upgraded"] = {is_upgraded};
  slice.turnover = around.turnover;
  const Exposure& exposure = around.exposure;
  slice.inputs["exposure"] = {Data::Record{{"nodes_go", {exposure.nodes_go}},
                                           {"to_drains", {exposure.to_drains}},
                                           {"to_descheduler", {exposure.to_descheduler}},
                                           {"heeds_budgets", {exposure.heeds_budgets}},
                                           {"takes_one_pod", {exposure.takes_one_pod}},
                                           {"may_be_forced", {exposure.may_be_forced}},
                                           {"is_sure_to_force", {exposure.is_sure_to_force}},
                                           {"may_leave_no_node", {exposure.may_leave_no_node}},
                                           {"is_endless", {exposure.is_endless}}}};
}

}  // namespace

Slice Cutter::placeless(const char* model, const kube::Members& family, const Surroundings& around) const {
  Slice slice{model, kube::excerpt_of(whole_, family)};
  keep_followed_quotas(around.reliance, slice.excerpt);
  for (kube::Workload& workload : slice.excerpt.cluster.workloads) {
    forget_placement(workload.pod, can_have_pressure(whole_));
    forget_protection(workload.pod);
  }
  for (kube::ClusterEvent& event : slice.excerpt.cluster.events) event.rolls = false;
  return slice;
}

Cutter Cutter::with_one_drain() const {
  Cutter cutter = *this;
  cutter.follows_upgrades_ = false;
  return cutter;
}

bool Cutter::is_upgraded() const {
  return follows_upgrades_ && std::ranges::any_of(whole_.events, &kube::ClusterEvent::rolls);
}

// A slice's one drain is never undone. Where an upgrade has come to its end, that drain is of this node.
void Cutter::add_idle_node(kube::Cluster& cluster) const {
  if (is_upgraded()) cluster.nodes.push_back(idle_node());
}

Slice Cutter::with_nodes(Slice slice, std::int64_t copies, bool every_node, const Surroundings& around) const {
  kube::Cluster& cluster = slice.excerpt.cluster;
  slice.nodes = take_nodes(whole_, *around.turnover, copies, every_node, cluster);
  slice.lacks_nodes = every_node && around.turnover->grows;
  add_idle_node(cluster);
  cluster.pods = pod_slots(cluster);
  fill_tables(slice, around, is_upgraded());
  return slice;
}

// Each node that has one of its pods, one other of each kind, and the idle one.
std::vector<std::string> Cutter::nodes_to_drain(const std::vector<kube::Workload>& workloads, bool grows) const {
  std::set<std::string> hosts;
  for (const kube::Workload& workload : workloads) {
    for (const kube::PresentPod& pod : workload.present) hosts.insert(pod.node_name);
    hosts.insert(workload.pod.node_name);
  }
  std::vector<std::string> names{kIdleNode};
  std::set<std::string> kinds;
  for (const kube::Node& node : whole_.nodes) {
    if (node.spare && !grows) continue;
    if (hosts.contains(node.name) || is_named_by_an_event(whole_, node.name) ||
        kinds.insert(kind_of(node, workloads)).second)
      names.push_back(node.name);
  }
  return names;
}

// What befalls a DaemonSet's pod on one node is nothing to those on the others, and each node that comes and goes
// multiplies the states. The idle one is there to be struck instead.
std::vector<Slice> Cutter::node_after_node(Slice all, const Surroundings& around) const {
  const std::vector<size_t> places = take_nodes(whole_, *around.turnover, 1, false, all.excerpt.cluster);
  std::vector<Slice> slices(places.size(), all);
  for (size_t index = 0; index < places.size(); ++index) {
    kube::Cluster& cluster = slices[index].excerpt.cluster;
    const kube::Node& node = all.excerpt.cluster.nodes[index];
    slices[index].nodes = {places[index]};
    cluster.nodes = {node};
    if (copies(1) > 1 || is_upgraded() || node.zone) cluster.nodes.push_back(idle_node());
    std::erase_if(cluster.workloads.front().present,
                  [&](const kube::PresentPod& pod) { return pod.node_name != node.name; });
    for (kube::ClusterEvent& event : cluster.events) {
      if (!event.node_name.empty() && event.node_name != node.name) event = {};
    }
    cluster.pods = pod_slots(cluster);
    fill_tables(slices[index], around, is_upgraded());
  }
  return slices;
}

std::vector<Slice> Cutter::named(const kube::Members& family, const Surroundings& around, bool sums_daemons) const {
  Slice slice = placeless("models/slices/named.kr", family, around);
  kube::Cluster& cluster = slice.excerpt.cluster;
  std::int64_t pods = 0;
  bool has_daemons = false;
  for (const size_t index : family) {
    const bool is_daemon = is_daemon_set(whole_, whole_.workloads[index]);
    has_daemons = has_daemons || is_daemon;
    pods += is_daemon ? 1 : slot_count(whole_, index);
  }
  const bool every_node = has_daemons && (sums_daemons || family.size() > 1 || !cluster.budgets.empty());
  // A volume that is attached to one node keeps a pod on another waiting.
  const std::int64_t alike = copies(pods) + (cluster.claims.empty() ? 0 : 1);
  if (has_daemons && !every_node && cluster.claims.empty() && around.exposure.nodes_go &&
      cluster.workloads.front().pod.node_name.empty())
    return node_after_node(std::move(slice), around);
  if (!is_upgraded() || has_daemons || alike > 2) return {with_nodes(std::move(slice), alike, every_node, around)};

  // An upgrade moves every pod. So it pays to settle first which node is drained: all the others can then be one.
  std::vector<Slice> slices;
  const auto upgrade = std::ranges::find_if(cluster.events, [](const kube::ClusterEvent& event) {
    return event.kind == kube::EventKind::Drains && event.node_name.empty();
  });
  for (const std::string& node : nodes_to_drain(cluster.workloads, around.turnover->grows)) {
    upgrade->node_name = node;
    slices.push_back(with_nodes(slice, 1, false, around));
  }
  return slices;
}

bool Cutter::is_rollout_of_daemons(const kube::Members& family) const {
  const kube::Cluster cluster = kube::excerpt_of(whole_, family).cluster;
  return family.size() > 1 && cluster.budgets.empty() && cluster.claims.empty() &&
         is_daemon_set(cluster, cluster.workloads.front());
}

Slice Cutter::daemons(const kube::Members& family, const Surroundings& around, bool may_be_held_up) const {
  Slice slice = placeless("models/slices/daemons.kr", family, around);
  // It takes two nodes for one to serve while the other is updated.
  const std::int64_t alike = copies(1) + (slice.excerpt.cluster.services.empty() ? 0 : 1);
  slice = with_nodes(std::move(slice), alike, false, around);
  slice.inputs["rollout_may_be_held_up"] = {may_be_held_up};
  return slice;
}

bool Cutter::is_lone_cron_job(const kube::Members& family) const {
  if (!whole_.workloads[family.front()].job) return false;
  const kube::Cluster cluster = kube::excerpt_of(whole_, family).cluster;
  return cluster.budgets.empty() && cluster.claims.empty() && cluster.cron_jobs.size() == 1;
}

Slice Cutter::job_slot(size_t workload, const Surroundings& around) const {
  return with_nodes(placeless("models/slices/job_slot.kr", {workload}, around), copies(slot_count(whole_, workload)),
                    false, around);
}

Slice Cutter::schedule(const kube::Members& family, bool jobs_end) const {
  Slice slice = placeless("models/slices/schedule.kr", family, {});
  kube::Cluster& cluster = slice.excerpt.cluster;
  leave_out_nodes(cluster);
  cluster.pods = pod_slots(cluster);
  fill_tables(slice, {}, false);
  slice.inputs["jobs_are_sure_to_end"] = {jobs_end};
  return slice;
}

// A node that has recovered, and holds none of the pods, is as good as new.
std::int64_t Cutter::copies(std::int64_t pods) const { return 1 + strikes_.lasting + std::min(strikes_.passing, pods); }

bool Cutter::has_only_nameless_pods(const kube::Members& family) const {
  const kube::Workload& first = whole_.workloads[family.front()];
  return std::ranges::all_of(family, [&](size_t index) {
    const kube::Workload& workload = whole_.workloads[index];
    if (!workload.of_app || !first.of_app || workload.of_app->app != first.of_app->app) return false;
    const auto is_followed = [&](size_t claim) { return whole_.claims[claim].is_followed(); };
    if (std::ranges::any_of(all_claims_of(workload), is_followed)) return false;
    const bool keeps_pods = app_of(whole_, workload)->workload == index || workload.of_app->starting_replicas > 0;
    return std::ranges::all_of(workload.present, [&](const kube::PresentPod& pod) {
      return pod.deleted_by.empty() && !pod.own_labels && (keeps_pods || pod.terminating);
    });
  });
}

// Pods with the same answer have the same life.
std::string Cutter::start_of(const kube::PresentPod& pod, const kube::Workload& workload) const {
  std::string start = fmt::format("{:d}{:d}{:d}{:d}", pod.running, pod.ready, pod.stuck, pod.terminating);
  const auto node = std::ranges::find(whole_.nodes, pod.node_name, &kube::Node::name);
  if (node == whole_.nodes.end()) return start;
  return start + (is_named_by_an_event(whole_, node->name) ? '!' + node->name : kind_of(*node, {workload}));
}

std::vector<Life> Cutter::lives(size_t workload, const Surroundings& around, bool may_be_scaled_down) const {
  Slice new_pod = placeless("models/slices/life.kr", {workload}, around);
  make_lone_replica(new_pod.excerpt);
  std::vector<Life> lives{{new_pod}};
  std::map<std::string, size_t> by_start;
  for (const kube::PresentPod& pod : whole_.workloads[workload].present) {
    const auto [entry, is_new] = by_start.emplace(start_of(pod, new_pod.excerpt.cluster.workloads[0]), lives.size());
    if (is_new) lives.emplace_back(Life{new_pod}).slice.excerpt.cluster.workloads.front().present = {pod};
    lives[entry->second].unready_pods += is_unready(pod) ? 1 : 0;
  }
  const bool may_lose_nodes = node_failures(whole_, 1) > 0 || std::ranges::any_of(whole_.nodes, &kube::Node::lost);
  const Exposure to_losses{.nodes_go = around.exposure.nodes_go && may_lose_nodes,
                           .may_leave_no_node = around.exposure.may_leave_no_node};
  for (auto& [life, unready_pods] : lives) {
    kube::Cluster& cluster = life.excerpt.cluster;
    life.nodes = take_nodes(whole_, {.grows = around.turnover->grows}, copies(1), false, cluster);
    add_idle_node(cluster);
    keep_one_slot(cluster);
    fill_tables(
        life,
        {.shortage = around.shortage, .exposure = to_losses, .reliance = {.unmet_needs = around.reliance.unmet_needs}},
        false);
    life.inputs["pods_are_deleted"] = {may_be_scaled_down || is_upgraded() || around.exposure.to_evictions()};
  }
  return lives;
}

Slice Cutter::counted(const kube::Members& family, const Surroundings& around, const std::vector<Fate>& fates,
                      std::optional<std::int64_t> most_changing, bool is_one_on_a_node) const {
  Slice slice = placeless("models/slices/counted.kr", family, around);
  kube::Cluster& cluster = slice.excerpt.cluster;
  if (most_changing && cluster.quotas.empty() && (family.size() > 1 || cluster.apps.front().hpa))
    slice.limit = limit_replicas(cluster, 0, *most_changing).value_or("");
  kube::AppKind& kind = cluster.apps.front().kind;
  const bool has_identities = kind == kube::AppKind::StatefulSet;
  if (has_identities) kind = kube::AppKind::ReplicaSet;
  cluster.apps.front().ordered = false;
  std::int64_t most_pods = most_replicas(cluster.apps.front());
  Data::List fate_table;
  for (size_t index = 0; index < family.size(); ++index) {
    kube::Workload& workload = cluster.workloads[index];
    most_pods = std::max({most_pods, std::ssize(workload.present), workload.of_app.value().starting_replicas});
    fate_table.push_back(fate_data(fates[index], workload.present));
    // Whether the first event waits for such a pod depends on more than is counted.
    cluster.starts_settled = cluster.starts_settled && std::ranges::all_of(workload.present, is_ready);
    workload.present.clear();
  }
  leave_out_nodes(cluster);
  keep_one_slot(cluster);
  keep_only_the_end_of_faults(cluster.faults);
  fill_tables(slice, around, is_upgraded());
  slice.inputs["most_pods"] = {std::max<std::int64_t>(most_pods, 1) * std::ssize(family)};
  slice.inputs["counts_are_lowered"] = {!slice.limit.empty()};
  slice.inputs["drain_finds_one_pod"] = {is_one_on_a_node};
  slice.inputs["pods_have_identities"] = {has_identities};
  slice.inputs["fates"] = {std::move(fate_table)};
  return slice;
}

Slice Cutter::race(size_t workload, size_t node, const Racer& racer) const {
  Slice slice{"models/slices/race.kr", kube::excerpt_of(whole_, {workload}), {node}};
  kube::Cluster& cluster = slice.excerpt.cluster;
  const kube::Node& original = whole_.nodes[node];
  cluster.nodes = {{.name = original.name, .spare = original.spare && racer.node_starts}, idle_node()};
  cluster.nodes.back().scale_down_disabled = true;
  if (original.pool) {
    cluster.pools = {whole_.pools[*original.pool]};
    cluster.nodes.front().pool = 0;
  }
  if (whole_.autoscaler) cluster.autoscaler = kube::Autoscaler{whole_.autoscaler->release};
  keep_only_what_races(cluster.workloads.front(), original.name);
  make_lone_replica(slice.excerpt);
  cluster.services.clear();
  cluster.claims.clear();
  cluster.apps.front().replicas = racer.has_a_pod ? 1 : 0;
  cluster.cron_jobs.clear();
  cluster.events.clear();
  for (kube::Fault& fault : cluster.faults)
    fault.allowed = fault.allowed && fault.name != "image-pull" && fault.name != "container-crash";
  keep_one_slot(cluster);
  fill_tables(slice, {}, false);
  slice.inputs["pods_are_deleted"] = {true};
  slice.inputs["pod_keeps_its_node"] = {racer.keeps_its_node};
  slice.inputs["pod_has_a_budget"] = {racer.has_a_budget};
  slice.inputs["node_may_be_deleted"] = {std::ranges::any_of(whole_.events, [](const kube::ClusterEvent& event) {
    return event.kind == kube::EventKind::Deletes && concerns_nodes(event);
  })};
  return slice;
}

}  // namespace kr::slices
