// What Helm and Argo CD wait for between the stages of a release.
#include "library/job_text.hpp"
#include "library/stories.hpp"

namespace support {
namespace {

using Catch::Contains;

constexpr const char* kPostInstall = "helm.sh/hook: post-install";
constexpr const char* kPostSync = "argocd.argoproj.io/hook: PostSync";

// An app that is not Ready until a hook after it has run.
std::string behind_its_hook(const AppText& app, const char* hook) {
  return with_annotations(app.text(), "kuberace/needs: job/work") + with_annotations(job_with(""), hook);
}

TEST_CASE("helm --wait goes by the strategy of a Deployment or a StatefulSet", "[library][hooks]") {
  const auto check = [](const AppText& app, int status) {
    return verdict_on(behind_its_hook(app, kPostInstall), "replicas_converge", "--set helm_wait=true", status);
  };
  CHECK_THAT(story_in(check({.replicas = 1}, 1)), Contains("waits for Job work; Helm creates that only once"));
  check({.replicas = 1, .spec = "strategy: { type: Recreate },"}, 1);
  check({.replicas = 1, .spec = "strategy: { rollingUpdate: { maxUnavailable: 1 } },"}, 0);
  check({.kind = "StatefulSet", .replicas = 1}, 1);
  check({.kind = "StatefulSet", .replicas = 1, .spec = "updateStrategy: { type: OnDelete },"}, 0);
  verdict_on(behind_its_hook({.replicas = 1}, kPostInstall), "replicas_converge", "", 0);
}

TEST_CASE("Helm lets a DaemonSet lack its maxUnavailable, and Argo CD does not", "[library][hooks]") {
  const auto check = [](const std::string& nodes, const char* hook, const std::string& spec, int status) {
    verdict_on(nodes + behind_its_hook({.kind = "DaemonSet", .spec = spec}, hook), "replicas_converge",
               "--set helm_wait=true", status);
  };
  check(node_text("a"), kPostInstall, "", 0);
  check(node_text("a") + node_text("b"), kPostInstall, "", 1);
  check(node_text("a"), kPostSync, "", 1);
  check(node_text("a"), kPostSync, "updateStrategy: { type: OnDelete },", 0);
}

TEST_CASE("a hook that needs an app of a later stage never finishes", "[library][hooks]") {
  const auto check = [](const std::string& hook, int status) {
    return verdict_on(
        AppText{.replicas = 1}.text() + with_annotations(job_with(""), hook + ", kuberace/needs: deploy/web"),
        "hooks_finish", "", status);
  };
  CHECK_THAT(story_in(check("helm.sh/hook: pre-install", 1)), Contains("Helm creates that only once"));
  CHECK_THAT(story_in(check("argocd.argoproj.io/hook: PreSync", 1)), Contains("Argo CD creates that only once"));
  check(kPostInstall, 0);
  check(kPostSync, 0);
}

TEST_CASE("a hook that its own probe always kills is bound to fail", "[library][hooks]") {
  std::string job = job_with("backoffLimit: 0,");
  job.insert(job.find("name: c"), "livenessProbe: { tcpSocket: { port: 80 } }, ");
  const auto check = [&](const std::string& time, int status) {
    verdict_on(AppText{.replicas = 1}.text() +
                   with_annotations(job, "helm.sh/hook: pre-install, kuberace/ready-after: " + time),
               "hooks_finish", "", status);
  };
  check("1m", 1);
  check("5s", 0);
}

}  // namespace
}  // namespace support
