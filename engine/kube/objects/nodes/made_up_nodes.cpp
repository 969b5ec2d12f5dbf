#include "kube/objects/nodes/made_up_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "kube/objects/nodes/machine_sizes.hpp"
#include "kube/objects/nodes/node_labels.hpp"
#include "kube/objects/nodes/node_needs.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/storage/claims.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;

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

NodeSelector with_label(NodeSelector selector, const std::string& key, const std::string& value) {
  selector.always.push_back({key, Operator::In, {value}});
  return selector;
}

class Planner {
 public:
  Planner(size_t most, std::vector<NodePool> pools) : most_(most), pools_(std::move(pools)) {}

  [[nodiscard]] size_t size() const { return drafts_.size(); }

  void reserve(const std::string& name, const NodeSelector& selector = {}) {
    auto draft = std::ranges::find(drafts_, name, &Draft::name);
    if (draft == drafts_.end()) draft = add({name});
    draft->is_asked_for = true;
    adapt(*draft, selector);
  }

  // Makes one more node suit the selector, from `next` on, and says whether it could.
  bool accommodate(const NodeSelector& selector, size_t& next) {
    while (next < drafts_.size()) {
      if (adapt(drafts_[next++], selector)) return true;
    }
    ++next;
    return add_for(selector);
  }

  void share_all(const NodeSelector& selector) {
    for (Draft& draft : drafts_) adapt(draft, selector);
  }

  // One like the first, or a plain one if there is none.
  void add_twin() {
    Draft twin{free_name(), drafts_.empty() ? Term{} : drafts_.front().demands};
    std::erase_if(twin.demands, concerns_name);
    add(std::move(twin));
  }

  [[nodiscard]] bool all_are_asked_for() const { return std::ranges::all_of(drafts_, &Draft::is_asked_for); }

  // Says whether that took a new node.
  bool provide(const NodeSelector& selector, size_t count) {
    const size_t before = size();
    size_t next = 0;
    while (count > 0 && accommodate(selector, next)) --count;
    return size() > before;
  }

  // Puts each node in a domain for good. Those that a selector confines choose first.
  void settle(const std::string& key, Domains domains) {
    const auto confines = [&](const Requirement& demand) {
      return demand.key == key && demand.relation == Operator::In;
    };
    std::map<std::string, int> uses;
    for (const bool is_confined : {true, false}) {
      for (Draft& draft : drafts_) {
        if (std::ranges::any_of(draft.demands, confines) != is_confined) continue;
        if (const std::optional<std::string> value = domain_for(draft, key, domains, uses)) {
          ++uses[*value];
          adapt(draft, with_label({}, key, *value));
        }
      }
    }
  }

  [[nodiscard]] std::vector<Node> nodes() const {
    std::vector<Node> nodes;
    nodes.reserve(drafts_.size());
    for (const Draft& draft : drafts_) {
      nodes.push_back(
          {.name = draft.name, .labels = labels_meeting(draft.demands, draft.name, pools_).value_or(Labels{})});
    }
    return nodes;
  }

 private:
  struct Draft {
    std::string name;
    Term demands{};  // Of the workloads that count on this node.
    bool is_asked_for = false;
  };

  bool adapt(Draft& draft, const NodeSelector& selector) const {
    const auto is_new = [&](const Requirement& demand) {
      return std::ranges::none_of(draft.demands, [&](const Requirement& old) {
        return old.key == demand.key && old.relation == demand.relation && old.values == demand.values;
      });
    };
    for (const Term& alternative : selector.alternatives) {
      Term demands = draft.demands;
      std::ranges::copy_if(conjunction(selector.always, alternative), std::back_inserter(demands), is_new);
      if (labels_meeting(demands, draft.name, pools_)) {
        draft.demands = std::move(demands);
        return true;
      }
    }
    return false;
  }

