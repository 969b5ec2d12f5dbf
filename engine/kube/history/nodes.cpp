#include "kube/history/nodes.hpp"

#include <fmt/core.h>

#include "kube/objects/relations.hpp"
#include "kube/remedies/patch.hpp"

namespace kr::kube::history {
namespace {

using Versions = std::vector<const WatchEvent*>;

// A Node that is deleted and made again is the same node.
std::map<std::string, Versions> versions_by_name(const History& history) {
  std::map<std::string, Versions> versions;
  for (const Life* life : history.of("Node")) {
    for (const WatchEvent& event : *life) versions[event.object.origin.name].push_back(&event);
  }
  return versions;
}

bool is_removal(const Taint& taint) {
  return taint.key == "ToBeDeletedByClusterAutoscaler" || taint.key.starts_with("karpenter.sh/disrupt");
}

bool is_unreachable(const WatchEvent& node) { return static_cast<bool>(node.condition("Ready", "Unknown")); }

// A watch lists the Nodes that exist under the version of their last change, which can be later than a pod's.
bool joins_later(const WatchEvent& node, const History& history) {
  const auto created = [](const WatchEvent& event) { return event["metadata"]["creationTimestamp"].text(); };
  return std::ranges::any_of(history.of("Pod"), [&](const Life* pod) {
    const WatchEvent& first = pod->front();
    return first.index < node.index && first["spec"]["nodeName"].empty() && created(first) <= created(node);
  });
}

class NodeObserver {
 public:
  NodeObserver(size_t index, const Versions& versions, Cluster& cluster, Script& script)
      : index_(index), versions_(versions), cluster_(cluster), script_(script) {}

  void run(bool is_absent, NodeStart& start) {
    Node& node = cluster_.nodes[index_];
    node.lost = is_unreachable(*versions_.front());
    add_taint_marks(node);
    add_label_marks(node);
    if (is_absent) start.absent.insert(index_);
    View before = view_of(is_absent ? nullptr : versions_.front());
    for (const auto& [cell, value] : before) {
      if (cell.field == "marked" && value) start.marked.insert(cell.index);
    }
    before[node_cell(index_, "unreachable")] = before[node_cell(index_, "being_removed")] = false;
    for (const WatchEvent* event : versions_) {
      const View now = view_of(event->deleted ? nullptr : event);
      const bool comes_or_goes = now.at(node_cell(index_, "registered")) != before.at(node_cell(index_, "registered"));
      for (const auto& [cell, value] : now) {
        if (value != before.at(cell)) observe(*event, cell, value, comes_or_goes);
      }
      before = now;
    }
  }

  // The workloads that select the node under some of its labels, and not under others.
  [[nodiscard]] const std::set<size_t>& sometimes_selecting() const { return sometimes_selecting_; }

 private:
  using View = std::map<Cell, bool>;

  [[nodiscard]] bool has_remover() const { return cluster_.autoscaler || !cluster_.pools.empty(); }

  // Less those that the model has as fields of a node.
  [[nodiscard]] std::set<Taint> plain_taints(const WatchEvent& node) const {
    std::set<Taint> taints;
    for (const Taint& taint : read_taints(node["spec"]["taints"])) {
      if (taint.key != "node.kubernetes.io/unschedulable" && taint.key != "node.kubernetes.io/unreachable" &&
          !(is_removal(taint) && has_remover())) {
        taints.insert(taint);
      }
    }
    return taints;
  }

  void add_mark(ClusterEvent event) {
    event.name = event.node_name = cluster_.nodes[index_].name;
    event.kind = EventKind::Taints;
    marks_.push_back(cluster_.events.size());
    cluster_.events.push_back(std::move(event));
  }

  void add_taint_marks(Node& node) {
    std::map<Taint, size_t> uses;
    for (const WatchEvent* event : versions_) {
      for (const Taint& taint : plain_taints(*event)) ++uses[taint];
    }
    node.taints.clear();
    for (const auto& [taint, count] : uses) {
      count == versions_.size() ? node.taints.push_back(taint) : add_mark({.taint = taint});
    }
  }

  [[nodiscard]] bool selects(size_t workload, const WatchEvent& node) const {
    return cluster_.workloads[workload].pod.selector.selects(node.object.origin.name,
                                                             read_labels(node["metadata"]["labels"]));
  }

  void add_label_marks(const Node& node) {
    const Field first = (*versions_.front())["metadata"]["labels"];
    for (const WatchEvent* event : versions_) {
      const Field labels = (*event)["metadata"]["labels"];
      if (labels.same_as(first)) continue;
      for (const std::string& key : topology_keys(cluster_)) {
        if (!labels[key].same_as(first[key]))
          labels[key].fail("unmodelled-edit",
                           fmt::format("changes, and Node {} cannot move to another domain in the model", node.name));
      }
      for (size_t workload = 0; workload < cluster_.workloads.size(); ++workload) {
        if (selects(workload, *event) != selects(workload, *versions_.front())) sometimes_selecting_.insert(workload);
      }
    }
    for (const size_t workload : sometimes_selecting_) add_mark({.unselects = workload});
  }

