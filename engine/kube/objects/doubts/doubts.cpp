#include "kube/objects/doubts/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "kube/objects/doubts/dependents.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/references.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"

namespace kr::kube {
namespace {

LabelSelector at_its_widest(LabelSelector selector) {
  if (selector.requirements) std::erase_if(*selector.requirements, reads_a_label_of_one_pod);
  return selector;
}

class WorkloadFinder {
 public:
  explicit WorkloadFinder(const Cluster& cluster) : cluster_(cluster) {
    for (size_t index = 0; index < cluster.workloads.size(); ++index) {
      const Workload& workload = cluster.workloads[index];
      behind_.emplace(identity_of(workload.origin), index);
      for (const PresentPod& pod : workload.present)
        behind_.emplace(Identity{"Pod", workload.origin.name_space, pod.name}, index);
      if (const App* app = app_of(cluster, workload); app != nullptr && app->hpa)
        behind_.emplace(identity_of(app->hpa->origin), index);
    }
  }

  // Each once, however many templates it has.
  [[nodiscard]] std::vector<Origin> under(const Influence& influence) const {
    std::map<Identity, Origin> found;
    const auto add = [&](const Origin& origin) { found.emplace(identity_of(origin), origin); };
    std::vector<LabelSelector> selectors = influence.selectors;
    for (const Origin& target : influence.targets) {
      const auto [first, last] = behind_.equal_range(identity_of(target));
      std::for_each(first, last, [&](const auto& entry) { add(cluster_.workloads[entry.second].origin); });
      if (first == last && influence.reaches_unmodelled_targets) add(target);
      for (const DisruptionBudget& budget : cluster_.budgets) {
        if (is_same_name(budget.origin, target)) selectors.push_back(at_its_widest(budget.selector));
      }
    }
    if (influence.makes_pods) {
      const std::string& name_space = influence.causes.front().name_space;
      const auto meets_them = [&](const PodTerm* term) {
        return term->selector.selects(name_space, *influence.makes_pods);
      };
      for (const DisruptionBudget& budget : cluster_.budgets) {
        if (budget.selector.selects(name_space, *influence.makes_pods)) selectors.push_back(budget.selector);
      }
      for (const Workload& workload : cluster_.workloads) {
        if (has_given_nodes(cluster_) || std::ranges::any_of(terms_of(workload.pod), meets_them)) add(workload.origin);
      }
    }
    for (const LabelSelector& selector : selectors) {
      for (const Workload& workload : cluster_.workloads) {
        if (matches_any_pod(selector, workload)) add(workload.origin);
      }
    }
    std::vector<Origin> workloads;
    workloads.reserve(found.size());
    for (const auto& [identity, origin] : found) workloads.push_back(origin);
    return workloads;
  }

 private:
  const Cluster& cluster_;
  std::multimap<Identity, size_t> behind_;
};

std::string acceptance_of(const Origin& cause) {
  return printable(cause.name.empty() ? cause.kind : cause.kind + "/" + cause.name);
}

}  // namespace

void check_acceptance(const Setting& acceptance) {
  const std::string& text = acceptance.text;
  if (text.empty() || text.starts_with('/') || text.ends_with('/') || std::ranges::count(text, '/') > 2) {
    refuse("bad-value", fmt::format("cannot ignore '{}'", text), acceptance.span,
           "write KIND, KIND/NAME or KIND/NAMESPACE/NAME");
  }
}

bool is_accepted(const Origin& object, const std::vector<Setting>& acceptances) {
  return std::ranges::any_of(acceptances, [&](const Setting& acceptance) {
    const size_t slash = acceptance.text.find('/');
    return names_kind(acceptance.text.substr(0, slash), object.kind) &&
           (slash == std::string::npos || names_object(acceptance.text.substr(slash + 1), object));
  });
}

void settle_doubts(const Cluster& cluster, const std::vector<Setting>& acceptances, Notes& notes) {
  if (notes.influences.empty()) return;
  const WorkloadFinder finder(cluster);
  const Dependents dependents(cluster);
  std::set<std::string> told;
  std::vector<std::string> accepted;
  for (const Influence& influence : std::exchange(notes.influences, {})) {
    const auto accepts = [&](const Origin& cause) { return is_accepted(cause, acceptances); };
    std::vector<Origin> workloads = finder.under(influence);
    const bool is_new = told.insert(influence.remark).second;
    if (std::ranges::any_of(influence.causes, accepts)) {
      if (is_new && !workloads.empty()) accepted.push_back(influence.remark);
      continue;
    }
    if (is_new) notes.ignored.push_back(influence.remark);
    if (workloads.empty()) continue;
    notes.doubts.push_back({influence.remark, "accept that with --ignore " + acceptance_of(influence.causes.front()),
                            influence.sway, dependents.added_to(std::move(workloads), influence.sway)});
  }
  if (!accepted.empty()) notes.assumptions.push_back("Accepted with --ignore: " + abridged(accepted, "; ") + ".");
}

}  // namespace kr::kube
