#include "driver/review/questions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/gate/questions.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/relations.hpp"

namespace kr::review {
namespace {

constexpr const char* kBudgetIsRespected = "disruption_budget_respected";

bool rolls_out(const kube::App& app, const kube::Cluster& cluster) {
  if (!app.workload || app.kind == kube::AppKind::ReplicaSet) return false;
  return (app.kind == kube::AppKind::DaemonSet || most_replicas(app) > 0) &&
         cluster.workloads[*app.workload].of_app.value_or(kube::Template{}).strategy != kube::Strategy::OnDelete;
}

}  // namespace

Questions::Questions(const kube::Cluster& cluster, const syntax::Program& program,
                     const std::vector<std::string>& asked)
    : asked_(asked), has_evictors_(has_controller_over_all(cluster)) {
  using Kind = syntax::Declaration::Kind;
  for (const syntax::File& file : program.files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      const std::string& name = declaration.name.text;
      const bool is_usual = name == kServicesStayAvailable || (!declaration.optional && name != kBudgetIsRespected);
      if (declaration.kind < Kind::Invariant || declaration.replaces ||
          !(asked.empty() ? is_usual : std::ranges::count(asked, name) > 0))
        continue;
      (declaration.kind == Kind::Reachable ? at_rest_ : failing_).push_back(name);
    }
  }
  for (const kube::App& app : cluster.apps) {
    if (rolls_out(app, cluster)) rolling_apps_.push_back(app.origin);
  }
  std::set<std::string> zones;
  for (const kube::Node& node : cluster.nodes) zones.insert(kube::zone_in(node.labels));
  zones.erase("");
  has_zones_ = zones.size() > 1 || !has_given_nodes(cluster);
  is_of_a_dump_ = has_given_nodes(cluster) && std::ranges::any_of(cluster.workloads, [](const kube::Workload& each) {
                    return each.of_app && !each.present.empty();
                  });
}

// Each source of trouble multiplies the runs of every other, so these have a question to themselves.
Question Questions::with_removers_apart(Question question) const {
  if (has_evictors_ && question.name != gate::kAutoscalers) question.settings["removers_act"] = {"false"};
  return question;
}

// A Service of one replica is bound to be down at times.
Question Questions::failing(Question question) const {
  question.properties = failing_;
  question.settings[kube::kMinServiceReplicas] = {"2"};
  return with_removers_apart(std::move(question));
}

// A property that the user has named can fail the review.
Question Questions::advising(Question question, std::vector<std::string> properties) const {
  std::erase_if(properties, [&](const std::string& name) {
    return !asked_.empty() && (name != kServicesStayAvailable || std::ranges::count(asked_, name) == 0);
  });
  question.properties = std::move(properties);
  question.settings.erase(kube::kMinServiceReplicas);
  question.is_advice = true;
  question.effort = kube::Effort::Brief;
  return with_removers_apart(std::move(question));
}

std::vector<Question> Questions::of_the_whole(const std::vector<Origin>& apps) const {
  const std::vector<std::string> of_disruptions{kServicesStayAvailable, "spread_is_kept", kBudgetIsRespected};
  const std::vector<std::string> of_losses{kServicesStayAvailable, "replicas_converge"};
  Question install = failing({gate::kInstall, is_of_a_dump_ ? "with the cluster left as it is" : "on a plain install"});
  install.properties.insert(install.properties.end(), at_rest_.begin(), at_rest_.end());
  const Question drain = failing({.name = gate::kDrain, .occasion = "when a node is drained", .events = {"drain:any"}});
  std::vector<Question> all{
      failing({.name = gate::kUpgrade, .occasion = "when the nodes are upgraded in turn", .events = {"drain:each"}}),
      drain, install, advising(drain, of_disruptions),
      advising({.name = gate::kNodeLoss, .occasion = "when a node is lost", .faults = {"node-loss=1"}}, of_losses)};
  if (!apps.empty()) {
    all.push_back(advising(rollout_of(apps), of_disruptions));
    // Proxies multiply the states, and any way of stopping a pod will show this.
    all.push_back(advising(rollout_of(apps), {"requests_reach_live_pods"}));
  }
  if (has_evictors_) {
    const Question scaling = failing({gate::kAutoscalers, "when nodes are scaled down or pods are rebalanced"});
    all.insert(all.begin(), scaling);
    all.push_back(advising(scaling, {kServicesStayAvailable, kBudgetIsRespected}));
  }
  if (has_zones_) {
    all.push_back(
        advising({.name = gate::kZoneLoss, .occasion = "when a zone is lost", .faults = {"zone-loss=1"}}, of_losses));
  }
  return all;
}

Question Questions::rollout_of(const std::vector<Origin>& apps) const {
  Question question{gate::kRollout, apps.size() == 1
                                        ? fmt::format("when {} {} is rolled out", apps[0].kind, apps[0].name)
                                        : "when the apps are rolled out"};
  if (apps.size() == 1) question.rolled_out = apps.front();
  for (const Origin& app : apps)
    question.events.push_back(fmt::format("restart:{}/{}/{}", app.kind, app.name_space, app.name));
  return failing(std::move(question));
}

Question Questions::drain_of(const std::string& node) const {
  return failing({.name = gate::kDrain,
                  .occasion = fmt::format("when {} is drained", node),
                  .events = {"drain:" + node},
                  .node = node});
}

Question Questions::change_to(const std::string& target) const {
  return with_removers_apart({gate::kChange, "when this change is rolled out", failing_, {"sync:" + target}});
}

}  // namespace kr::review