  // Null for a Node that does not exist.
  [[nodiscard]] View view_of(const WatchEvent* node) const {
    const bool exists = node != nullptr;
    View view{{node_cell(index_, "registered"), exists},
              {node_cell(index_, "cordoned"), exists && (*node)["spec"]["unschedulable"].boolean()},
              {node_cell(index_, "unreachable"), exists && is_unreachable(*node)},
              {node_cell(index_, "being_removed"),
               exists && has_remover() && std::ranges::any_of(read_taints((*node)["spec"]["taints"]), is_removal)}};
    for (const size_t mark : marks_) {
      const ClusterEvent& event = cluster_.events[mark];
      view[event_cell(mark, "marked")] = exists && (event.taint ? plain_taints(*node).contains(*event.taint)
                                                                : !selects(event.unselects.value(), *node));
    }
    return view;
  }

  [[nodiscard]] std::string describe(const Cell& cell, bool value) const {
    if (cell.field == "cordoned") return value ? "is cordoned" : "is uncordoned";
    if (cell.field == "unreachable") return value ? "is unreachable" : "is reachable again";
    if (cell.field == "being_removed") return value ? "is tainted for deletion" : "is no longer tainted for deletion";
    const ClusterEvent& mark = cluster_.events[cell.index];
    if (!mark.taint) return "gets other labels";
    return fmt::format("{} the taint {}:{}", value ? "gets" : "loses", mark.taint->key, mark.taint->effect);
  }

  void observe(const WatchEvent& event, const Cell& cell, bool value, bool comes_or_goes) {
    const std::string coming = event.deleted ? "is deleted" : "is created";
    Observation& observation = script_.changes_at(event, comes_or_goes ? coming : describe(cell, value));
    observation.changes.push_back({cell, value ? 1 : 0});
    if (cell.field == "registered") allow_outside(observation, value ? "register_node" : "delete_node");
    if (cell.field == "cordoned") observation.outside_actions.emplace_back("outside.toggle_cordon");
    if (cell.field == "marked") observation.outside_actions.emplace_back("outside.toggle_mark");
    if (cell.field != "unreachable" || !value) return;
    observation.advice = script_.unless_allowed("node-outage", "a node that stops answering");
    for (size_t slot = 0; slot < cluster_.pods.size(); ++slot)
      observation.side_effects.push_back({pod_cell(slot, "ready"), 0});
  }

  size_t index_;
  const Versions& versions_;
  Cluster& cluster_;
  Script& script_;
  std::vector<size_t> marks_;
  std::set<size_t> sometimes_selecting_;
};

// Its marks then say when the nodes in `further` are not selected.
void widen_selector(NodeSelector& selector, std::set<std::string> further, const std::vector<Node>& nodes) {
  for (const Node& node : nodes) {
    if (selector.selects(node.name, node.labels)) further.insert(node.name);
  }
  selector = {.always = {{.key = "metadata.name", .values = std::move(further), .on_node_name = true}}};
}

}  // namespace

void take_real_nodes(const History& history, Recipe& recipe) {
  std::vector<Field>& documents = recipe.manifests;
  const std::map<std::string, Versions> versions = versions_by_name(history);
  const std::vector<Object> objects = read_objects(documents);
  Patch replaced;
  bool has_nodes = !versions.empty();
  for (const Object& object : objects) {
    if (!object.is("", "Node")) continue;
    has_nodes = true;
    if (versions.contains(object.origin.name)) replaced.push_back(removal(Spot(object)));
  }
  if (!has_nodes && recipe.nodes.documents.empty()) {
    refuse("no-nodes", "neither the manifests nor the history have any Node", {}, "add the history of Nodes");
  }
  documents = patched(documents, replaced);
  if (!versions.empty()) recipe.nodes = {};
  for (const auto& [name, events] : versions) documents.push_back(events.front()->object.root);
}

NodeStart observe_nodes(const History& history, Cluster& cluster, Script& script, Notes& notes) {
  const std::map<std::string, Versions> versions = versions_by_name(history);
  NodeStart start;
  if (versions.empty()) return start;
  std::map<size_t, std::set<std::string>> further_nodes;
  for (size_t index = 0; index < cluster.nodes.size(); ++index) {
    for (const char* field : {"registered", "cordoned", "unreachable", "being_removed"})
      script.follow(node_cell(index, field));
    const Node& node = cluster.nodes[index];
    const auto real = versions.find(node.name);
    if (real == versions.end()) {
      start.absent.insert(index);
      if (!node.spare)
        notes.warnings.push_back(remark_on(node.origin, "the history has no such Node, so it is left out"));
      continue;
    }
    NodeObserver observer(index, real->second, cluster, script);
    observer.run(joins_later(*real->second.front(), history), start);
    for (const size_t workload : observer.sometimes_selecting()) further_nodes[workload].insert(node.name);
  }
  for (const auto& [workload, names] : further_nodes)
    widen_selector(cluster.workloads[workload].pod.selector, names, cluster.nodes);
  return start;
}

}  // namespace kr::kube::history
