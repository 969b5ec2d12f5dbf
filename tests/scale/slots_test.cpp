// A run that needs more pod slots than were expected gets them.
#include "kube/bundles.hpp"
#include "support/program.hpp"

namespace kr::kube::testing::bundles {

TEST_CASE("A Job that is evicted twice gets a third slot, unless the user has set their number", "[scale]") {
  const support::Setup input{.input = fleet(3) + job("etl", "backoffLimit: 3,", "terminationGracePeriodSeconds: 300,")};
  const auto [events, reduce] = GENERATE(table<std::string, std::string>({
      {"--event drain:n1 --event drain:n2", "on"},
      {"--event drain:n1 --event drain:n2", "off"},
      {"--event taint:n1:repair:NoExecute --event taint:n2:repair:NoExecute", "on"},
  }));
  const std::string check = fmt::format("check - --strict {} --reduce {}", events, reduce);
  CHECK(support::report_of(support::split(check), 0, input)["limits_reached"].empty());
  CHECK_THAT(support::report_of(support::split(check + " --set pods_per_job=2"), 3, input)["limits_reached"].dump(),
             Catch::Contains("all its slots are in use"));
}

TEST_CASE("Stuck Jobs that pile up without end let nothing pass that they could crowd out", "[scale]") {
  const std::int64_t nodes = GENERATE(4, 9);
  const auto check = [&](const std::string& policy, int status) {
    const std::string cron = fmt::format("schedule: '@hourly', concurrencyPolicy: {},", policy);
    const std::string stuck = "containers: [{name: main, image: gone, ports: [{containerPort: 80, hostPort: 80}]}],";
    support::report_of(support::split("check - --remedies off --set missing_images=gone --property replicas_converge"),
                       status,
                       {.input = fleet(nodes) + replicated("web", 1, on_port(80)) + cron_job("report", cron, stuck)});
  };
  check("Allow", 3);
  check("Forbid", 0);
}

TEST_CASE("A violation that takes more slots is found", "[scale]") {
  Folder folder;
  const std::string model = folder.write("own.kr", R"(import "kubernetes"
controller operator { action scale when app[0].replicas == 1 { app[0].replicas = 3 } }
invariant fewer_than_three { count p: Pod { active(p) } < 3 })");
  const support::Json report = support::report_of(support::split("check - --property fewer_than_three " + model), 1,
                                                  {.input = replicated("web", 1)});
  CHECK(report["limits_reached"].empty());
}

}  // namespace kr::kube::testing::bundles
