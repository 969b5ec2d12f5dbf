#include "driver/slices/whole.hpp"

#include <algorithm>
#include <numeric>

namespace kr::slices {
namespace {

using core::Int;
using placement::Tally;

constexpr Int kNone = -1;

// The tables and tallies that relate each workload, budget or node to each other are the bulk of what a check needs.
Inputs inputs_within(Budget& budget, const kube::Subject& subject) {
  const kube::Cluster& cluster = *subject.cluster;
  const std::uint64_t rows = cluster.workloads.size() + cluster.nodes.size();
  budget.reserve(rows * (rows + cluster.budgets.size()) * sizeof(core::Int));
  return inputs_of(subject);
}

}  // namespace

Whole::Whole(driver::Programs& programs, const kube::Subject& subject, Budget& budget)
    : cluster_(*subject.cluster),
      inputs_(inputs_within(budget, subject)),
      world_(programs.of(subject, "models/slices/whole.kr"), subject.settings, inputs_, budget),
      slots_(cluster_.workloads.size()) {
  for (size_t slot = 0; slot < cluster_.pods.size(); ++slot)
    slots_[cluster_.pods[slot].workload].push_back(static_cast<Int>(slot));
  for (Int node = 0; node < std::ssize(cluster_.nodes); ++node) {
    if (cluster_.nodes[node].spare) spare_nodes_.push_back(node);
  }
}

const evaluate::World::Function& Whole::function(const std::string& name) {
  const auto known = functions_.find(name);
  return (known != functions_.end() ? known : functions_.emplace(name, world_.function(name)).first)->second;
}

Int Whole::number(const std::string& name, std::initializer_list<Int> arguments) {
  return function(name).scalar(arguments);
}

std::vector<std::string> Whole::texts_in(const std::string& name) {
  const core::Type& element = *function(name).result().element;
  std::vector<std::string> texts;
  for (const Int cell : function(name)()) texts.push_back(world_.format(element, {&cell, 1}));
  return texts;
}

std::vector<std::string> Whole::listed_in(const std::string& name, std::vector<std::string> texts) {
  const std::vector<std::string> listed = texts_in(name);
  std::erase_if(texts, [&](const std::string& text) { return std::ranges::count(listed, text) == 0; });
  return texts;
}

bool Whole::lists_any(const std::string& name, const std::vector<std::string>& texts) {
  return !listed_in(name, texts).empty();
}

std::shared_ptr<const placement::Domains> Whole::domains(Int topology) {
  auto& known = domains_[topology];
  if (known) return known;
  std::vector<int> firsts(cluster_.nodes.size(), placement::kNoDomain);
  if (topology == kNone) std::iota(firsts.begin(), firsts.end(), 0);
  for (int node = 0; node < std::ssize(firsts); ++node) {
    if (firsts[node] != placement::kNoDomain) continue;
    const std::vector<Int> members = function("domain_of")({topology, node});
    for (size_t other = 0; other < members.size(); ++other) {
      if (members[other] != 0) firsts[other] = node;
    }
  }
  bool are_nodes = true;
  for (int node = 0; node < std::ssize(firsts); ++node)
    are_nodes = are_nodes && (firsts[node] == node || firsts[node] == placement::kNoDomain);
  std::set<size_t> own;
  for (const Int node : spare_nodes_) {
    if (topology == kNone || is_true("is_own_domain", {topology, node})) own.insert(node);
    are_nodes = are_nodes && (own.contains(node) || firsts[node] == placement::kNoDomain);
  }
  return known = std::make_shared<const placement::Domains>(
             placement::Domains{std::move(firsts), are_nodes, std::move(own)});
}

std::vector<Tally> Whole::tallies(size_t workload, bool grows) {
  const evaluate::World::Function& tally = function("tally");
  const std::vector<core::Type::Field>& fields = tally.result().fields;
  std::vector<Tally> demanding;
  for (Int index = 0; index < number("tally_count"); ++index) {
    const std::vector<Int> cells = tally({slots_[workload].front(), index, static_cast<Int>(grows)});
    const auto all_of = [&](std::string_view name) {
      const core::Type::Field& field = *std::ranges::find(fields, name, &core::Type::Field::name);
      return std::vector(cells.begin() + field.offset, cells.begin() + field.offset + field.type->cells);
    };
    const auto one = [&](std::string_view name) { return all_of(name).front(); };
    const auto demand = static_cast<Tally::Demand>(one("demand"));
    if (demand == Tally::Demand::Nothing) continue;
    const std::vector<Int> counted = all_of("counted");
    demanding.push_back({.demand = demand,
                         .domains = domains(one("topology")),
                         .weights = all_of("weights"),
                         .bounds = all_of("bounds"),
                         .skips_terminating = one("skips_terminating") != 0,
                         .is_kept_by_all = one("is_kept_by_all") != 0,
                         .is_checked_by_kubelet = one("is_checked_by_kubelet") != 0,
                         .excuses_the_first = one("excuses_the_first") != 0,
                         .counted = {counted.begin(), counted.end()},
                         .closed = static_cast<Tally::Closed>(one("closed")),
                         .min_domains = one("min_domains")});
    for (const Int node : spare_nodes_)
      demanding.back().when_removed[node] = number("weight_when_removed", {node, index});
  }
  return demanding;
}

const placement::NodeSet& Whole::reach(size_t workload, bool grows) {
  const auto [entry, is_new] = reaches_.try_emplace({workload, grows});
  if (is_new) {
    const std::vector<Int> cells = function("nodes_within_reach")({slots_[workload].front(), static_cast<Int>(grows)});
    entry->second.assign(cells.begin(), cells.end());
  }
  return entry->second;
}

}  // namespace kr::slices
