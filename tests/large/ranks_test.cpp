#include <catch2/catch.hpp>

#include "large/runs.hpp"

using Catch::Contains;
using namespace support;
using large::scale_down;
using large::substance_of;

#ifdef MPIRUN

namespace {

Words on_loopback(int ranks) {
  return split(
      "--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl tcp,self "
      "--mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0 -n " +
      std::to_string(ranks));
}

Outcome run_ranks(int ranks, const Words& check) {
  return run(on_loopback(ranks) + Words{PROGRAM} + check + split("--distributed --format json"), {.program = MPIRUN});
}

}  // namespace

TEST_CASE("1, 2 and 3 ranks give the counts and the traces of one process", "[large]") {
  const int ranks = GENERATE(1, 2, 3);
  const auto [check, status] = GENERATE(table<Words, int>({
      {scale_down("--set fix=Recheck --set pods=3"), 1},
      {split("check scale-down-race --variant taint-sleep-recheck --set delay=3s"), 1},
  }));
  const Outcome outcome = run_ranks(ranks, check);
  INFO(outcome.err);
  REQUIRE(outcome.status == status);
  const Json report = Json::parse(outcome.out);
  CHECK(report.at("stats").at("ranks") == ranks);
  CHECK(substance_of(report) == substance_of(report_of(check, status)));
}

TEST_CASE("Each of 3 ranks holds about a third of the states", "[large]") {
  const Json stats = Json::parse(run_ranks(3, scale_down("--set pods=3 --symmetry off --reduce off")).out).at("stats");
  CHECK(stats.at("states") == 635'013);
  CHECK(stats.at("transitions") == 4'177'495);
  REQUIRE(stats.at("states_by_rank").size() == 3);
  for (const Json& share : stats.at("states_by_rank"))
    CHECK(share.get<double>() == Approx(635'013 / 3.0).epsilon(0.02));
}

TEST_CASE("What cannot be distributed is refused by name", "[large]") {
  const auto [check, name] = GENERATE(table<Words, std::string>({
      {{"check", SOURCE_ROOT "/tests/models/stuck_pull.kr"}, "job_finishes"},
      {scale_down("--checkpoint somewhere"), "--checkpoint"},
  }));
  const Outcome outcome = run_ranks(2, check);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("not-distributable") && Contains(name));
}

TEST_CASE("A rank that stops early, dies or freezes ends the run without a pass", "[large]") {
  const std::string plain = R"(exec "$@")";
  const std::string freezing = R"((sleep 1.5; kill -STOP $$) & exec "$@")";
  const auto [first_rank, second_rank, message] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {plain, R"(exec "$@" --max-states 1000)", "on rank 1"},
      {plain, R"(exec "$@" --property stays_put)", "another model"},
      {plain, R"(exec timeout --signal KILL 1.5 "$@")", ""},
      {plain, freezing, "it reached --timeout"},
      {freezing, plain, "has not answered"},
  }));
  const Words check =
      Words{PROGRAM, "check", SOURCE_ROOT "/tests/cli/endless.kr"} + split("--distributed --timeout 4s --threads 1");
  const Outcome outcome = run(on_loopback(1) + Words{"sh", "-c", first_rank, "sh"} + check +
                                  Words{":", "-n", "1", "sh", "-c", second_rank, "sh"} + check,
                              {.program = MPIRUN});
  CHECK(outcome.status > 1);
  CHECK_THAT(outcome.out + outcome.err, Contains(message) && !Contains("HOLDS"));
}

#else

TEST_CASE("Without MPI, --distributed is refused", "[large]") {
  CHECK_THAT(refusal_of(scale_down("--distributed")), Contains("built without MPI"));
}

#endif