  // For a domain of its own: its name, or the least used value that its demands list. For a shared one: the most used.
  static std::optional<std::string> domain_for(const Draft& draft, const std::string& key, Domains domains,
                                               const std::map<std::string, int>& uses) {
    if (usual_labels(draft.name).contains(key)) return {};
    Term on_key = draft.demands;
    std::erase_if(on_key, [&](const Requirement& demand) { return demand.key != key; });
    std::vector<std::string> values{domains == Domains::One ? "made-up" : draft.name};
    for (const Requirement& demand : on_key) values.insert(values.end(), demand.values.begin(), demand.values.end());
    if (std::vector<std::string> real = real_values(key); !real.empty()) values = std::move(real);
    if (domains == Domains::One) {
      for (const auto& [value, count] : uses) values.push_back(value);
    }
    std::erase_if(values, [&](const std::string& value) {
      return !std::ranges::all_of(on_key, [&](const Requirement& demand) { return demand.accepts(value); });
    });
    if (values.empty()) return {};
    const auto use_of = [&](const std::string& value) { return uses.contains(value) ? uses.at(value) : 0; };
    return domains == Domains::One ? std::ranges::max(values, {}, use_of) : std::ranges::min(values, {}, use_of);
  }

  bool add_for(const NodeSelector& selector) {
    if (drafts_.size() >= most_) return false;
    const std::vector<std::string> names = names_for(selector);
    for (const std::string& name : names) {
      if (Draft draft{name, {}, asks_for_name(selector)}; adapt(draft, selector)) {
        add(std::move(draft));
        return true;
      }
    }
    return false;
  }

  static std::string numbered(size_t number) { return fmt::format("node-{}", number); }

  std::vector<Draft>::iterator add(Draft draft) {
    taken_.insert(draft.name);
    while (taken_.contains(numbered(first_free_))) ++first_free_;
    return drafts_.insert(drafts_.end(), std::move(draft));
  }

  [[nodiscard]] std::string free_name(const std::set<std::string>& avoided = {}) const {
    for (size_t number = first_free_;; ++number) {
      if (std::string name = numbered(number); !taken_.contains(name) && !avoided.contains(name)) return name;
    }
  }

  // One that the selector does not mention, and then those that it does.
  [[nodiscard]] std::vector<std::string> names_for(const NodeSelector& selector) const {
    constexpr size_t kMostNamesTried = 128;
    std::set<std::string> mentioned;
    for (const Term& alternative : selector.alternatives) {
      for (const Requirement& demand : conjunction(selector.always, alternative)) {
        if (concerns_name(demand)) mentioned.insert(demand.values.begin(), demand.values.end());
      }
    }
    std::vector<std::string> names{free_name(mentioned)};
    for (const std::string& name : mentioned) {
      if (names.size() < kMostNamesTried && !taken_.contains(name)) names.push_back(name);
    }
    return names;
  }

  size_t most_;
  std::vector<NodePool> pools_;
  std::vector<Draft> drafts_;
  std::set<std::string> taken_;
  size_t first_free_ = 1;
};

void reserve_named_nodes(const Cluster& cluster, Planner& planner) {
  for (const Workload& workload : cluster.workloads) {
    if (!workload.pod.node_name.empty()) planner.reserve(workload.pod.node_name, workload.pod.selector);
    for (const PresentPod& pod : workload.present) {
      if (!pod.node_name.empty()) planner.reserve(pod.node_name, workload.pod.selector);
    }
  }
  for (const Daemon& daemon : cluster.daemons) {
    if (!daemon.pod.node_name.empty()) planner.reserve(daemon.pod.node_name);
  }
  for (const ClusterEvent& event : cluster.events) {
    if (!event.node_name.empty()) planner.reserve(event.node_name);
  }
}

void cover_alternatives(const NodeSelector& selector, Planner& planner) {
  if (selector.alternatives.size() < 2) return;
  for (const Term& alternative : selector.alternatives) planner.provide({selector.always, {alternative}}, 1);
}

// A given volume is somewhere, and there a pod of its claim has to be able to go.
void reach_given_volumes(const Cluster& cluster, Planner& planner) {
  for (const Workload& workload : cluster.workloads) {
    for (const size_t index : all_claims_of(workload)) {
      const Claim& claim = cluster.claims[index];
      for (const size_t site : claim.site ? std::set{*claim.site} : claim.options) {
        NodeSelector there = workload.pod.selector;
        there.alternatives.clear();
        for (const Term& own : workload.pod.selector.alternatives) {
          for (const Term& of_site : cluster.sites[site].nodes.alternatives)
            there.alternatives.push_back(conjunction(own, of_site));
        }
        planner.provide(there, 1 + spare_nodes(cluster));
      }
    }
  }
}

