// The annotations kuberace/*, probes and preStop hooks.
#include "kube/guard_fixture.hpp"

namespace kr::kube::testing::bundles {

TEST_CASE("A bad annotation is refused with its line and the allowed form", "[kube]") {
  const auto [annotation, form] = GENERATE(table<std::string, std::string>({
      {"kuberace/ready-after: soon", "45s, 2m or 1m30s"},
      {"kuberace/ready-after: '60'", "45s, 2m or 1m30s"},
      {"kuberace/ready-when: majority", "quorum or leader"},
      {"kuberace/needs: migrate", "KIND/NAME"},
      {"kuberace/needs: Secret/login", "KIND/NAME"},
      {"kuberace/needs: deploy/web", "its own workload"},
      {"kuberace/needs: job/migrat", "did you mean 'Job/migrate'"},
      {"kuberace/never-exits: mian", "did you mean 'main'"},
      {"kuberace/ready-afer: 1s", "did you mean 'kuberace/ready-after'"},
      {"kuberace.io/ready-after: 1s", "kuberace/ready-after"},
      {"helm.sh/hook: pre-instal", "did you mean 'pre-install'"},
  }));
  const Diagnostic refusal = text_refusal(job("migrate") + annotated(replicated("web", 1), annotation));
  CHECK(refusal.span.line == 4);
  CHECK_THAT(refusal.message + refusal.hint, Catch::Contains(form));
}

TEST_CASE("In a dump, a Job that is needed and gone has succeeded", "[kube]") {
  const Subject subject = load_text(
      annotated(replaced(replicated("web", 1), "name: web", "name: web, uid: u"), "kuberace/needs: job/migrate"));
  CHECK_FALSE(subject.cluster->workloads.at(0).pod.conduct.need);
  CHECK(mentions(subject.assumptions, "The Job migrate is not in the dump"));
}

TEST_CASE("A start-up probe holds off the liveness probe", "[kube]") {
  const auto probes_of = [](const std::string& probes) {
    return template_in(annotated(replicated("web", 1, "containers: [{" + probes + "}],"), "kuberace/ready-after: 1m"))
        .conduct.probes;
  };
  const std::string liveness = "livenessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 5},";
  CHECK(probes_of(liveness).soonest_kill == 25'000);
  CHECK(probes_of(liveness).latest_kill == 35'000);
  const Probes both = probes_of(liveness + "startupProbe: {tcpSocket: {port: 80}, failureThreshold: 30},");
  CHECK(both.killer == "startupProbe");
  CHECK(both.soonest_kill == 290'000);
}

TEST_CASE("A preStop hook counts for the sleep that is sure to come first", "[kube]") {
  const auto [hook, time] = GENERATE(table<std::string, Millis>({
      {"sleep: {seconds: 7}", 7000},
      {"exec: {command: [/bin/sleep, '7']}", 7000},
      {"exec: {command: [sh, -c, 'sleep 5 && sleep 2s; nginx -s quit']}", 7000},
      {"exec: {command: [sh, -c, 'nginx -s quit; sleep 7']}", 0},
      {"exec: {command: [sh, -c, 'if true; then sleep 7; fi']}", 0},
      {"exec: {command: [sh, -c, sleep, '7']}", 0},
      {"exec: {command: [sleep 7]}", 0},
      {"exec: {command: [sh, -c, 'sleep 7 &']}", 0},
      {"exec: {command: [sh, -c, 'sleep 7 && true & sleep 2']}", 2000},
      {"exec: {command: [sh, -c, 'sleep 7 & wait']}", 7000},
      {"exec: {command: [sh, -c, 'sleep 7 >/dev/null 2>&1']}", 7000},
      {"exec: {command: [sh, -c, 'echo sleep 7']}", 0},
      {"exec: {command: [sh, -c, 'echo \"a; sleep 7\"; sleep 2']}", 2000},
      {"exec: {command: [sh, -c, 'true # ; sleep 7']}", 0},
      {"exec: {command: [sh, -c, 'sleep $D; sleep \"${D}\"']}", 6000},
      {"exec: {command: [sh, -c, 'sleep $E']}", 0},
      {"exec: {command: [sleep, $D]}", 0},
      {"exec: {command: [echo, sleep, '7']}", 0},
      {"httpGet: {port: 80}", 0},
  }));
  CAPTURE(hook);
  const PodTemplate pod = template_in(
      replicated("web", 1, "containers: [{env: [{name: D, value: '3'}], lifecycle: {preStop: {" + hook + "}}}],"));
  CHECK(pod.listeners.at(0).pre_stop.value_or(0) == time);
}

TEST_CASE("An annotation of conduct is refused on an object that has no pods", "[kube]") {
  const std::string web = replicated("web", 1);
  CHECK(text_refusal(web + annotated(service("web"), "kuberace/ready-after: 5s")).hint ==
        "put kuberace/ready-after on a workload, or on its pod template");
  CHECK_NOTHROW(load_text(web + annotated(object("apps/v1", "ControllerRevision", "old, uid: u", "revision: 1"),
                                          "kuberace/ready-after: 5s")));
}

}  // namespace kr::kube::testing::bundles
