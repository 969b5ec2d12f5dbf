// Indexed Jobs: limits for each index, and success policies.
#include "library/job_text.hpp"

namespace support {
namespace {

std::string indexed_job(const std::string& spec) { return job_with("completionMode: Indexed, " + spec); }

std::string crashes(int count) { return fmt::format("--fault container-crash={}", count); }

TEST_CASE("an Indexed Job with no other field is like any Job, and nothing in it is ignored", "[library]") {
  report_of(split("check - --strict"), 0, {.input = indexed_job("completions: 3, parallelism: 2,")});
}

TEST_CASE("one index that is past its own limit fails the Job, once the others are done", "[library]") {
  const std::string job = indexed_job("completions: 2, parallelism: 1, backoffLimitPerIndex: 1,");
  verdict_on(job, "job_succeeds", crashes(1), 0);
  const Json failure = verdict_on(job, "job_succeeds", crashes(2), 1);
  CHECK(times_taken(failure, "create") == 3);
  CHECK(times_taken(failure, "fail_for_indexes") == 1);
  verdict_on(job, "job_finishes", "--fault container-crash", 0);
  verdict_on(job, "backoff_limit_respected", "--fault container-crash", 0);
}

TEST_CASE("a limit for each index lifts the default backoffLimit, and not one that is given", "[library]") {
  verdict_on(indexed_job("completions: 1, backoffLimitPerIndex: 7,"), "job_succeeds", crashes(7), 0);
  verdict_on(indexed_job("completions: 1, backoffLimitPerIndex: 7, backoffLimit: 1,"), "job_succeeds", crashes(2), 1);
  verdict_on(indexed_job("completions: 1, backoffLimitPerIndex: 0,"), "job_succeeds", crashes(1) + " --kubernetes 1.28",
             0);
}

TEST_CASE("maxFailedIndexes ends a Job without the other indexes", "[library]") {
  const std::string job = indexed_job("completions: 3, parallelism: 1, backoffLimitPerIndex: 0, maxFailedIndexes: 0,");
  CHECK(times_taken(verdict_on(job, "job_succeeds", crashes(1), 1), "create") == 1);
}

TEST_CASE("FailIndex gives an index up at once", "[library]") {
  const auto job = [](const char* action) {
    return indexed_job(
        fmt::format("completions: 1, backoffLimitPerIndex: 3, podFailurePolicy: {{ rules: [{{ action: {}, "
                    "onExitCodes: {{ operator: NotIn, values: [0] }} }}] }},",
                    action));
  };
  verdict_on(job("FailIndex"), "job_succeeds", crashes(1), 1);
  verdict_on(job("Count"), "job_succeeds", crashes(3), 0);
  verdict_on(job("Ignore"), "job_succeeds", crashes(5), 0);
}

TEST_CASE("a successPolicy lets a Job succeed though an index has failed, unless it names that index", "[library]") {
  const auto job = [](const std::string& rule) {
    return indexed_job("completions: 3, parallelism: 1, backoffLimitPerIndex: 0, successPolicy: { rules: [{ " + rule +
                       " }] },");
  };
  verdict_on(job("succeededCount: 1"), "job_succeeds", crashes(1), 0);
  verdict_on(job("succeededIndexes: '0'"), "job_succeeds", crashes(1), 1);
  verdict_on(job("succeededIndexes: '0-2', succeededCount: 1"), "job_succeeds", crashes(1), 0);
  CHECK_THAT(refusal_of({"check", "-"}, {.input = job("succeededIndexes: '1,0'")}), Catch::Contains("rising order"));
}

TEST_CASE("a Job that has met its successPolicy stops its other pods and completes", "[library]") {
  const std::string job =
      indexed_job("completions: 2, parallelism: 2, successPolicy: { rules: [{ succeededCount: 1 }] },");
  const Words never = report_of(split("check - --strict --coverage"), 0, {.input = job}).at("never_fired");
  CHECK(std::ranges::count(never, "job.abandon") == 0);
  verdict_on(job, "job_succeeds", "", 0);
}

}  // namespace
}  // namespace support
