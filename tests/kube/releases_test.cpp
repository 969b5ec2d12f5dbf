// The stages of a release with hooks or waves, and the fields that an upgrade may not change.
#include "kube/guard_fixture.hpp"

namespace kr::kube::testing::bundles {
namespace {

std::string hook(const std::string& text, const std::string& occasions, const std::string& more = {}) {
  return annotated(text, fmt::format("helm.sh/hook: '{}', {}", occasions, more));
}

Strings stages_of(const Subject& subject) {
  Strings names;
  for (const ClusterEvent& event : subject.cluster->events)
    names.push_back(event.name.substr(0, event.name.find(" of /")));
  return names;
}

std::string login(const std::string& data) { return object("v1", "Secret", "login", "stringData: {" + data + "}"); }

constexpr const char* kReadsToken =
    "containers: [{env: [{name: T, valueFrom: {secretKeyRef: {name: login, key: token}}}]}],";

// What keeps each pod from being made or from starting.
std::string troubles_in(const Subject& subject) {
  std::string troubles;
  for (const Workload& workload : subject.cluster->workloads)
    troubles += workload.pod.refusal + workload.pod.start_obstacle;
  return troubles;
}

}  // namespace

TEST_CASE("Helm runs the hooks of an occasion by weight and then by name", "[kube]") {
  const std::string chart = hook(job("a"), "pre-install", "helm.sh/hook-weight: '5'") + hook(job("c"), "pre-install") +
                            hook(job("b"), "pre-install,pre-upgrade") + hook(job("d"), "test") + replicated("web", 1);
  const Subject install = load_text(chart);
  CHECK(stages_of(install) ==
        Strings{"the pre-install hook Job c", "the pre-install hook Job a", "the objects that are not hooks"});
  CHECK(mentions(install.assumptions, "are not run: Job d"));
  CHECK(stages_of(load_with_update(replicated("web", 2), chart)) ==
        Strings{"the pre-upgrade hook Job b", "the objects that are not hooks"});
}

TEST_CASE("Each wave of Argo CD waits for the one before", "[kube]") {
  CHECK(stages_of(load_text(annotated(replicated("web", 1), "argocd.argoproj.io/sync-wave: '2'") + replicated("db", 1) +
                            annotated(job("smoke"), "argocd.argoproj.io/hook: PostSync"))) ==
        Strings{"wave 2 of the Sync phase", "wave 0 of the PostSync phase"});
}

TEST_CASE("An app is in doubt if it refers to a hook that Argo CD deletes", "[kube]") {
  const auto with_policy = [](const std::string& policy) {
    return annotated(object("v1", "ServiceAccount", "robot", ""),
                     "argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: " + policy) +
           replicated("web", 1, "serviceAccountName: robot,");
  };
  CHECK(in_doubt(with_policy("HookSucceeded")) == "web");
  CHECK(in_doubt(with_policy("BeforeHookCreation")).empty());
}

TEST_CASE("What a pod of a release refers to must be there in its stage", "[kube]") {
  const std::string account = object("v1", "ServiceAccount", "robot", "");
  const std::string brief = hook(account, "pre-install", "helm.sh/hook-delete-policy: hook-succeeded");
  const auto [accounts, expected] = GENERATE_COPY(table<std::string, Strings>({
      {account, {"its ServiceAccount robot comes only in a later stage of the release, which waits for this pod", ""}},
      {hook(account, "pre-install"), {"", ""}},
      {brief, {"", "its ServiceAccount robot is a hook that Helm has deleted by then, as its hook-delete-policy says"}},
      {brief + account, {"", ""}},
      {account + brief, {"", ""}},
  }));
  const Subject subject = load_text(accounts + hook(job("setup", "", "serviceAccountName: robot,"), "pre-install") +
                                    replicated("web", 1, "serviceAccountName: robot,"));
  Strings refusals;
  for (const Workload& workload : subject.cluster->workloads) refusals.push_back(workload.pod.refusal);
  CHECK(refusals == expected);
}

TEST_CASE("Hooks for different occasions can share a name", "[kube]") {
  const Subject subject =
      load_text(hook(job("migrate", "", running("install:1")), "pre-install") +
                hook(job("migrate", "", running("upgrade:1")), "pre-upgrade") + replicated("web", 1));
  CHECK(subject.cluster->workloads.at(0).pod.images == Strings{"install:1"});
}

TEST_CASE("An immutable field that is left out has its default", "[kube]") {
  const std::string store =
      app("StatefulSet", "db",
          "serviceName: db, volumeClaimTemplates: [{metadata: {name: data, labels: {chart: one}}, spec: "
          "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],");
  const std::string secret = object("v1", "Secret", "login", "immutable: true, stringData: {user: Zq7x}");
  const auto [original, old, now, is_refused] = GENERATE_COPY(table<std::string, std::string, std::string, bool>({
      {store, "chart: one", "chart: two", true},
      {store, "serviceName: db,", "", true},
      {store, "accessModes", "storageClassName: fast, accessModes", true},
      {store, "accessModes", "volumeMode: Filesystem, accessModes", false},
      {store, "1Gi", "1024Mi", false},
      {service("web"), "ports", "clusterIP: None, ports", true},
      {quota("pods: 9"), "hard", "scopes: [BestEffort], hard", true},
      {secret, "immutable", "type: Opaque, immutable", false},
      {secret, "immutable: true,", "", true},
      {secret, "Zq7x", "Zq7xZq7x", true},
  }));
  CAPTURE(original, now);
  const auto upgrade = [before = original + replicated("web", 1),
                        after = replaced(original, old, now) + replicated("web", 2)] {
    load_with_update(before, after);
  };
  if (!is_refused) {
    CHECK_NOTHROW(upgrade());
    return;
  }
  const Diagnostic refusal = refusal_of(upgrade);
  CHECK_THAT(refusal.message + refusal.hint, Catch::Contains("is immutable") && !Catch::Contains("Zq7x"));
}

TEST_CASE("A hook meets a Secret as it is in the hook's stage", "[kube]") {
  const auto troubles = [](const std::string& occasion) {
    return troubles_in(load_with_update(
        login("user: a") + replicated("web", 1),
        login("user: a, token: b") + replicated("web", 1, kReadsToken) + hook(job("setup", "", kReadsToken), occasion),
        {.is_self_contained = true}));
  };
  CHECK(troubles("pre-upgrade") == "its Secret login has no key token");
  CHECK(troubles("post-upgrade").empty());
}

TEST_CASE("A hook that is not run brings nothing", "[kube]") {
  const std::string web = replicated("web", 1, kReadsToken);
  const auto troubles = [&](const std::string& occasion) {
    return troubles_in(load_text(hook(login("token: a"), occasion) + web, {.is_self_contained = true}));
  };
  CHECK(troubles("pre-upgrade") == "its Secret login does not exist");
  CHECK(troubles("pre-install").empty());
  const std::string kept = hook(login("token: a"), "pre-install");
  const std::string next = replicated("web", 1, kReadsToken + std::string(" hostname: next,"));
  CHECK(troubles_in(load_with_update(kept + web, kept + next, {.is_self_contained = true})).empty());
}

TEST_CASE("An event that takes away what a template needs leaves it in doubt", "[kube]") {
  const std::string text = login("user: a, token: b") + replicated("web", 1, kReadsToken) + replicated("db", 1);
  CHECK(in_doubt(load_with_update(text, login("user: a"))) == "web");
  CHECK(in_doubt(load_with_update(text, login("token: b"))).empty());
  CHECK(in_doubt(load_with_update(text, login("user: a") + replicated("web", 1))).empty());
  CHECK(in_doubt(text, {.events = {"delete:secret/login"}}) == "web");
}

TEST_CASE("A class or a Namespace can come too late for a hook", "[kube]") {
  const auto [needed, user] = GENERATE(table<std::string, std::string>({
      {object("scheduling.k8s.io/v1", "PriorityClass", "high", "value: 9"),
       job("setup", "", "priorityClassName: high,")},
      {object("v1", "Namespace", "shop", ""), job("setup, namespace: shop")},
      {object("storage.k8s.io/v1", "StorageClass", "fast", "provisioner: ebs.csi.aws.com"),
       job("setup", "",
           "volumes: [{name: data, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: fast, "
           "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}],")},
  }));
  CHECK_THAT(troubles_in(load_text(needed + hook(user, "pre-install"))), Catch::Contains("only in a later stage"));
  CHECK(troubles_in(load_text(needed + hook(user, "post-install"))).empty());
}

TEST_CASE("Argo CD makes a Namespace before what is in it, whatever its wave", "[kube]") {
  CHECK(troubles_in(load_text(annotated(object("v1", "Namespace", "shop", ""), "argocd.argoproj.io/sync-wave: '1'") +
                              job("setup, namespace: shop")))
            .empty());
}

}  // namespace kr::kube::testing::bundles
