// Probes, the progress deadline, and what the annotations kuberace/* say of an application.
#include "library/stories.hpp"

namespace support {
namespace {

using Catch::Contains;

std::string slow_starter(const std::string& time, const std::string& probes, const std::string& spec = "") {
  const AppText app{.replicas = 1, .spec = spec, .container = "readinessProbe: { tcpSocket: { port: 80 } }," + probes};
  return with_annotations(app.text(), "kuberace/ready-after: " + time);
}

TEST_CASE("a liveness probe kills a slow container always, by bad luck, or never", "[library][probes]") {
  const std::string liveness = "livenessProbe: { tcpSocket: { port: 80 } },";
  const auto kills = [&](const std::string& time) {
    return steps_of(verdict_on(slow_starter(time, liveness), "replicas_converge", "", 1)).dump();
  };
  CHECK_THAT(kills("30s"), Contains("kill_unhealthy") && !Contains("prober"));
  CHECK_THAT(kills("25s"), Contains("prober.kill_unhealthy"));
  verdict_on(slow_starter("20s", liveness), "replicas_converge", "", 0);
}

TEST_CASE("a startup probe holds the liveness probe off, and can give up itself", "[library][probes]") {
  const auto check = [](int failures, int status) {
    const std::string probes = fmt::format(
        "livenessProbe: {{ tcpSocket: {{ port: 80 }} }}, startupProbe: {{ tcpSocket: {{ port: 80 }}, failureThreshold: "
        "{} }},",
        failures);
    return verdict_on(slow_starter("1m", probes), "replicas_converge", "", status);
  };
  check(7, 0);
  CHECK_THAT(story_in(check(5, 1)), Contains("whose startupProbe gives up"));
}

TEST_CASE("a pod that starts more slowly than the progress deadline fails its Deployment", "[library][probes]") {
  const std::string app = slow_starter("2m", "", "progressDeadlineSeconds: 60,");
  CHECK_THAT(story_in(verdict_on(app, "progress_deadline_met", "", 1)), Contains("ProgressDeadlineExceeded"));
  verdict_on(app, "replicas_converge", "", 0);
}

TEST_CASE("members that wait for a quorum have to be made in parallel", "[library][probes]") {
  const auto check = [](int replicas, const std::string& spec, int status) {
    const AppText members{.kind = "StatefulSet", .replicas = replicas, .spec = spec};
    return verdict_on(with_annotations(members.text(), "kuberace/ready-when: quorum"), "replicas_converge", "", status);
  };
  CHECK_THAT(story_in(check(3, "", 1)), Contains("OrderedReady creates the next only once it is Ready"));
  check(3, "podManagementPolicy: Parallel,", 0);
  check(1, "", 0);
}

TEST_CASE("a pod that is Ready only as the leader cannot be surged", "[library][probes]") {
  Folder folder;
  const auto [strategy, status] = GENERATE(table<std::string, int>({{"RollingUpdate", 1}, {"Recreate", 0}}));
  const auto leader = [spec = fmt::format("strategy: {{ type: {} }},", strategy)](const std::string& image) {
    return with_annotations(AppText{.replicas = 1, .image = image, .spec = spec}.text(), "kuberace/ready-when: leader");
  };
  verdict_on(leader("app:1"), "rollout_completes", "--event apply:" + folder.write("new.yaml", leader("app:2")),
             status);
}

TEST_CASE("probes that cannot kill add no states", "[library][probes]") {
  CHECK(states_to_check(slow_starter("5s", "livenessProbe: { tcpSocket: { port: 80 } },"), "--event drain:any") ==
        states_to_check(AppText{.replicas = 1}.text(), "--event drain:any"));
}

}  // namespace
}  // namespace support
