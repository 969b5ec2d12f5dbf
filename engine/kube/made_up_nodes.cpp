#include "kube/made_up_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "kube/nodes.hpp"
#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;
using LabelValue = std::optional<std::string>;  // Nothing for a label that is absent.

// A made-up node's hostname label is its name.
bool concerns_name(const Requirement& requirement) {
  return requirement.on_node_name || requirement.key == kHostnameLabel;
}

bool asks_for_name(const Requirement& requirement) {
  return concerns_name(requirement) && requirement.relation == Operator::In;
}

bool asks_for_name(const NodeSelector& selector) {
  const auto asks = [](const Term& term) {
    return std::ranges::any_of(term, [](const Requirement& requirement) { return asks_for_name(requirement); });
  };
  return asks(selector.always) || std::ranges::any_of(selector.alternatives, asks);
}

Term conjunction(Term first, const Term& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The values worth trying for one label, the least surprising first.
std::vector<LabelValue> candidates(const LabelValue& usual, const Term& demands) {
  using Limits = std::numeric_limits<std::int64_t>;
  std::vector<LabelValue> values{usual, std::nullopt};
  for (const Requirement& demand : demands) {
    if (demand.relation == Operator::In) values.insert(values.end(), demand.values.begin(), demand.values.end());
    if (demand.relation == Operator::Gt || demand.relation == Operator::Lt) {
      const std::int64_t bound =
          std::clamp(parse_integer(*demand.values.begin()).value_or(0), Limits::min() + 1, Limits::max() - 1);
      values.emplace_back(std::to_string(demand.relation == Operator::Gt ? bound + 1 : bound - 1));
    }
  }
  values.emplace_back("made-up");
  return values;
}

std::optional<Labels> labels_meeting(const Term& demands, const std::string& name) {
  std::map<std::string, Term> by_key;
  for (const Requirement& demand : demands) {
    if (!concerns_name(demand)) {
      by_key[demand.key].push_back(demand);
    } else if (!demand.accepts(name)) {
      return {};
    }
  }
  Labels labels{{kHostnameLabel, name}, {"kubernetes.io/os", "linux"}, {"kubernetes.io/arch", "amd64"}};
  for (const auto& entry : by_key) {
    const Term& on_key = entry.second;
    const auto usual = labels.extract(entry.first);
    const std::vector<LabelValue> values = candidates(usual ? LabelValue(usual.mapped()) : std::nullopt, on_key);
    const auto chosen = std::ranges::find_if(values, [&](const LabelValue& value) {
      return std::ranges::all_of(on_key, [&](const Requirement& demand) { return demand.accepts(value); });
    });
    if (chosen == values.end()) return {};
    if (*chosen) labels[entry.first] = **chosen;
  }
  return labels;
}

class Planner {
 public:
  // False if no node could suit the pod's selector.
  bool accommodate(const PodTemplate& pod) {
    if (!pod.node_name.empty()) return adapt(named(pod.node_name), pod.selector);
    for (Draft& draft : drafts_) {
      if (adapt(draft, pod.selector)) return true;
    }
    for (const std::string& name : names_for(pod.selector)) {
      if (Draft draft{{name}}; adapt(draft, pod.selector)) {
        add(std::move(draft));
        return true;
      }
    }
    return false;
  }

  void reserve(const std::string& name) { named(name); }

  std::vector<Node> finish(bool with_twin) {
    if (drafts_.empty()) reserve(free_names().front());
    if (with_twin) {
      Draft twin = drafts_.front();
      twin.node.labels[kHostnameLabel] = twin.node.name = free_names().front();
      add(std::move(twin));
    }
    std::vector<Node> nodes;
    nodes.reserve(drafts_.size());
    for (const Draft& draft : drafts_) nodes.push_back(draft.node);
    return nodes;
  }

 private:
  struct Draft {
    Node node;
    Term demands{};  // Of the workloads that count on this node.
  };

  static bool adapt(Draft& draft, const NodeSelector& selector) {
    for (const Term& alternative : selector.alternatives) {
      Term demands = conjunction(conjunction(draft.demands, selector.always), alternative);
      if (std::optional<Labels> labels = labels_meeting(demands, draft.node.name)) {
        draft.node.labels = std::move(*labels);
        draft.demands = std::move(demands);
        return true;
      }
    }
    return false;
  }

  void add(Draft draft) {
    check_node_count(drafts_.size() + 1);
    drafts_.push_back(std::move(draft));
  }

  [[nodiscard]] bool is_taken(const std::string& name) const {
    return std::ranges::any_of(drafts_, [&](const Draft& draft) { return draft.node.name == name; });
  }

  Draft& named(const std::string& name) {
    for (Draft& draft : drafts_) {
      if (draft.node.name == name) return draft;
    }
    add({{.name = name, .labels = labels_meeting({}, name).value_or(Labels{})}});
    return drafts_.back();
  }

  // Never empty.
  [[nodiscard]] std::vector<std::string> free_names() const {
    std::vector<std::string> names;
    for (size_t number = 1; number <= kMostSlots + 1; ++number) {
      if (std::string name = fmt::format("node-{}", number); !is_taken(name)) names.push_back(std::move(name));
    }
    return names;
  }

  [[nodiscard]] std::vector<std::string> names_for(const NodeSelector& selector) const {
    std::vector<std::string> names = free_names();
    for (const Term& alternative : selector.alternatives) {
      for (const Requirement& demand : conjunction(selector.always, alternative)) {
        if (!asks_for_name(demand)) continue;
        for (const std::string& name : demand.values) {
          if (names.size() < 2 * kMostSlots && !is_taken(name)) names.push_back(name);
        }
      }
    }
    return names;
  }

  std::vector<Draft> drafts_;
};

}  // namespace

std::vector<Node> make_up_nodes(const Cluster& cluster, Notes& notes) {
  Planner planner;
  const auto accommodate_those = [&](const auto& in_turn) {
    for (const Workload& workload : cluster.workloads) {
      if (workload.job && workload.job->slot > 0) continue;  // Its pods are like those of the first slot.
      if (in_turn(workload.pod) && !planner.accommodate(workload.pod)) {
        notes.warnings.push_back(
            remark_on(workload.origin, "no node could be made up to suit its nodeSelector and node affinity"));
      }
    }
  };
  // Pods that need a node of a certain name go first, so that the rest can share those nodes.
  accommodate_those([](const PodTemplate& pod) { return !pod.node_name.empty(); });
  for (const Daemon& daemon : cluster.daemons) {
    if (!daemon.pod.node_name.empty()) planner.reserve(daemon.pod.node_name);
  }
  accommodate_those([](const PodTemplate& pod) { return pod.node_name.empty() && asks_for_name(pod.selector); });
  accommodate_those([](const PodTemplate& pod) { return pod.node_name.empty() && !asks_for_name(pod.selector); });

  std::vector<Node> nodes = planner.finish(cluster.autoscaler.has_value());
  for (const Daemon& daemon : cluster.daemons) {
    if (std::ranges::all_of(nodes, [&](const Node& node) { return daemon_requests({daemon}, node).empty(); })) {
      notes.warnings.push_back(remark_on(daemon.origin, "selects none of the made-up nodes"));
    }
  }
  return nodes;
}

}  // namespace kr::kube
