#include <catch2/catch.hpp>

#include "gate/designs.hpp"

using Catch::Contains;
using namespace support;
using namespace designs;

TEST_CASE("A diff blames the changed field first", "[gate]") {
  const std::string text = run({"diff", gate_case("base.yaml"), gate_case("one-replica.yaml")}).out;
  CHECK(text.find("Changed: spec.replicas from 3 to 1") < text.find("Checked remedy"));
}

TEST_CASE("A diff does not pass the removal of what a workload still needs", "[gate]") {
  using Need = std::pair<std::string, std::string>;
  const auto [user, needed] = GENERATE(
      Need{web("", "priorityClassName: hi,"), object("scheduling.k8s.io/v1", "PriorityClass", "hi", "value: 10")},
      Need{web("", "serviceAccountName: a,"), object("v1", "ServiceAccount", "a")},
      Need{web("", "", "envFrom: [{configMapRef: {name: m}}],"), object("v1", "ConfigMap", "m")},
      Need{replaced(web(""), "{name: web}", "{name: web, namespace: shop}"), object("v1", "Namespace", "shop")},
      Need{web("strategy: {type: Recreate},", "volumes: [{name: d, persistentVolumeClaim: {claimName: d}}],"),
           object("v1", "PersistentVolumeClaim", "d",
                  "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")},
      Need{web("") + object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "h",
                            "webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], "
                            "clientConfig: {service: {name: h, namespace: default}}, rules: [{operations: [CREATE], "
                            "apiGroups: [''], apiVersions: [v1], resources: [pods]}]}]"),
           object("v1", "Service", "h", "spec: {selector: {app: h}, ports: [{port: 443}]}")});
  Folder folder;
  const std::string before = folder.write("old.yaml", user + needed);
  const std::string after = folder.write("new.yaml", user);
  CHECK_THAT(report_of({"diff", before, after}, 3).dump(), Contains("new pods need it"));
  const std::string other = object("v1", "ConfigMap", "unused");
  report_of({"diff", folder.write("more.yaml", user + needed + other), before, "--namespace", "default"}, 0);
}

TEST_CASE("A diff does not pass a Service that the API server refuses", "[gate]") {
  const auto [spec, status] = GENERATE(table<const char*, int>({
      {"ports: [{port: 80, name: a}, {port: 90}]", 2},
      {"ports: [{port: 80, name: a}, {port: 90, name: a}]", 2},
      {"ports: [{port: 80, name: a}, {port: 80, name: b}]", 2},
      {"ports: [{port: 80, nodePort: 30080}]", 2},
      {"ports: [{port: 80}], type: LoadBalancer", 3},
      {"ports: [{port: 80, name: a}, {port: 80, name: b, protocol: UDP}]", 0},
  }));
  const auto with = [](const std::string& fields) {
    return web("") + object("v1", "ResourceQuota", "q", "spec: {hard: {services.loadbalancers: 0}}") +
           object("v1", "Service", "web", "spec: {selector: {app: web}, " + fields + "}");
  };
  Folder folder;
  CAPTURE(spec);
  CHECK(run({"diff", folder.write("old.yaml", with("ports: [{port: 80}]")), folder.write("new.yaml", with(spec))})
            .status == status);
}

TEST_CASE("An old finding does not hide one that has another cause", "[gate]") {
  Folder folder;
  const Words diff{"diff", folder.write("old.yaml", short_of_quota(2)), "--property", "replicas_converge"};
  CHECK(run(diff + Words{folder.write("probe.yaml", never_ready())}).status == 1);
  CHECK(run(diff + Words{folder.write("better.yaml", short_of_quota(3))}).status == 0);
}
