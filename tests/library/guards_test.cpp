// Quotas and webhooks, and how their refusals are told.
#include "library/stories.hpp"

namespace support {
namespace {

using Catch::Contains;

std::string quota_of(const std::string& hard) {
  return fmt::format(
      "---\napiVersion: v1\nkind: ResourceQuota\nmetadata: {{ name: team }}\nspec: {{ hard: {{ {} }} }}\n", hard);
}

std::string webhook_served_by(const std::string& app, const std::string& policy, const std::string& selector = "") {
  return service_for(app) + fmt::format(R"(---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {{ name: checker }}
webhooks:
  - {{ name: pods.example.com, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: {}, {}
      clientConfig: {{ service: {{ namespace: default, name: {}, port: 80 }} }},
      rules: [{{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }}] }}
)",
                                        policy, selector, app);
}

std::string charged_app(const std::string& image = "app:1", const std::string& spec = "") {
  return AppText{
      .replicas = 1, .image = image, .spec = spec, .container = "resources: { requests: { cpu: 1, memory: 1Gi } },"}
      .text();
}

TEST_CASE("a full quota blocks a surge, and is named once", "[library][guards]") {
  Folder folder;
  const std::string cluster = quota_of("requests.cpu: 1, requests.memory: 1Gi") + charged_app();
  const std::string surge = folder.write("surge.yaml", charged_app("app:2"));
  const std::string story = story_in(verdict_on(cluster, "rollout_completes", "--event apply:" + surge, 1));
  CHECK_THAT(story, Contains("would exceed requests.cpu in ResourceQuota team"));
  CHECK(story.find("ResourceQuota") == story.rfind("ResourceQuota"));
  const std::string recreate = folder.write("recreate.yaml", charged_app("app:2", "strategy: { type: Recreate },"));
  verdict_on(cluster, "rollout_completes", "--event apply:" + recreate, 0);
}

TEST_CASE("a quota's status lags the pods that it counts", "[library][guards]") {
  Folder folder;
  const std::string model = folder.write("refused.kr", R"(import "kubernetes"
reachable refused_with_no_pod { exists w: Workload { w in has_been_refused && pod_count(w) == 0 } }
)");
  const Json seen =
      verdict_on(quota_of("pods: 1") + charged_app(), "refused_with_no_pod", model + " --event drain:any", 0);
  CHECK_THAT(story_in(seen), Contains("still counts pods that are terminating or gone"));
}

TEST_CASE("a refusal that no other pod could change is in the timeline", "[library][guards]") {
  const auto told = [](const std::string& cluster) {
    return story_in(verdict_on(cluster, "replicas_converge", "", 1));
  };
  CHECK_THAT(told(quota_of("requests.cpu: 500m") + charged_app()), Contains("would exceed requests.cpu"));
  CHECK_THAT(told(quota_of("limits.cpu: 4") + charged_app()), Contains("needs each container to state its limits.cpu"));
}

TEST_CASE("a webhook keeps its own pod out only if it fails closed and covers it", "[library][guards]") {
  const std::string app = AppText{.replicas = 1}.text();
  const Json stuck = verdict_on(webhook_served_by("web", "Fail") + app, "replicas_converge", "", 1);
  CHECK_THAT(story_in(stuck), Contains("this is the pod that would serve it"));
  verdict_on(webhook_served_by("web", "Ignore") + app, "replicas_converge", "--event drain:any", 0);
}

TEST_CASE("the pods under a webhook wait for as long as nothing serves it", "[library][guards]") {
  const std::string cluster = webhook_served_by("checker", "Fail", "objectSelector: { matchLabels: { app: web } },") +
                              AppText{.name = "checker", .replicas = 1}.text() + AppText{.replicas = 1}.text();
  verdict_on(cluster, "replicas_converge", "--event drain:any", 0);
  const Json stuck =
      verdict_on(cluster, "replicas_converge", "--event scale:deploy/checker=0 --event scale:deploy/web=2", 1);
  CHECK_THAT(story_in(stuck), Contains("refuses a pod of Deployment web") && !Contains("would serve it"));
}

TEST_CASE("a quota that cannot fill adds no states", "[library][guards]") {
  CHECK(states_to_check(quota_of("pods: 100") + AppText{}.text(), "--event drain:any") ==
        states_to_check(AppText{}.text(), "--event drain:any"));
}

}  // namespace
}  // namespace support
