// Jobs, CronJobs and the kubelet, from manifests to verdicts.
#include "library/job_text.hpp"

namespace support {
namespace {

TEST_CASE("healthy workloads pass every default property", "[library]") {
  const std::string manifests =
      GENERATE(job_with(""), job_with("parallelism: 2, completions: 3,"), job_with("", "restartPolicy: OnFailure"),
               cron_job_with("Allow"), cron_job_with("Forbid"), cron_job_with("Replace"));
  const char* release = GENERATE("1.18", "1.34");
  INFO(manifests << release);
  CHECK(report_of({"check", "-", "--kubernetes", release}, 0, {.input = manifests}).at("verdict") == "holds");
}

TEST_CASE("failed pods must exceed the back-off limit, and restarts need only reach it", "[library]") {
  const std::string never = job_with("backoffLimit: 2,");
  verdict_on(never, "job_succeeds", "--fault container-crash=2", 0);
  CHECK(times_taken(verdict_on(never, "job_succeeds", "--fault container-crash=3", 1), "create") == 3);

  const std::string on_failure = job_with("backoffLimit: 2,", "restartPolicy: OnFailure");
  verdict_on(on_failure, "job_succeeds", "--fault container-crash=1", 0);
  CHECK(times_taken(verdict_on(on_failure, "job_succeeds", "--fault container-crash=2", 1), "restart") == 2);
  verdict_on(on_failure, "job_finishes", "--fault container-crash", 0);
}

TEST_CASE("a failure policy can fail a Job at once, or ignore failures for ever", "[library]") {
  const auto policy = [](const char* action) {
    return job_with(fmt::format(
        "podFailurePolicy: {{ rules: [{{ action: {}, onExitCodes: {{ operator: In, values: [3] }} }}] }},", action));
  };
  verdict_on(policy("FailJob"), "job_succeeds", "--fault container-crash=1", 1);
  verdict_on(policy("Count"), "job_succeeds", "--fault container-crash=1", 0);
  verdict_on(policy("Ignore"), "no_pod_churn", "--fault container-crash", 1);
  verdict_on(policy("Count"), "no_pod_churn", "--fault container-crash", 0);
}

TEST_CASE("only a deadline ends a Job whose pulls keep failing", "[library]") {
  const std::string options = GENERATE("--set missing_images=app", "--fault image-pull");
  verdict_on(job_with(""), "job_finishes", options, 1);
  verdict_on(job_with("activeDeadlineSeconds: 30,"), "job_finishes", options, 0);
  verdict_on(job_with("backoffLimit: 1,", "restartPolicy: Never, activeDeadlineSeconds: 20"), "job_finishes", options,
             0);
}

TEST_CASE("a Job's deadline runs at a parallelism of 0, and not while it is suspended", "[library]") {
  const Json failure =
      verdict_on(job_with("parallelism: 0, completions: 1, activeDeadlineSeconds: 30,"), "job_succeeds", "", 1);
  CHECK(times_taken(failure, "exceed_deadline") == 1);
  const std::string exempt = GENERATE("suspend: true, activeDeadlineSeconds: 30,", "parallelism: 0, completions: 1,");
  CHECK(verdict_on(job_with(exempt), "job_succeeds", "", 3).at("vacuous") == true);
}

TEST_CASE("a CronJob whose schedule never comes round has no Jobs, until it is given one that does", "[library]") {
  Folder folder;
  const std::string never = cron_job_with("Allow", "app", "0 0 31 2 *");
  CHECK(verdict_on(never, "job_finishes", "--set missing_images=app", 3).at("vacuous") == true);
  const std::string edit = " --event apply:" + folder.write("new.yaml", cron_job_with("Forbid"));
  verdict_on(never, "job_finishes", "--set missing_images=app" + edit, 1);
}

TEST_CASE("a budget blocks a drain under any scheduler, but nothing passes under another", "[library]") {
  const std::string web = AppText{.pod = "schedulerName: other,"}.text();
  verdict_on(web + budget_text("minAvailable: 2"), "drain_completes", "--event drain:any", 1);
  verdict_on(web + budget_text("minAvailable: 1"), "drain_completes", "--event drain:any", 3);
}

TEST_CASE("a Job outlives faults that stop", "[library]") {
  const std::string fault = GENERATE("image-pull=3", "kubelet-restart=2", "node-reboot=2");
  verdict_on(job_with(""), "job_succeeds", "--fault " + fault, 0);
}

TEST_CASE("a kubelet that restarts forgets its back-off", "[library]") {
  const std::string pod = read_file(SOURCE_ROOT "/models/scenarios/crash-loop-backoff/pod.yaml");
  // Five by 150 s, and then five more from there.
  CHECK(verdict_on(pod, "restart_rate", "--fault container-crash --fault kubelet-restart=1", 1).at("worst_case") == 10);
}

TEST_CASE("the kubelet rejects a pod over a NoExecute taint from 1.24", "[library]") {
  const auto fired = [](const char* release) {
    const Json report =
        report_of(split("check taint-eviction-loop --variant bare-pod --coverage --kubernetes") + Words{release}, 0);
    const Words never = report.at("never_fired");
    return std::ranges::count(never, "kubelet.start") == 0;
  };
  CHECK(fired("1.23"));
  CHECK_FALSE(fired("1.24"));
}

TEST_CASE("Slow: under Allow, stuck Jobs pile up but a corrected template runs", "[library]") {
  Folder folder;
  const std::string corrected = cron_job_with("Allow", "new");
  const std::string options =
      "--set missing_images=app --set pods_per_job=1 --event apply:" + folder.write("new.yaml", corrected);
  verdict_on(cron_job_with("Allow"), "job_finishes", options, 1);
  verdict_on(cron_job_with("Allow"), "cronjob_runs_latest_template", options, 0);
}

TEST_CASE("before 1.20 a Job can give up one failure early, and no sooner", "[library]") {
  verdict_on(job_with("backoffLimit: 2,"), "job_succeeds", "--kubernetes 1.18 --fault container-crash=1", 0);
  verdict_on(job_with("backoffLimit: 2,"), "job_succeeds", "--kubernetes 1.18 --fault container-crash=2", 1);
  verdict_on(job_with("backoffLimit: 2,"), "job_succeeds", "--kubernetes 1.20 --fault container-crash=2", 0);
}

TEST_CASE("a Job has a deadline once its reactions and its container do", "[library]") {
  // Create, pick, admit, start and report; three caches; the binding; count and conclude; and the container.
  const Json bounded =
      verdict_on(job_with(""), "job_finishes_in_time", "--set reaction_time=1s --set container_run_time=1m", 0);
  CHECK(bounded.at("worst_case") == (5 + 3 + 2 + 2 + 60) * 1000);
  CHECK(verdict_on(job_with(""), "job_finishes_in_time", "--set reaction_time=1s", 1).at("worst_case").is_null());
}

TEST_CASE("a Job that runs more pods at once than it has slots gets a warning", "[library]") {
  const Outcome outcome = run({"check", "-", "--property", "backoff_limit_respected", "--set", "pods_per_job=3"},
                              {.input = job_with("parallelism: 4,")});
  CHECK_THAT(outcome.err, Catch::Contains("--set pods_per_job=4"));
}

TEST_CASE("a healthy Job or CronJob reaches no scope limit", "[library]") {
  const std::string manifest = GENERATE(job_with("parallelism: 4,"), job_with("parallelism: 2, completions: 7,"),
                                        cron_job_with("Allow"), cron_job_with("Forbid"), cron_job_with("Replace"));
  INFO(manifest);
  report_of(split("check - --strict"), 0, {.input = manifest});
}

TEST_CASE("a CronJob whose slots are full does not hide a Job that fails later", "[library]") {
  std::string manifest = cron_job_with("Allow");
  manifest.replace(manifest.find("Never"), std::string_view("Never").size(), "OnFailure");
  verdict_on(manifest, "job_succeeds", "--fault container-crash=6 --set jobs_per_cronjob=1", 3);
}

TEST_CASE("full slots stand for more Jobs only where nothing could count them", "[library]") {
  Folder folder;
  const std::string model =
      folder.write("own.kr", "import \"kubernetes\"\ninvariant two { count w: Workload { in_progress(w) } <= 2 }");
  const Json report =
      report_of(split("check - --strict --property two " + model), 3, {.input = cron_job_with("Allow")});
  CHECK_THAT(report.at("limits_reached").dump(), Catch::Contains("jobs_per_cronjob"));
}

TEST_CASE("Forbid can overlap only where the controller reads its own status from a cache", "[library]") {
  verdict_on(cron_job_with("Forbid"), "cronjob_never_overlaps", "--kubernetes 1.20", 0);
  const Json overlap = verdict_on(cron_job_with("Forbid"), "cronjob_never_overlaps", "--kubernetes 1.21", 1);
  CHECK_FALSE(steps_of(overlap).back().at("stale").is_null());
}

}  // namespace
}  // namespace support
