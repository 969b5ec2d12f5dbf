#include "kube/tables/workload_tables.hpp"

#include <algorithm>
#include <array>

#include "kube/tables/tables.hpp"

namespace kr::kube {

using tables::enumerator;
using tables::list_of;
using tables::number;
using tables::number_or_none;
using tables::Record;
using tables::set_of;

namespace {

Data response_set(const std::set<Response>& possible) {
  return list_of(std::array{Response::Count, Response::Ignore, Response::FailJob, Response::FailIndex},
                 [&](Response response) { return Data{possible.contains(response)}; });
}

Data responses_data(const Responses& responses) {
  return list_of(std::array{responses.plain, responses.crashed, responses.disrupted, responses.both}, response_set);
}

Data revision_data(const CronRevision& revision) {
  return {Record{{"applied_by", number_or_none(revision.applied_by)},
                 {"concurrency", {revision.concurrency}},
                 {"suspended", {revision.suspended}},
                 {"shortest_gap", {revision.shortest_gap}},
                 {"longest_gap", {revision.longest_gap}},
                 {"starting_deadline", {revision.starting_deadline}}}};
}

Data amount_data(const std::optional<Amount>& amount) {
  return amount ? Data{Record{{"value", {amount->value}}, {"percent", {amount->percent}}}} : Data{};
}

Data success_policy_data(const std::optional<SuccessPolicy>& policy) {
  if (!policy) return {};
  return {Record{{"fewest_successes", {policy->fewest_successes}}, {"most_successes", {policy->most_successes}}}};
}

}  // namespace

Data job_data(const Job& job, bool is_template) {
  return {Record{{"suspended", {job.suspended}},
                 {"parallelism", {job.parallelism}},
                 {"completions", {job.completions}},
                 {"work_queue", {job.work_queue}},
                 {"backoff_limit", {job.backoff_limit}},
                 {"indexed", {job.indexed}},
                 {"limit_per_index", number_or_none(job.limit_per_index)},
                 {"max_failed_indexes", number_or_none(job.max_failed_indexes)},
                 {"success_policy", success_policy_data(job.success_policy)},
                 {"replaces_only_failed", {job.replaces_only_failed}},
                 {"active_deadline", {job.active_deadline}},
                 {"has_failure_policy", {job.has_failure_policy}},
                 {"responses", responses_data(job.responses)},
                 {"cron_job", number_or_none(job.cron_job)},
                 {"revision", number(job.revision)},
                 {"slot", number(job.slot)},
                 {"is_template", {is_template}},
                 {"succeeded", {job.succeeded}},
                 {"failed", {job.failed}},
                 {"keeps_pods", {job.keeps_pods}}}};
}

Data cron_job_data(const CronJob& cron_job) {
  return {Record{{"name", {cron_job.origin.name}},
                 {"namespace", {cron_job.origin.name_space}},
                 {"origin", {cron_job.origin}},
                 {"revisions", list_of(cron_job.revisions, revision_data)},
                 {"deleted_by", set_of(cron_job.deleted_by)}}};
}

Data app_data(const App& app) {
  Data::List changes;
  for (const Change& change : app.changes) {
    changes.resize(std::max(changes.size(), change.event + 1));
    changes[change.event] = {Record{{"template", number_or_none(change.workload)},
                                    {"replicas", number_or_none(change.replicas)},
                                    {"deletes", {change.deletes}}}};
  }
  return {Record{{"kind", enumerator(app.kind, {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"})},
                 {"name", {app.origin.name}},
                 {"namespace", {app.origin.name_space}},
                 {"origin", {app.origin}},
                 {"is_template", {app.is_template}},
                 {"template", number_or_none(app.workload)},
                 {"replicas", {app.replicas}},
                 {"spare_replicas", {app.spare_replicas}},
                 {"ordered", {app.ordered}},
                 {"changes", {std::move(changes)}},
                 {"installed_by", number_or_none(app.installed_by)},
                 {"awaited_by", set_of(app.awaited_by)}}};
}

Data template_data(const Template& of_app, const Conduct& conduct) {
  const bool may_be_overdue = std::max(conduct.ready_after, conduct.probes.soonest_pass) > of_app.progress_deadline;
  return {Record{{"app", number(of_app.app)},
                 {"strategy", enumerator(of_app.strategy, {"RollingUpdate", "Recreate", "OnDelete"})},
                 {"max_surge", amount_data(of_app.max_surge)},
                 {"max_unavailable", amount_data(of_app.max_unavailable)},
                 {"partition", {of_app.partition}},
                 {"min_ready", {of_app.min_ready}},
                 {"progress_deadline", {may_be_overdue ? of_app.progress_deadline : kUnbounded}},
                 {"starting_replicas", {of_app.starting_replicas}}}};
}

Data budget_data(const DisruptionBudget& budget, const RelationTables& relations) {
  return {Record{{"name", {budget.origin.name}},
                 {"namespace", {budget.origin.name_space}},
                 {"origin", {budget.origin}},
                 {"matches", relations.matches(budget.selector)},
                 {"min_available", amount_data(budget.min_available)},
                 {"max_unavailable", amount_data(budget.max_unavailable)},
                 {"selects_unscaled_leftover", {budget.selects_unscaled_leftover}},
                 {"selects_bare_leftover", {budget.selects_bare_leftover}},
                 {"always_allows_unready", {budget.always_allows_unready}},
                 {"applied_by", number_or_none(budget.applied_by)},
                 {"deleted_by", set_of(budget.deleted_by)}}};
}

}  // namespace kr::kube
