#include "cli/prompt/resources.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "base/text.hpp"

namespace kr::prompt {
namespace {

// Each column is an expression over the library's variables.
struct View {
  std::vector<std::string> names;  // The plural first.
  std::string parameter;
  std::string exists;
  std::vector<std::pair<std::string, std::string>> columns;
  std::string origin{};  // Of a kind that has namespaces, unless its name has that already.
};

View app_view(const std::string& kind, std::vector<std::string> names) {
  const auto pods = [](const std::string& test) {
    return fmt::format("count p: Pod {{ belongs_to(pods[p].workload, a) && {} }}", test);
  };
  View view{std::move(names),
            "a: App",
            fmt::format("apps[a].kind == AppKind.{} && app[a].template != none", kind),
            {{"NAME", "apps[a].name"},
             {"CURRENT", pods("active(p)")},
             {"READY", pods("healthy(p)")},
             {"UP-TO-DATE", pods("active(p) && is_current(pods[p].workload)")}},
            "apps[a].origin"};
  if (kind != "DaemonSet") view.columns.insert(view.columns.begin() + 1, {"DESIRED", "app[a].replicas"});
  return view;
}

std::vector<View> all_views() {
  return {
      {{"nodes", "node", "no"},
       "n: Node",
       "node[n].registered",
       {{"NAME", "n"},
        {"STATUS",
         R"(if node[n].unreachable { if node[n].cordoned { "NotReady,SchedulingDisabled" } else { "NotReady" } }
                      else if node[n].cordoned { "Ready,SchedulingDisabled" } else { "Ready" })"},
        {"TO-BE-DELETED", "node[n].removal_taint"},
        {"MACHINE", "machine[n]"}}},
      {{"pods", "pod", "po"},
       "p: Pod",
       "pod[p].phase != Phase.Absent",
       {{"NAME", "p"},
        // Readiness is recorded only where something depends on it.
        {"READY", R"(if pod[p].ready || (!readiness_matters(p) && active(p) && !spec(p).never_ready
                       && pod[p].container.state == Container.Running) { "1/1" } else { "0/1" })"},
        {"STATUS", R"(if terminating(p) { "Terminating" } else if pod[p].phase == Phase.Succeeded { "Completed" }
                      else if pod[p].phase == Phase.Failed || pod[p].container.state == Container.Crashed { "Error" }
                      else if pod[p].container.state == Container.BackingOff { "CrashLoopBackOff" }
                      else if pod[p].phase == Phase.Running { "Running" }
                      else if worker[p].pull_back_off > 0s { "ImagePullBackOff" }
                      else if worker[p].admitted { "ContainerCreating" } else { "Pending" })"},
        {"RESTARTS", "pod[p].container.restarts"},
        {"NODE", "pod[p].node"}}},
      app_view("Deployment", {"deployments", "deployment", "deploy"}),
      app_view("ReplicaSet", {"replicasets", "replicaset", "rs"}),
      app_view("StatefulSet", {"statefulsets", "statefulset", "sts"}),
      app_view("DaemonSet", {"daemonsets", "daemonset", "ds"}),
      {{"jobs", "job"},
       "w: Workload",
       "jobs[w] != JobPhase.Absent",
       {{"NAME", "workloads[w].name"},
        {"STATUS", "jobs[w]"},
        {"COMPLETIONS", "job_of(w).completions"},
        {"SUCCEEDED", "job.tally[w].succeeded"},
        {"FAILED", "job.tally[w].failed"}},
       "workloads[w].origin"},
      {{"cronjobs", "cronjob", "cj"},
       "c: CronJob",
       "cron_revision[c] != none",
       {{"NAME", "cron_jobs[c].name"},
        {"SUSPEND", "in_force(c).suspended"},
        {"ACTIVE", "count w: Workload { made_by(w, c) && in_progress(w) }"}},
       "cron_jobs[c].origin"},
      {{"poddisruptionbudgets", "poddisruptionbudget", "pdb"},
       "b: Budget",
       "b in budget_exists",
       {{"NAME", "budgets[b].name"},
        {"HEALTHY", "healthy_pods(b)"},
        {"DESIRED", "desired_healthy(b)"},
        {"ALLOWED DISRUPTIONS", "max(0, healthy_pods(b) - desired_healthy(b))"}},
       "budgets[b].origin"},
      {{"customs", "custom"},
       "r: Custom",
       "custom[r].present",
       {{"NAME", "customs[r].name"},
        {"KIND", "customs[r].kind"},
        {"STATUS", "custom[r].status"},
        {"DELETING", "custom[r].deleting"}},
       "customs[r].origin"},
  };
}

explore::Query query_for(const View& view) {
  explore::Query query{view.parameter, view.exists};
  for (const auto& column : view.columns) query.values.push_back('(' + column.second + ')');
  query.origin = view.origin;
  return query;
}

}  // namespace

std::vector<std::string> resource_kinds() {
  std::vector<std::string> kinds;
  for (const View& view : all_views()) kinds.push_back(view.names.front());
  return kinds;
}

std::vector<explore::Rows> resource_tables(explore::Design& design, const std::string& kind) {
  std::vector<View> views = all_views();
  if (!kind.empty())
    std::erase_if(views,
                  [&](const View& view) { return std::ranges::count(view.names, boost::to_lower_copy(kind)) == 0; });
  if (views.empty()) {
    refuse("unknown-name", fmt::format("there is no kind '{}' to get", kind), {},
           suggest_or_list(kind, resource_kinds(), "kinds"));
  }
  std::vector<explore::Rows> tables;
  for (const View& view : views) {
    auto [rows, origins] = explore::survey(design, query_for(view));
    if (rows.empty()) continue;
    for (size_t at = 0; at < origins.size(); ++at) {
      const std::string& name_space = origins[at].name_space;
      if (!name_space.empty() && name_space != "default") rows[at][0].insert(0, name_space + '/');
    }
    for (std::vector<std::string>& row : rows) {
      std::ranges::replace(row, std::string("none"), std::string("<none>"));
      if (kind.empty()) row[0] = view.names[1] + '/' + row[0];
    }
    std::vector<std::string>& headings = *rows.emplace(rows.begin());
    for (const auto& column : view.columns) headings.push_back(column.first);
    tables.push_back(std::move(rows));
  }
  return tables;
}

}  // namespace kr::prompt
