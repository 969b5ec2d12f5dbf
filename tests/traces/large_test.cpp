// Replay, random runs and the prompt, on a cluster that is too large to compile.
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace {

using Catch::Contains;
using namespace support;

// Seventy nodes, and a Deployment whose budget allows this many of its pods to be evicted.
std::string wide_cluster(int most_unavailable) {
  std::string text = fmt::format(R"(apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  replicas: 2
  selector: {{matchLabels: {{app: web}}}}
  template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{{name: web, image: web}}]}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{name: web}}
spec: {{maxUnavailable: {}, selector: {{matchLabels: {{app: web}}}}}}
)",
                                 most_unavailable);
  for (int node = 0; node < 70; ++node) {
    text += fmt::format(R"(---
apiVersion: v1
kind: Node
metadata: {{name: n{}}}
status: {{allocatable: {{cpu: "4", memory: 8Gi, pods: "110"}}}}
)",
                        node);
  }
  return text;
}

}  // namespace

TEST_CASE("A trace of a cluster that cannot be compiled fails until it is mended", "[traces]") {
  Folder folder;
  const Words target{folder.write("wide.yaml", wide_cluster(0)), "--event", "drain:any", "--property",
                     "drain_completes"};
  const std::string command = GENERATE("check", "simulate");
  const Json found =
      property_in(report_of(Words{command, "--trace-dir", folder.path()} + target, 1), "drain_completes");
  CHECK(found.at("certified") == false);

  const Words replay{"replay", folder.path("drain_completes.json")};
  const Json replayed = report_of(replay, 1);
  CHECK(replayed.at("certified") == false);
  CHECK(replayed.at("added_steps").empty());
  CHECK(replayed.at("run").at("steps").size() == steps_of(found).size());

  folder.write("wide.yaml", wide_cluster(1));
  CHECK(report_of(replay, 0).at("outcome") == "not_reproduced");
}

TEST_CASE("Random runs of a cluster that cannot be compiled depend only on the seed", "[traces]") {
  Folder folder;
  const Words simulate{"simulate", folder.write("wide.yaml", wide_cluster(1)), "--event", "drain:any", "--runs", "20"};
  const Json report = report_of(simulate, 3);
  CHECK(report == report_of(simulate, 3));
  CHECK(report != report_of(simulate + Words{"--seed", "2"}, 3));
}

TEST_CASE("The prompt steps through a cluster that cannot be compiled, and says that it cannot search it",
          "[explore]") {
  Folder folder;
  const Words target{folder.write("wide.yaml", wide_cluster(0)), "--event", "drain:any"};
  report_of(Words{"check", "--property", "drain_completes", "--trace-dir", folder.path()} + target, 1);
  const Setup setup{.input =
                        fmt::format("step create web-0\nstep create web-1\nstep scheduler.pod_cache\nsteps\n"
                                    "step schedule[web-0](n69)\nprint count p: Pod {{ active(p) }} + 40\n1 + true\n"
                                    "why schedule[web-0](n68)\ninvariant true\nload {}\nsave trace {}\n",
                                    folder.path("drain_completes.json"), folder.path("again.json"))};
  const Outcome outcome = run(Words{"explore"} + target, setup);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("more steps: add a word") && Contains("after step 4") && Contains("\n42\n") &&
                              Contains("is waiting at its step") && Contains("It ends at rest"));
  CHECK_THAT(outcome.err, Contains("error[type]") && Contains("too large for one at the prompt"));
  report_of({"replay", folder.path("again.json")}, 1);
}
