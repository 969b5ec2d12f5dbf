// A controller's environment and arguments may hold secrets, which no output repeats.
#include "library/fixture.hpp"

namespace support {
namespace {

// In block style, so that each argument has a line to itself.
std::string controller_text(const std::string& program, const std::string& value, const std::string& arguments) {
  return fmt::format(R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {{ name: controller }}
spec:
  selector: {{ matchLabels: {{ app: controller }} }}
  template:
    metadata: {{ labels: {{ app: controller }} }}
    spec:
      containers:
        - name: c
          image: {}:v1.34.0
          env: [{{ name: HIDDEN, value: "{}" }}]
          args: [{}]
)",
                     program, value, arguments);
}

std::string all_output(const std::string& manifests) {
  const Outcome outcome =
      run({"check", "-", "--remedies", "off", "--property", "scheduled_pods_fit", "--format", "json"},
          {.input = manifests + node_text("a") + AppText{.replicas = 0}.text()});
  CHECK(outcome.status <= 3);
  return outcome.out + outcome.err;
}

TEST_CASE("no output has the autoscaler's environment or its unknown arguments", "[library]") {
  const auto [value, arguments] = GENERATE(table<std::string, std::string>({
      {"--hunter2 -phunter2 --token=hunter2", "-c, './cluster-autoscaler $(HIDDEN) ${HIDDEN} $HIDDEN'"},
      {"hunter2", "'--$(HIDDEN)', '--nodes=0:3:$(HIDDEN)', --nodes, '0:3:$(HIDDEN)', '--cores-total=$(HIDDEN)'"},
      {"hunter2", "'--nodes=$(HIDDEN)$(UNSET)', '$(UNSET)$(HIDDEN)'"},
      {"hunter2", "'--scale-down-enabled=$(HIDDEN)'"},
      {"hunter2", "-c, './cluster-autoscaler --max-drain-parallelism $HIDDEN'"},
      {"hunter2", "'--nodes=$(HIDDEN)'"},
      {"9922334455667788", "'--max-graceful-termination-sec=$(HIDDEN)'"},
      {"", "--hunter2, '--token:hunter2', -phunter2, --token, hunter2"},
  }));
  const std::string output = all_output(controller_text("cluster-autoscaler", value, arguments));
  CHECK_THAT(output, Catch::Contains("<stdin>:14"));
  CHECK_THAT(output, !Catch::Contains("hunter2") && !Catch::Contains("9922334455667788"));
}

TEST_CASE("no output has the descheduler's environment or its unknown arguments", "[library]") {
  const auto [arguments, is_refused] = GENERATE(table<std::string, bool>({
      {"-c, 'descheduler --$HIDDEN --token=$(HIDDEN) --dry-run=$(HIDDEN)$UNSET'", false},
      {"'--dry-run=$(HIDDEN)'", true},
      {"--descheduling-interval, '$(HIDDEN)'", true},
  }));
  const std::string output = all_output(controller_text("descheduler", "hunter2", arguments));
  CHECK((output.find("bad-flag") != std::string::npos) == is_refused);
  CHECK_THAT(output, Catch::Contains("<stdin>:14") && !Catch::Contains("hunter2"));
}

}  // namespace
}  // namespace support
