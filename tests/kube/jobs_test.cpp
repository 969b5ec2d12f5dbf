#include "base/text.hpp"
#include "base/units.hpp"
#include "fixture.hpp"

namespace kr::kube::testing {
namespace {

std::string scheduled(const std::string& schedule, const std::string& fields = {}) {
  return cron_job("c", fmt::format("schedule: '{}', {}", schedule, fields));
}

std::string with_rules(const std::string& rules, const std::string& job_fields = {}) {
  return job("j", job_fields + "podFailurePolicy: {rules: [" + rules + "]},",
             "containers: [{name: main}], initContainers: [{name: setup}],");
}

std::string on_exit(const std::string& action, const std::string& requirement) {
  return fmt::format("{{action: {}, onExitCodes: {{{}}}}},", action, requirement);
}

std::string on_condition(const std::string& action, const std::string& type = "DisruptionTarget") {
  return fmt::format("{{action: {}, onPodConditions: [{{type: {}}}]}},", action, type);
}

// The initials of the responses to a plain failure, a crash, a disruption and both.
std::string initials(const Subject& subject) {
  const View responses = input(subject, "workloads")[0]["job"]["responses"];
  Strings sets(responses.size());
  for (size_t failure = 0; failure < sets.size(); ++failure) {
    for (size_t response = 0; response < 4; ++response) {
      if (responses[failure][response].flag()) sets[failure] += "CIFX"[response];
    }
  }
  return join(sets, " ");
}

}  // namespace

TEST_CASE("A schedule becomes its shortest and longest gap", "[kube]") {
  const auto [schedule, shortest, longest] = GENERATE(table<std::string, std::string, std::string>({
      {"* * * * *", "1m", "1m"},
      {"*/7 * ? * ?", "4m", "7m"},
      {"10/20 * * * *", "20m", "20m"},
      {"0,5,30-40/10 3 * * *", "5m", "23h20m"},
      {"*/15 9-17 * * MON-fri", "15m", "63h15m"},
      {"0 0 31 * *", "744h", "1464h"},
      {"0 0 29 Feb *", "35064h", "35064h"},
      // Either kind of day will do, unless one is a wildcard. A step above 1 is none.
      {"0 0 13 * fri", "24h", "168h"},
      {"0 0 30 2 mon", "168h", "8400h"},
      {"0 0 */1 * fri", "168h", "168h"},
      {"0 0 */2 * fri", "24h", "48h"},
      {"@hourly", "1h", "1h"},
      {"@midnight", "24h", "24h"},
      {"@weekly", "168h", "168h"},
      {"@monthly", "672h", "744h"},
      {"@yearly", "8760h", "8784h"},
      {"@every 1h30m", "1h30m", "1h30m"},
      {"@every 2500ms", "2s", "2s"},
      {"CRON_TZ=Asia/Tokyo  0 6 * * *", "24h", "24h"},
      {"TZ=UTC @every 5m", "5m", "5m"},
  }));
  CAPTURE(schedule);
  const Subject subject = load_text(scheduled(schedule), {.kubernetes = "1.28"});
  const View revision = input(subject, "cron_jobs")[0]["revisions"][0];
  CHECK(format_duration(revision["shortest_gap"].number()) == shortest);
  CHECK(format_duration(revision["longest_gap"].number()) == longest);
  CHECK(mentions(subject.assumptions, "daylight saving") == (schedule.find("TZ=") != std::string::npos));
}

TEST_CASE("A bad schedule is refused with the allowed form", "[kube]") {
  const auto [schedule, complaint] = GENERATE(table<std::string, std::string>({
      {"0 0 * * * *", "has 6 fields"},
      {"TZ=UTC", "has 0 fields"},
      {"60 * * * *", "for the minute, which must be from 0 to 59"},
      {"0 0 * * 7", "from 0 to 6 or sun to sat"},
      {"0 0 L * *", "'L' for the day of the month"},
      {"*/0 * * * *", "step"},
      {"0 22-2 * * *", "ends before it starts"},
      {"@reboot", "cannot be '@reboot'"},
      {"@every 1d", "must have a duration"},
  }));
  const Diagnostic error = text_refusal(scheduled(schedule), {.kubernetes = "1.28"});
  CHECK_THAT(error.message, Catch::Contains(complaint));
  CHECK_THAT(error.hint, Catch::Contains("five fields"));
  CHECK(error.span.line == 2);
}

TEST_CASE("A CronJob has a workload for each Job that can be in progress", "[kube]") {
  const std::string text = scheduled(
      "@daily", "concurrencyPolicy: Forbid, suspend: true, startingDeadlineSeconds: 30, timeZone: Asia/Tokyo,");
  const Subject subject = load_text(text + job("c-1" + owned_by("CronJob", "c")));
  const View revision = input(subject, "cron_jobs")[0]["revisions"][0];
  CHECK(revision["concurrency"].text() == "Forbid");
  CHECK(revision["suspended"].flag());
  CHECK(revision["starting_deadline"].number() == 30'000);
  CHECK(revision["applied_by"].is_none());
  const View second = input(subject, "workloads")[1];
  CHECK(second["kind"].text() == "CronJob");
  CHECK(second["name"].text() == "c");
  CHECK(second["owner_kind"].text() == "Job");
  CHECK(second["owner_name"].text() == "c-b");
  CHECK(second["job"]["cron_job"].number() == 0);
  CHECK(second["job"]["slot"].number() == 1);
  CHECK(names(subject, "pods") == Strings{"c-a-0", "c-a-1", "c-b-0", "c-b-1"});
  CHECK(mentions(subject.assumptions, "Asia/Tokyo"));
  CHECK(mentions(subject.ignored, "CronJob c stands for its Jobs"));

  CHECK(names(load_text(text, {.settings = {{"jobs_per_cronjob", {"3"}}}}), "workloads").size() == 3);
  CHECK(text_refusal(text, {.settings = {{"jobs_per_cronjob", {"9"}}}}).code == "bad-value");
  CHECK(names(load_text(job("j")), "cron_jobs") == Strings{""});
}

TEST_CASE("The first rule of a failure policy that matches wins", "[kube]") {
  const std::string any_code = "operator: NotIn, values: [0]";
  const auto [rules, expected] = GENERATE_COPY(table<std::string, std::string>({
      {"", "C C C C"},
      {on_condition("Ignore"), "C C I I"},
      {on_exit("FailJob", "operator: In, values: [42]") + on_condition("Ignore"), "C CF I IF"},
      {on_condition("Ignore") + on_exit("FailJob", any_code), "C F I I"},
      {on_exit("Ignore", "operator: NotIn, values: [1]") + on_exit("FailJob", any_code), "C IF C IF"},
      {on_exit("FailJob", "containerName: main, " + any_code), "C CF C CF"},
      {on_exit("FailJob", "containerName: main, " + any_code) + on_exit("Ignore", "containerName: setup, " + any_code),
       "C IF C IF"},
      {on_exit("FailJob", "operator: In, values: [-1, 256]"), "C C C C"},
  }));
  CAPTURE(rules);
  const Subject subject = load_text(with_rules(rules));
  CHECK(initials(subject) == expected);
  CHECK(subject.ignored.empty());
}

TEST_CASE("Conditions other than DisruptionTarget never match, which is a doubt if pods have them", "[kube]") {
  const Subject subject =
      load_text(with_rules(on_condition("FailJob", "ConfigIssue") + on_condition("FailIndex") + on_condition("Ignore"),
                           "completionMode: Indexed, completions: 1, backoffLimitPerIndex: 1,"));
  CHECK(initials(subject) == "C C X X");
  CHECK(mentions(subject.ignored, "ConfigIssue=True is not modelled"));
  CHECK(subject.doubts.empty());
  CHECK(load_text(with_rules(on_condition("FailJob", "PodScheduled"))).doubts.size() == 1);
}

TEST_CASE("A CronJob or failure policy that the API server would reject is refused", "[kube]") {
  const auto [text, complaint] = GENERATE(table<std::string, std::string>({
      {cron_job("c", ""), "spec.schedule is required"},
      {scheduled("@daily", "concurrencyPolicy: Deny,"), "cannot be 'Deny'"},
      {scheduled("@daily", "startingDeadlineSeconds: -1,"), "must be from 0"},
      {scheduled("TZ=UTC @daily", "timeZone: UTC,"), "must not have TZ"},
      {with_rules("{action: Ignore}"), "either onExitCodes or onPodConditions"},
      {with_rules(on_condition("Retry")), "cannot be 'Retry'"},
      {with_rules(on_condition("FailIndex")), "only with backoffLimitPerIndex"},
      {with_rules(on_exit("Ignore", "operator: In, values: []")), "must list from 1"},
      {with_rules(on_exit("Ignore", "operator: In, values: [0]")), "must not be 0"},
      {with_rules(on_exit("Ignore", "operator: In, values: [2, 1]")), "greater than"},
      {with_rules(on_exit("Ignore", "operator: In, values: [1], containerName: mian")), "cannot be 'mian'"},
      {object("batch/v1", "Job", "j",
              "spec: {podFailurePolicy: {rules: []}, template: {" + pod_spec("restartPolicy: OnFailure,") + "}}"),
       "must be Never"},
  }));
  const Diagnostic error = text_refusal(text);
  CHECK_THAT(error.message, Catch::Contains(complaint));
  CHECK(error.span.line == 2);
}

}  // namespace kr::kube::testing