// Each workload gets one node before any gets two, in case there are too few for all.
void accommodate_all(const Cluster& cluster, std::optional<size_t> count, Planner& planner) {
  struct Need {
    const NodeSelector* selector;
    size_t left;
    size_t next = 0;
  };
  std::vector<Need> needs;
  const size_t filled = count ? 0 : machines_filled(cluster);
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const PodTemplate& pod = cluster.workloads[index].pod;
    if (pod.node_name.empty()) needs.push_back({&pod.selector, count ? *count : nodes_needed(cluster, index, filled)});
  }
  // Pods that need a node of a certain name go first, so that the rest can share those nodes.
  std::stable_partition(needs.begin(), needs.end(), [](const Need& need) { return asks_for_name(*need.selector); });
  const auto serve_each = [&] {
    for (Need& need : needs) need.left = planner.accommodate(*need.selector, need.next) ? need.left - 1 : 0;
    std::erase_if(needs, [](const Need& need) { return need.left == 0; });
  };
  serve_each();
  // The rest would all go to a selector's first alternative, which may be a single domain.
  for (const Workload& workload : cluster.workloads) {
    if (workload.pod.node_name.empty() && !terms_of(workload.pod).empty())
      cover_alternatives(workload.pod.selector, planner);
  }
  while (!needs.empty()) serve_each();
}

// Nodes that suit the workload may be too few domains, if another's selector has put them in the same one.
bool add_domain(const Cluster& cluster, size_t index, const std::vector<Node>& nodes, Planner& planner) {
  const Workload& workload = cluster.workloads[index];
  const NodeSelector& selector = workload.pod.selector;
  for (const auto& [key, wanted] : domains_wanted(cluster, index)) {
    if (usual_labels({}).contains(key)) continue;
    if (const std::set<std::string> listed = values_listed(selector, key); !listed.empty() && listed.size() < wanted) {
      for (const std::string& value : listed) {
        if (planner.provide(with_label(selector, key, value), 1 + spare_nodes(cluster))) return true;
      }
      continue;
    }
    std::set<std::string> reached;
    for (const Node& node : nodes) {
      if (is_open_to(workload, node) && node.labels.contains(key)) reached.insert(node.labels.at(key));
    }
    if (reached.size() >= wanted) continue;
    NodeSelector elsewhere = selector;
    elsewhere.always.insert(elsewhere.always.end(), {{key, Operator::Exists}, {key, Operator::NotIn, reached}});
    if (planner.provide(elsewhere, 1)) return true;
  }
  return false;
}

// A workload needs nodes in each domain where the pods that it follows can be, though they use another pool.
bool add_node_to_follow(const Cluster& cluster, size_t index, const std::vector<Node>& nodes, Planner& planner) {
  const Workload& follower = cluster.workloads[index];
  const std::vector<PodTerm>& terms = follower.pod.affinity;
  if (terms.empty() || std::ranges::count(terms, kHostnameLabel, &PodTerm::topology_key) > 0) return false;
  const std::map<std::string, Domains> domains = domains_needed(cluster);
  const bool is_one_domain =
      std::ranges::all_of(terms, [&](const PodTerm& term) { return domains.at(term.topology_key) == Domains::One; });
  for (const Node& node : nodes) {
    const auto leads_there = [&](const Workload& other) {
      return is_open_to(other, node) && std::ranges::all_of(terms, [&](const PodTerm& term) {
               return matches(term.selector, other) && node.labels.contains(term.topology_key);
             });
    };
    if (std::ranges::none_of(cluster.workloads, leads_there) || (!is_one_domain && is_open_to(follower, node)))
      continue;
    NodeSelector beside = follower.pod.selector;
    for (const PodTerm& term : terms) beside = with_label(beside, term.topology_key, node.labels.at(term.topology_key));
    if (planner.provide(beside, is_one_domain ? nodes_needed(cluster, index, 0) : 1 + spare_nodes(cluster)))
      return true;
  }
  return false;
}

