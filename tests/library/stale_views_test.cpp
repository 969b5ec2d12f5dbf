// What the workload controllers do when their caches trail their own writes, or their requests fail.
#include "library/job_text.hpp"

namespace support {
namespace {

constexpr const char* kOnce = "backoff_limit_respected";

std::string single_job() { return job_with("backoffLimit: 0,"); }

TEST_CASE("before 1.34, a cache of Jobs that is slower than the batch makes a finished Job run again", "[library]") {
  const Json again = verdict_on(single_job(), kOnce, "--kubernetes 1.32 --set controller_lag=unbounded", 1);
  CHECK(times_taken(again, "create_again") == 1);
  verdict_on(single_job(), kOnce, "--kubernetes 1.32 --set controller_lag=500ms", 0);
  verdict_on(single_job(), kOnce, "--kubernetes 1.32", 0);
  verdict_on(single_job(), kOnce, "--kubernetes 1.34 --set controller_lag=unbounded", 0);
  verdict_on(single_job(), kOnce, "--kubernetes 1.24 --set controller_lag=unbounded", 0);
  verdict_on(single_job(), "job_finishes", "--kubernetes 1.32 --set controller_lag=unbounded", 0);
}

TEST_CASE("before 1.36 it does that to an unfinished Job too, unless that is Indexed", "[library]") {
  const std::string spec = "backoffLimit: 0, completions: 2, parallelism: 1,";
  verdict_on(job_with(spec), kOnce, "--kubernetes 1.35 --set controller_lag=5s", 1);
  verdict_on(job_with(spec), kOnce, "--kubernetes 1.36 --set controller_lag=5s", 0);
  verdict_on(job_with(spec + "completionMode: Indexed,"), kOnce, "--kubernetes 1.35 --set controller_lag=5s", 0);
}

TEST_CASE("an older version in a cache undoes no expectation", "[library]") {
  Folder folder;
  const std::string history = GENERATE("1", "2");
  const std::string kind = GENERATE("Deployment", "DaemonSet", "StatefulSet");
  const std::string update = folder.write("new.yaml", AppText{.kind = kind, .image = "app:2"}.text());
  const Words command = split("check - --set watch_history=" + history);
  report_of(command + Words{"--event", "apply:" + update}, 0, {.input = node_text("a") + AppText{.kind = kind}.text()});
  if (kind == "Deployment") report_of(command, 0, {.input = single_job()});
}

TEST_CASE("a lost reply makes a Job create a second pod, if its next sync can come before its cache", "[library]") {
  const std::string error = "--fault api-error=1 ";
  CHECK(times_taken(verdict_on(single_job(), kOnce, error + "--set controller_lag=5s", 1), "create") == 2);
  verdict_on(single_job(), kOnce, error + "--kubernetes 1.27.2", 1);
  verdict_on(single_job(), kOnce, error + "--kubernetes 1.27.3", 0);
  verdict_on(single_job(), "job_succeeds", error + "--set controller_lag=5s", 0);
}

TEST_CASE("a restart makes a Job create a second pod only if a cache is further behind than the lease", "[library]") {
  verdict_on(single_job(), kOnce, "--fault controller-restart=1 --set controller_lag=15s", 0);
  verdict_on(single_job(), kOnce, "--fault controller-restart=1 --set controller_lag=1m", 1);
}

TEST_CASE("a rejected request costs a Job its requeue and one more try", "[library]") {
  const std::string bounds = "--set reaction_time=1s --set container_run_time=1m";
  const auto longest = [&](const std::string& faults) -> long {
    return verdict_on(job_with(""), "job_finishes_in_time", bounds + faults, 0).at("worst_case");
  };
  CHECK(longest(" --fault api-error=1") >= longest("") + 2000);
}

TEST_CASE("an eviction that fails is tried again, once its budget has been refunded", "[library]") {
  const std::string manifests =
      node_text("a") + node_text("b") + AppText{.kind = "StatefulSet"}.text() + budget_text("maxUnavailable: 1");
  const Json report =
      report_of(split("check - --event drain:a --fault api-error=1 --coverage --property drain_completes "
                      "--property disruption_budget_respected"),
                0, {.input = manifests});
  const Words never = report.at("never_fired");
  CHECK(std::ranges::count(never, "disruption.refund") == 0);
}

TEST_CASE("a lost reply to a delete can cost a rollout a second Ready pod", "[library]") {
  Folder folder;
  const std::string manifests = node_text("a") + node_text("b") + AppText{.kind = "DaemonSet"}.text();
  const std::string update =
      "--event apply:" + folder.write("new.yaml", AppText{.kind = "DaemonSet", .image = "app:2"}.text());
  verdict_on(manifests, "replicas_stay_available", update, 0);
  verdict_on(manifests, "replicas_stay_available", update + " --fault api-error=1", 1);
}

TEST_CASE("a pod can be deleted for one edit when the next has asked for more", "[library]") {
  const std::string kind = GENERATE("StatefulSet", "ReplicaSet", "Deployment");
  const std::string scale = " --event scale:" + kind + "/web=";
  const std::string options = "--set max_missing_replicas=0" + scale + "1";
  verdict_on(AppText{.kind = kind}.text(), "replicas_stay_available", options, 0);
  verdict_on(AppText{.kind = kind}.text(), "replicas_stay_available", options + scale + "2", 1);
}

TEST_CASE("a CronJob loses its status write to a restart or an edit", "[library]") {
  Folder folder;
  const std::string edit = "--event apply:" + folder.write("new.yaml", cron_job_with("Forbid", "new", "@daily"));
  const std::string cause = GENERATE(true, false) ? edit : "--fault controller-restart=1";
  const std::string cron_job = cron_job_with("Forbid", "app", "@daily");
  verdict_on(cron_job, "cronjob_lists_its_jobs", cause + " --kubernetes 1.27.6", 1);
  CHECK(verdict_on(cron_job, "cronjob_lists_its_jobs", "--kubernetes 1.27.6", 3).at("vacuous") == true);
}

}  // namespace
}  // namespace support
