#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "explore/transcript.hpp"

namespace {

using Catch::Contains;
using Catch::Matches;
using namespace support;

const std::string taint_delay = SOURCE_ROOT "/tests/models/taint_delay.kr";

}  // namespace

TEST_CASE("The prompt shows objects and stale caches as steps are taken and undone", "[explore]") {
  const auto [answers, complaints] = explore(
      {"scale-down-race"},
      {"step create etl-0", "get pods", "caches", "why scheduler.schedule[etl-0](node-a)", "back", "get pods", "get"});
  CHECK(complaints.empty());
  CHECK_THAT(answers[1], Contains("etl-0   0/1     Pending   0          <none>"));
  CHECK_THAT(answers[2], Matches(R"([^]*scheduler.pod_cache +pod_cache\[etl-0\] +false +true[^]*)"));
  CHECK_THAT(answers[3], Contains("is not enabled") && Contains("pod_cache[etl-0]"));
  CHECK_THAT(answers[5], !Contains("etl-0"));
  CHECK_THAT(answers[6], Contains("node/node-a") && Contains("job/etl"));
}

TEST_CASE("Time passes at the prompt, but never past a deadline", "[explore]") {
  const auto [answers, complaints] =
      explore({taint_delay}, {"step scale_down", "step taint", "step recheck", "wait 2s", "step node_cache", "wait 2s",
                              "why recheck", "step recheck"});
  CHECK_THAT(complaints,
             Contains("must wait another 5s, but scheduler.node_cache is due within 1s") && Contains("2s cannot pass"));
  CHECK_THAT(answers[6], Contains("must wait another 3s"));
  CHECK_THAT(answers[7], Contains("after step 4, at +5s"));
}

TEST_CASE("A typed invariant is answered from the explored states only where they suffice", "[explore]") {
  const auto [answers, complaints] =
      explore({SOURCE_ROOT "/tests/models/scale_down.kr"},
              {"check no_pod_on_deleted_node", "invariant exists n: Node { node[n] != Deleted }",
               "invariant forall p: Pod { pod[p].phase == Absent implies pod[p].node == none }",
               "invariant forall p: Pod { pod[p].restarts == 0 }", "invariant node[node-2] == Live",
               "reach pod[pod-2].phase == Running"});
  CHECK(complaints.empty());
  CHECK_THAT(answers[1], Contains("VIOLATED") && Contains("10 steps, shortest") && Contains("already explored"));
  CHECK_THAT(answers[2], Contains("HOLDS") && Contains("already explored"));
  CHECK_THAT(answers[3], Contains("VIOLATED") && Contains("5 steps, shortest"));
  CHECK_THAT(answers[4], Contains("2 steps, shortest") && Contains("finds node-2 empty") && Contains("Searched"));
  CHECK_THAT(answers[5], Contains("reached in 4 steps") && Contains("creates pod-2"));
}

TEST_CASE("Slow: a typed invariant can name the Job, and gets the verdict that check gives its saved file",
          "[explore]") {
  const Folder folder;
  const Words target = split("scale-down-race --variant taint-sleep-recheck --autoscaler 1.27");
  const std::vector<std::array<std::string, 3>> claims{
      {"never_done", "jobs[etl] != Complete", "violated"},
      {"never_failed", "job.tally[etl].failed == 0", "violated"},
      {"once", "job.tally[etl].succeeded == 0 || jobs[etl] != Failed", "holds"},
      {"none_made", "job.tally[etl].made == 0", "violated"},
      {"not_on_b", "pod[etl-0].node != node-b", "violated"}};
  Words commands{"check"};
  for (const auto& [name, condition, verdict] : claims)
    commands.push_back(fmt::format("invariant {}: {}", name, condition));
  const auto [answers, complaints] = explore(target, commands + Words{"save invariants " + folder.path("mine.kr")});
  CHECK(complaints.empty());
  CHECK_THAT(answers[4], Contains("left out job.tally"));
  for (size_t index = 0; index < claims.size(); ++index) {
    const auto& [name, condition, verdict] = claims[index];
    const bool holds = verdict == "holds";
    const Json checked = property_in(
        report_of(Words{"check", folder.path("mine.kr"), "--property", name} + target, holds ? 0 : 1), name);
    const std::string length = holds ? "" : "   " + std::to_string(steps_of(checked).size()) + " step";
    CHECK_THAT(answers[index + 1], Contains(fmt::format("{} {}{}", holds ? "HOLDS" : "VIOLATED", name, length)));
  }
}

TEST_CASE("An object's name is of the type that its place calls for", "[explore]") {
  const auto [answers, complaints] =
      explore({"manifest-pitfalls"},
              {"app[web].replicas", "desired_healthy(web)", "workloads[web].kind", "cron_revision[web]", "get pdb"});
  CHECK(Words(answers.begin(), answers.begin() + 4) == Words{"2\n", "2\n", "\"Deployment\"\n", ""});
  CHECK_THAT(complaints, Contains("type CronJob"));
  CHECK_THAT(answers[4], Contains("ALLOWED DISRUPTIONS"));
}

