#include "kube/tables/miniature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kube/objects/relations.hpp"

namespace kr::kube {
namespace {

// What must stay the same of a number of pods, set against the replicas.
enum class Share : std::uint8_t { None, Some, All, More };

Share share_of(std::int64_t pods, std::int64_t replicas) {
  if (pods <= 0) return Share::None;
  if (pods < replicas) return Share::Some;
  return pods == replicas ? Share::All : Share::More;
}

std::int64_t in_proportion(std::int64_t pods, std::int64_t before, std::int64_t after) {
  if (pods <= 0 || before == after) return pods;
  if (pods >= before) return pods == before ? after : after + 1;
  return std::clamp<std::int64_t>((pods * after + before / 2) / before, 1, std::max<std::int64_t>(after - 1, 1));
}

std::int64_t required_by(const DisruptionBudget& budget, std::int64_t replicas) {
  if (budget.min_available) return rounded_up(*budget.min_available, replicas);
  if (!budget.max_unavailable) return 0;
  return std::max<std::int64_t>(replicas - rounded_up(*budget.max_unavailable, replicas), 0);
}

std::string written(const Amount& amount) { return fmt::format("{}{}", amount.value, amount.percent ? "%" : ""); }

class Miniature {
 public:
  Miniature(Cluster& cluster, size_t app, std::int64_t size)
      : cluster_(cluster), app_(cluster.apps[app]), templates_(templates_of(cluster, app)) {
    sizes_[app_.replicas] = 0;
    for (const Change& change : app_.changes) sizes_[change.replicas.value_or(app_.replicas)] = 0;
    if (app_.hpa) sizes_.insert({{app_.hpa->min_replicas, 0}, {app_.hpa->max_replicas, 0}});
    std::int64_t next = size;
    for (auto& [before, after] : sizes_) {
      after = std::min(before, next);
      next = std::max(next, after + 1);
    }
  }

  // Tries it all on copies first.
  std::optional<std::vector<std::string>> make() {
    if (largest_before() == largest_after() || is_in_mid_rollout()) return {};
    for (const size_t index : templates_) {
      Workload& copy = workloads_.emplace_back(cluster_.workloads[index]);
      if (!copy.of_app || !shrink_present(copy) || !shrink_rollout(*copy.of_app)) return {};
    }
    for (size_t index = 0; index < cluster_.budgets.size(); ++index) {
      if (!shrink_budget(index)) return {};
    }
    for (size_t i = 0; i < templates_.size(); ++i) cluster_.workloads[templates_[i]] = std::move(workloads_[i]);
    for (auto& [index, budget] : budgets_) cluster_.budgets[index] = std::move(budget);
    app_.replicas = sizes_.at(app_.replicas);
    for (Change& change : app_.changes) {
      if (change.replicas) change.replicas = sizes_.at(*change.replicas);
    }
    if (std::optional<Hpa>& hpa = app_.hpa) {
      hpa->min_replicas = sizes_.at(hpa->min_replicas);
      hpa->max_replicas = sizes_.at(hpa->max_replicas);
    }
    return changes_;
  }

 private:
  [[nodiscard]] std::int64_t largest_before() const { return sizes_.rbegin()->first; }
  [[nodiscard]] std::int64_t largest_after() const { return sizes_.rbegin()->second; }
  [[nodiscard]] std::int64_t scaled(std::int64_t pods) const {
    return in_proportion(pods, largest_before(), largest_after());
  }

  template <typename Predicate>
  [[nodiscard]] bool at_every_size(const Predicate& agrees) const {
    return std::ranges::all_of(sizes_,
                               [&](const auto& size) { return size.first == 0 || agrees(size.first, size.second); });
  }

  [[nodiscard]] bool is_in_mid_rollout() const {
    return std::ranges::any_of(templates_, [&](size_t index) {
      const Workload& workload = cluster_.workloads[index];
      return index != app_.workload &&
             (!workload.present.empty() || (workload.of_app && workload.of_app->starting_replicas > 0));
    });
  }

  void note(const std::string& change) {
    if (std::ranges::count(changes_, change) == 0) changes_.push_back(change);
  }

  [[nodiscard]] bool stands_out(const Workload& workload, const PresentPod& pod) const {
    const auto node = std::ranges::find(cluster_.nodes, pod.node_name, &Node::name);
    return !pod.ready || pod.terminating || !pod.deleted_by.empty() || is_named_by_an_event(cluster_, pod.node_name) ||
           (node != cluster_.nodes.end() && !is_open_to(workload, *node));
  }

