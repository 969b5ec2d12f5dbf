// The entries of models/tables/workloads.kr.
#pragma once

#include "kube/tables/relation_tables.hpp"

namespace kr::kube {

Data job_data(const Job& job, bool is_template);
Data cron_job_data(const CronJob& cron_job);
Data app_data(const App& app);
Data template_data(const Template& of_app, const Conduct& conduct);
Data budget_data(const DisruptionBudget& budget, const RelationTables& relations);

}  // namespace kr::kube