TEST_CASE("A counterexample can be entered, branched from, saved and replayed", "[explore]") {
  const Folder folder;
  const std::string race = folder.path("race.json");
  const auto [answers, complaints] = explore({"scale-down-race"}, {"check", "load", "save trace " + race, "back",
                                                                   "step scheduler.node_cache", "load " + race});
  CHECK(complaints.empty());
  CHECK_THAT(answers[1], Contains("VIOLATED no_pod_on_deleted_node   here"));
  CHECK_THAT(answers[4], !Contains("VIOLATED") && !Contains("ahead"));
  CHECK(answers[5] == answers[1]);
  report_of({"replay", race}, 1);
  CHECK_THAT(explore({"scale-down-race"}, {"load " SOURCE_ROOT "/tests/traces/v1/invariant.json"}).answers[0],
             Contains("VIOLATED"));
}

TEST_CASE("A parameter can be changed and checked again, and mistakes lose nothing", "[explore]") {
  const auto [answers, complaints] =
      explore({taint_delay}, {"invariant kept: true", "set delay=3s", "check", "load no_pod_on_deleted_node",
                              "set dealy=5s", "invariant node[", "stpe 1", "step 99", "back 99", "load /nowhere",
                              "timeline", "set delay=5s", "check"});
  CHECK_THAT(answers[2], Contains("VIOLATED no_pod_on_deleted_node"));
  CHECK_THAT(complaints, Contains("did you mean 'delay'") && Contains("did you mean 'step'") && Contains("/nowhere"));
  CHECK(answers[10] == answers[3]);
  CHECK_THAT(answers[11], Contains("The run ends early"));
  CHECK_THAT(answers[12], Contains("HOLDS no_pod_on_deleted_node") && Contains("HOLDS kept"));
}

TEST_CASE("Slow: every example in the prompt's help that needs no earlier step runs", "[explore]") {
  for (const std::string command : {"get", "describe", "kubectl", "state", "caches", "print", "steps", "why",
                                    "invariant", "reach", "reachable", "liveness", "rate", "check", "set"}) {
    std::istringstream help(explore({"scale-down-race"}, {"help " + command}).answers[0]);
    Words examples;
    for (std::string line; std::getline(help, line);) {
      if (line.starts_with("  ")) examples.push_back(line);
    }
    REQUIRE(!examples.empty());
    CHECK(explore({"scale-down-race"}, examples).complaints.empty());
  }
}

TEST_CASE("A loaded loop, rest or rate is saved as a trace that still fails", "[explore]") {
  const Folder folder;
  const std::string target = GENERATE("manifest-pitfalls --variant blocked-drain",
                                      "manifest-pitfalls --variant pinned-churn", "crash-loop-backoff --variant rapid");
  report_of(Words{"check", "--trace-dir", folder.path("traces")} + split(target), 1);
  for (const auto& trace : std::filesystem::directory_iterator(folder.path("traces"))) {
    const Json original = Json::parse(read_file(trace.path()));
    if (original.at("role") != "counterexample") continue;
    const Transcript transcript =
        explore(split(target), {"load " + trace.path().string(), "save trace " + folder.path("again.json")});
    CHECK_THAT(transcript.answers[0], !Contains("ends early"));
    CHECK(report_of({"replay", folder.path("again.json")}, 1).at("property") == original.at("property"));
  }
}

TEST_CASE("A trace with an empty start is loaded whole", "[explore]") {
  const Folder folder;
  const Words target = split("manifest-pitfalls --variant blocked-drain");
  report_of(split("check --start empty --property drain_completes --trace-dir " + folder.path("")) + target, 1);
  const Transcript transcript = explore(target, {"load " + folder.path("drain_completes.json")});
  CHECK_THAT(transcript.answers[0], Contains("--start empty") && !Contains("ends early"));
}

TEST_CASE("A name that objects share must be qualified", "[explore]") {
  Folder folder;
  std::string jobs;
  for (const std::string name_space : {"a", "b"}) {
    jobs += fmt::format(R"(---
apiVersion: batch/v1
kind: Job
metadata: {{name: etl, namespace: {}}}
spec: {{completions: {}, template: {{spec: {{restartPolicy: Never, containers: [{{name: c, image: c}}]}}}}}}
)",
                        name_space, name_space == "a" ? 1 : 2);
  }
  const auto [answers, complaints] =
      explore({folder.write("jobs.yaml", jobs)}, {"jobs[etl]", "job_of(Job/b/etl).completions", "get Job"});
  CHECK_THAT(complaints, Contains("write Job/a/etl or Job/b/etl"));
  CHECK(answers[1] == "2\n");
  CHECK_THAT(answers[2], Contains("a/etl") && Contains("b/etl"));
}

TEST_CASE("No command writes a trace, a picture or invariants over an input", "[explore]") {
  Folder folder;
  const std::string model = folder.write("m.kr", read_file(taint_delay));
  const std::string stored = read_file(SOURCE_ROOT "/tests/traces/v1/invariant.json");
  const std::string trace = folder.write("t.json", stored);
  CHECK_THAT(explore({model}, {"invariant true", "save trace " + model, "save invariants " + model}).complaints,
             Contains("is not a trace") && Contains("did not write"));
  refusal_of({"replay", trace, "--save", model});
  refusal_of({"render", trace, "--output", trace});
  CHECK(read_file(model) == read_file(taint_delay));
  CHECK(read_file(trace) == stored);
}