  bool shrink_present(Workload& workload) const {
    const std::int64_t after = sizes_.at(app_.replicas);
    const auto is_ordinary = [&](const PresentPod& pod) { return !stands_out(workload, pod); };
    std::vector<PresentPod> kept;
    if (app_.kind == AppKind::StatefulSet) {
      std::ranges::copy_if(workload.present, std::back_inserter(kept),
                           [&](const PresentPod& pod) { return pod.ordinal < after; });
      const auto may_go = [&](const PresentPod& pod) {
        return pod.ordinal < after || (pod.ordinal < app_.replicas && is_ordinary(pod));
      };
      if (!std::ranges::all_of(workload.present, may_go)) return false;
    } else {
      const std::int64_t terminating = std::ranges::count_if(workload.present, &PresentPod::terminating);
      const std::int64_t ordinary = std::ranges::count_if(workload.present, is_ordinary);
      const std::int64_t active = std::ssize(workload.present) - terminating;
      std::int64_t room = in_proportion(active, app_.replicas, after) - (active - ordinary);
      if (room < std::min<std::int64_t>(ordinary, 1)) return false;
      std::ranges::copy_if(workload.present, std::back_inserter(kept),
                           [&](const PresentPod& pod) { return !is_ordinary(pod) || room-- > 0; });
    }
    workload.present = std::move(kept);
    return true;
  }

  bool shrink_rollout(Template& rollout) {
    rollout.starting_replicas = in_proportion(rollout.starting_replicas, app_.replicas, sizes_.at(app_.replicas));
    if (templates_.size() == 1 || rollout.strategy != Strategy::RollingUpdate) return true;
    const Template original = rollout;
    const auto keeps_outcome = [&](const Template& small) {
      return at_every_size([&](std::int64_t before, std::int64_t after) {
        const auto unavailable = [](const Template& of, std::int64_t replicas) {
          return std::min(share_of(unavailable_of(of, replicas), replicas), Share::All);
        };
        return (surge_of(original, before) > 0) == (surge_of(small, after) > 0) &&
               unavailable(original, before) == unavailable(small, after) &&
               share_of(original.partition, before) == share_of(small.partition, after);
      });
    };
    rollout.max_surge = {scaled(surge_of(original, largest_before()))};
    rollout.max_unavailable = {scaled(unavailable_of(original, largest_before()))};
    rollout.partition = scaled(original.partition);
    if (!keeps_outcome(rollout)) rollout = original;
    if (app_.kind == AppKind::Deployment) note("maxSurge " + written(rollout.max_surge));
    note("maxUnavailable " + written(rollout.max_unavailable));
    if (rollout.partition > 0) note(fmt::format("partition {}", rollout.partition));
    return keeps_outcome(rollout);
  }

  // A StatefulSet's pods on a lost node stay unready for good. Whether they use up a budget's slack must not change.
  [[nodiscard]] bool outlasts_alike(std::int64_t slack_before, std::int64_t slack_after) const {
    const Fault* loss = allowed_fault(cluster_, "node-loss");
    const std::int64_t lost =
        (loss != nullptr ? loss->most.value_or(kMostSlots) : 0) + std::ranges::count_if(cluster_.nodes, &Node::lost);
    return app_.kind != AppKind::StatefulSet || lost == 0 || (slack_before > lost) == (slack_after > lost);
  }

  bool shrink_budget(size_t index) {
    const DisruptionBudget& original = cluster_.budgets[index];
    const auto is_covered = [&](const Workload& workload) { return matches(original.selector, workload); };
    const auto covered = std::ranges::count_if(workloads_, is_covered);
    if (covered == 0 || (!original.min_available && !original.max_unavailable)) return true;
    // The slack of a budget that covers other pods too, or only some templates, is no function of the replicas.
    if (covered != std::ssize(workloads_) || covered != std::ranges::count_if(cluster_.workloads, is_covered)) {
      return false;
    }
    // With pods that never become Ready, every one that is counts, and so does the node that it is on.
    const auto has_broken_pods = [](const Workload& workload) {
      return is_broken(workload) || std::ranges::any_of(workload.present, &PresentPod::stuck);
    };
    if (std::ranges::any_of(workloads_, has_broken_pods)) return false;
    const auto keeps_outcome = [&](const DisruptionBudget& small) {
      return at_every_size([&](std::int64_t before, std::int64_t after) {
        const std::int64_t was = required_by(original, before);
        const std::int64_t is = required_by(small, after);
        return share_of(was, before) == share_of(is, after) && (was == 0 || outlasts_alike(before - was, after - is));
      });
    };
    DisruptionBudget small = original;
    const std::int64_t required = scaled(required_by(original, largest_before()));
    const bool is_minimum = original.min_available.has_value();
    std::optional<Amount>& amount = is_minimum ? small.min_available : small.max_unavailable;
    amount = Amount{is_minimum ? required : largest_after() - required};
    if (keeps_outcome(small)) {
      note(fmt::format("{} {} in PodDisruptionBudget {}", is_minimum ? "minAvailable" : "maxUnavailable", amount->value,
                       original.origin.name));
      budgets_.emplace(index, std::move(small));
      return true;
    }
    return keeps_outcome(original);
  }

  Cluster& cluster_;
  App& app_;
  std::vector<size_t> templates_;
  std::map<std::int64_t, std::int64_t> sizes_;  // Each count of replicas that it ever has, and what that becomes.
  std::vector<Workload> workloads_;
  std::map<size_t, DisruptionBudget> budgets_;
  std::vector<std::string> changes_;
};

}  // namespace

std::optional<std::vector<std::string>> shrink_app(Cluster& cluster, size_t app, std::int64_t size) {
  return Miniature(cluster, app, size).make();
}

}  // namespace kr::kube