bool is_followed(const Cluster& cluster, const Workload& workload) {
  const auto counts_it = [&](const PodTerm& term) { return matches(term.selector, workload); };
  return std::ranges::any_of(cluster.workloads,
                             [&](const Workload& other) { return std::ranges::any_of(other.pod.affinity, counts_it); });
}

void form_domains(const Cluster& cluster, bool may_add_nodes, Planner& planner) {
  for (bool has_grown = true; has_grown;) {
    // A pod that has to follow others must be able to go wherever they do, and a DaemonSet to come to it.
    for (const Workload& workload : cluster.workloads) {
      if (!workload.pod.affinity.empty() || (is_daemon_set(cluster, workload) && is_followed(cluster, workload))) {
        planner.share_all(workload.pod.selector);
      }
    }
    for (const auto& [key, domains] : domains_needed(cluster)) planner.settle(key, domains);
    if (!may_add_nodes || planner.size() > kMostNodes) return;
    const std::vector<Node> nodes = planner.nodes();
    has_grown = false;
    for (size_t index = 0; index < cluster.workloads.size() && !has_grown; ++index) {
      if (!cluster.workloads[index].pod.node_name.empty()) continue;
      has_grown = add_domain(cluster, index, nodes, planner) || add_node_to_follow(cluster, index, nodes, planner);
    }
  }
}

void warn_of_the_unsuited(const Cluster& cluster, const std::vector<Node>& nodes, Notes& notes) {
  for (const Workload& workload : cluster.workloads) {
    if (workload.job && workload.job->slot > 0) continue;  // Its pods are like those of the first slot.
    const auto suits = [&](const Node& node) {
      return is_open_to(workload, node) && workload.pod.selector.selects(node.name, node.labels);
    };
    if (std::ranges::none_of(nodes, suits)) {
      notes.warnings.push_back(
          remark_on(workload.origin, "no node could be made up to suit its nodeSelector and node affinity"));
    }
    if (const std::string excess = excess_over_any_machine(workload.pod.requests); !excess.empty())
      notes.warnings.push_back(remark_on(workload.origin, excess));
  }
  for (const Daemon& daemon : cluster.daemons) {
    if (std::ranges::all_of(nodes, [&](const Node& node) { return daemon_requests({daemon}, node).empty(); })) {
      notes.warnings.push_back(remark_on(daemon.origin, "selects none of the made-up nodes"));
    }
  }
}

}  // namespace

std::vector<Node> make_up_nodes(const Cluster& given, const NodeChoice& choice, Notes& notes) {
  Cluster cluster = given;
  for (Workload& workload : cluster.workloads) workload.pod.selector = with_alternatives_merged(workload.pod.selector);
  const std::optional<size_t> exactly = choice.count;
  Planner planner(exactly.value_or(std::numeric_limits<size_t>::max()), cluster.pools);
  reserve_named_nodes(cluster, planner);
  if (exactly && planner.size() > *exactly) {
    refuse("too-few-nodes",
           fmt::format("pods and events name {} nodes, which is more than the {} asked for", planner.size(), *exactly),
           choice.span);
  }
  reach_given_volumes(cluster, planner);
  accommodate_all(cluster, exactly, planner);
  if (!exactly && cluster.autoscaler && planner.all_are_asked_for()) planner.add_twin();
  while (planner.size() < exactly.value_or(least_nodes(cluster))) planner.add_twin();
  form_domains(cluster, !exactly, planner);
  const size_t settled = planner.size();
  for (const Workload& workload : given.workloads) {
    if (workload.pod.node_name.empty()) cover_alternatives(workload.pod.selector, planner);
  }
  if (planner.size() > settled) form_domains(cluster, true, planner);

  std::vector<Node> nodes = planner.nodes();
  warn_of_the_unsuited(cluster, nodes, notes);
  return nodes;
}

}  // namespace kr::kube
