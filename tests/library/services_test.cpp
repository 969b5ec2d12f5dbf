// Endpoints, proxies and preStop hooks.
#include "library/stories.hpp"

namespace support {
namespace {

std::string sleeper(int seconds, int replicas = 1) {
  return AppText{.replicas = replicas,
                 .container = fmt::format("lifecycle: {{ preStop: {{ sleep: {{ seconds: {} }} }} }},", seconds)}
      .text();
}

TEST_CASE("a preStop sleep has to outlast the endpoints and the proxies together", "[library][services]") {
  const auto check = [](int seconds, const std::string& options, int status) {
    verdict_on(service_for("web") + sleeper(seconds), "requests_reach_live_pods", "--event drain:any " + options,
               status);
  };
  check(7, "", 1);
  check(8, "", 0);
  check(8, "--set proxy_lag=10s", 1);
  check(1, "--set pre_stop_sleep=8s", 0);
}

TEST_CASE("the grace period cuts a preStop hook short", "[library][services]") {
  const std::string app = AppText{.replicas = 1,
                                  .pod = "terminationGracePeriodSeconds: 5,",
                                  .container = "lifecycle: { preStop: { exec: { command: [sleep, '20'] } } },"}
                              .text();
  verdict_on(service_for("web") + app, "requests_reach_live_pods", "--event drain:any", 1);
}

TEST_CASE("so does the autoscaler's limit on a termination", "[library][services]") {
  const auto [limit, status] = GENERATE(table<std::string, int>({{"2s", 1}, {"15s", 0}}));
  verdict_on(node_text("a") + node_text("b") + service_for("web") + sleeper(20, 2), "requests_reach_live_pods",
             "--autoscaler 1.34 --set max_graceful_termination=" + limit, status);
}

TEST_CASE("a pod that is Ready too early gets requests while its liveness probe kills it", "[library][services]") {
  const auto cluster = [](const std::string& readiness) {
    const AppText app{.replicas = 1, .container = readiness + "livenessProbe: { tcpSocket: { port: 80 } },"};
    return service_for("web") + with_annotations(app.text(), "kuberace/ready-after: 1m");
  };
  verdict_on(cluster(""), "requests_reach_live_pods", "", 1);
  verdict_on(cluster("readinessProbe: { tcpSocket: { port: 80 } },"), "requests_reach_live_pods", "--event drain:any",
             0);
}

TEST_CASE("a Service stays available through a rolling update, but not through a Recreate", "[library][services]") {
  Folder folder;
  const auto [strategy, status] = GENERATE(table<std::string, int>({{"RollingUpdate", 0}, {"Recreate", 1}}));
  const AppText update{.replicas = 1, .image = "app:2", .spec = fmt::format("strategy: {{ type: {} }},", strategy)};
  verdict_on(service_for("web") + AppText{.replicas = 1}.text(), "services_stay_available",
             "--event apply:" + folder.write("new.yaml", update.text()), status);
}

TEST_CASE("a Service that no property looks at adds no states", "[library][services]") {
  CHECK(states_to_check(service_for("web") + sleeper(5), "--event drain:any") ==
        states_to_check(AppText{.replicas = 1}.text(), "--event drain:any"));
}

}  // namespace
}  // namespace support
