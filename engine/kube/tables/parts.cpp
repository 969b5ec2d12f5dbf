#include "kube/tables/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/nodes.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/slots.hpp"
#include "kube/tables/inputs.hpp"
#include "kube/tables/node_classes.hpp"
#include "kube/tables/split.hpp"

namespace kr::kube {
namespace {

// The library only ever says these, and the loader has already matched the labels.
bool is_only_for_show(const std::string& field) {
  static const std::set<std::string> fields{"name",  "namespace", "owner_name", "origin",
                                            "image", "labels",    "most_labels"};
  return fields.contains(field);
}

struct ShapeWriter {
  std::string text;

  void field(const std::string& name, const Data& data) {
    if (!is_only_for_show(name)) return std::visit(*this, data.value);
    // An entry with no name only fills a place.
    const auto* word = std::get_if<std::string>(&data.value);
    text += word != nullptr && word->empty() ? '-' : '+';
  }

  void operator()(std::monostate /*nothing*/) { text += '_'; }
  void operator()(bool truth) { text += truth ? 't' : 'f'; }
  void operator()(std::int64_t number) { text += fmt::format("{},", number); }
  void operator()(const std::string& word) { text += fmt::format("{}:{}", word.size(), word); }
  void operator()(const Origin& /*origin*/) {}
  void operator()(const Data::List& list) {
    text += '[';
    for (const Data& element : list) std::visit(*this, element.value);
    text += ']';
  }
  void operator()(const Data::Record& record) {
    text += '{';
    for (const Data::Field& each : record) field(each.name, each.data);
    text += '}';
  }
};

std::string shape_of(const Inputs& inputs) {
  ShapeWriter writer;
  for (const auto& [name, data] : inputs) writer.field(name, data);
  return std::move(writer.text);
}

Part make_part(Cluster cluster) {
  Part part;
  for (const Workload& workload : cluster.workloads) {
    const auto is_listed = [&](const Origin& origin) { return is_same_name(origin, workload.origin); };
    if (std::ranges::none_of(part.workloads, is_listed)) part.workloads.push_back(workload.origin);
  }
  try {
    check_node_count(cluster.nodes.size());
    cluster.pods = pod_slots(cluster);
  } catch (const InputError& error) {
    part.too_large = error.diagnostic();
    part.size = SIZE_MAX;
    return part;
  }
  part.inputs = model_inputs(cluster);
  part.shape = shape_of(part.inputs);
  // The autoscaler treats one namespace differently.
  for (const Workload& workload : cluster.workloads) {
    if (cluster.autoscaler) part.shape += workload.origin.name_space == "kube-system" ? 's' : 'u';
  }
  part.size = cluster.pods.size() * (kMostSlots + 1) + cluster.nodes.size();
  return part;
}

bool has_any_of(const Cluster& cluster, const Members& members, const std::vector<Origin>& wanted) {
  return std::ranges::any_of(members, [&](size_t index) {
    const auto is_it = [&](const Origin& origin) { return is_same_name(origin, cluster.workloads[index].origin); };
    return std::ranges::any_of(wanted, is_it);
  });
}

bool is_behind(const Workload& workload, const Origin& object, const Cluster& cluster) {
  const auto is_its_budget = [&](const DisruptionBudget& budget) {
    return is_same_name(budget.origin, object) && matches(budget.selector, workload);
  };
  const bool is_its_pod = object.kind == "Pod" && object.name_space == workload.origin.name_space &&
                          std::ranges::count(workload.present, object.name, &PresentPod::name) > 0;
  return is_its_pod || is_same_name(object, workload.origin) || std::ranges::any_of(cluster.budgets, is_its_budget);
}

// Unlike a budget or an affinity, this tie is written in no manifest. Only scarce resources are still requested.
void warn_of_contention(const Cluster& reduced, const Part& part, Notes& notes) {
  constexpr size_t kFewWorkloads = 3;
  std::set<std::string> scarce;
  for (const Workload& workload : reduced.workloads) {
    for (const auto& [name, amount] : workload.pod.requests) scarce.insert(name);
  }
  if (scarce.empty() || part.workloads.size() <= kFewWorkloads) return;
  notes.warnings.push_back(printable(fmt::format(
      "{} could use up a node's {}, so they are checked together, which may take very long; on made-up nodes, such as "
      "with --nodes 3, there is room for all",
      describe(part), join({scarce.begin(), scarce.end()}, " or "))));
}

std::vector<Part> parts_of(const Cluster& cluster, const Division& division, Notes& notes) {
  if (!division.is_separable || (!division.splits && division.workloads.empty())) {
    return {make_part(cluster)};
  }
  std::vector<Members> sets = independent_sets(cluster, division.settings);
  if (!division.workloads.empty()) {
    std::erase_if(sets, [&](const Members& members) { return !has_any_of(cluster, members, division.workloads); });
  }
  if (!division.splits) {
    Members all;
    for (const Members& members : sets) all.insert(all.end(), members.begin(), members.end());
    std::ranges::sort(all);
    return {make_part(restricted_to(cluster, all))};
  }
  std::vector<Part> parts;
  for (const Members& members : sets) {
    Cluster part = restricted_to(cluster, members);
    // An autoscaler goes by sizes and counts of nodes.
    if (!cluster.autoscaler && !is_indivisible(cluster)) reduce_nodes(part);
    parts.push_back(make_part(part));
    if (!is_indivisible(cluster)) warn_of_contention(part, parts.back(), notes);
  }
  return parts;
}

}  // namespace

std::string describe(const Part& part) {
  std::vector<std::string> names;
  names.reserve(part.workloads.size());
  for (const Origin& origin : part.workloads) names.push_back(origin.kind + " " + origin.name);
  return printable(abridged(names));
}

std::vector<Origin> workloads_behind(const std::vector<Origin>& objects, const Cluster& cluster) {
  std::vector<Origin> found;
  for (const Origin& object : objects) {
    const size_t before = found.size();
    for (const Workload& workload : cluster.workloads) {
      if (is_behind(workload, object, cluster)) found.push_back(workload.origin);
    }
    if (found.size() == before) {
      refuse("nothing-to-check", fmt::format("nothing to check: {} {} has no pods", object.kind, object.name), {},
             "choose a workload");
    }
  }
  return found;
}

std::vector<Part> divide(const Cluster& cluster, const Division& division, Notes& notes) {
  std::vector<Part> parts = parts_of(cluster, division, notes);
  std::ranges::stable_sort(parts, {}, &Part::size);
  if (const std::optional<Diagnostic>& refusal = parts.front().too_large) throw InputError(*refusal);
  return parts;
}

}  // namespace kr::kube
