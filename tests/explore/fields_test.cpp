#include <fmt/core.h>

#include "explore/transcript.hpp"

namespace {

using Catch::Contains;
using Catch::Matches;
using namespace support;

const std::string shop = SOURCE_ROOT "/tests/explore/shop.yaml";

const std::string others = R"(
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: c, image: db}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: "0 * * * *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}
)";

// Each line, with the verdict that Kubernetes would give it.
void expect_verdicts(const Words& target, const std::vector<std::pair<std::string, std::string>>& claims) {
  Words commands;
  for (const auto& claim : claims) commands.push_back(claim.second);
  const auto [answers, complaints] = explore(target, commands);
  CHECK(complaints.empty());
  for (size_t index = 0; index < claims.size(); ++index) {
    INFO(commands[index]);
    CHECK_THAT('\n' + answers[index], Contains('\n' + claims[index].first + ' '));
  }
}

}  // namespace

TEST_CASE("Invariants in Kubernetes' words are accepted as a new user types them", "[explore]") {
  expect_verdicts(
      {shop, "--event", "drain:node-a"},
      {{"HOLDS", R"(invariant p.status.phase != "Failed")"},
       {"HOLDS", R"(invariant forall p in pods: p.status.phase == "Running" => p.spec.nodeName != nil)"},
       {"HOLDS", "invariant web.status.readyReplicas <= web.spec.replicas"},
       {"VIOLATED", "invariant forall d: Deployment { d.status.readyReplicas >= 1 }"},
       {"HOLDS", "invariant old(web.status.readyReplicas >= 1) implies web.status.readyReplicas >= 1"},
       {"HOLDS",
        R"(invariant pod.status.phase == Running and not pod.metadata.deletionTimestamp -> pod.spec.nodeName != "")"},
       {"HOLDS", "invariant not (node-a.spec.unschedulable and node-b.spec.unschedulable)"},
       {"HOLDS", R"(invariant forall n: Node { n.status.conditions["Ready"].status == "True" })"},
       {"HOLDS", "invariant pods.all(p, p.metadata.labels['app'] == 'web')"},
       {"VIOLATED", R"(invariant size(pods.filter(p, p.status.phase == "Running")) <= 2)"},
       {"HOLDS", "invariant pdb/web.status.disruptionsAllowed <= 1"},
       {"HOLDS", "invariant b.status.disruptionsAllowed > 0 => b.status.currentHealthy > b.status.desiredHealthy"},
       {"VIOLATED", R"(invariant forall p: Pod { p.spec.nodeName != "node-b" })"},
       {"VIOLATED", "invariant p.spec.nodeName == n.metadata.name implies !n.spec.unschedulable"},
       {"VIOLATED", R"(invariant "node.kubernetes.io/unschedulable" not in n.spec.taints)"},
       {"HOLDS", R"(invariant forall n: Node { n.spec.taints["spot"] != NoExecute })"},
       {"HOLDS", "invariant forall p: Pod { p.status.containerStatuses[0].restartCount < 3 }"},
       {"VIOLATED", "invariant never pod[web-0].status == Terminating"},
       {"HOLDS", R"(invariant forall p: Pod { p.status.phase in ["Pending", "Running"] })"},
       {"HOLDS", "invariant forall p: Pod { p.metadata.namespace = shop }"},
       {"HOLDS",
        "invariant forall p: Pod { old(p.spec.nodeName) != none implies p.spec.nodeName == old(p.spec.nodeName) }"},
       {"VIOLATED", "invariant count(p in pods where p.status.phase == Pending) <= 1"},
       {"HOLDS", "invariant forall n: Node { not exists t in n.spec.taints { t.effect == NoExecute } }"},
       {"VIOLATED", "invariant nodes.all(n, n.spec.taints.all(t, t.key == 'spot'))"},
       {"HOLDS", "liveness eventually deployment/shop/web.status.readyReplicas == 2"},
       {"HOLDS", "liveness p.status.phase == Pending ~> p.status.phase == Running"}});
}

TEST_CASE("A Job's status outlasts the Job, and counts the pods that its failure deletes", "[explore]") {
  Folder folder;
  const std::string job = folder.write("job.yaml", R"(
apiVersion: batch/v1
kind: Job
metadata: {name: etl}
spec:
  {completions: 2, parallelism: 2, backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}
)");
  expect_verdicts({job, "--fault", "container-crash=1", "--set", "pods_per_job=2"},
                  {{"HOLDS", "invariant j.status.conditions.Complete implies j.status.succeeded == 2"},
                   {"HOLDS", "invariant etl.status == Failed implies etl.status.failed >= 1"},
                   {"VIOLATED", "invariant etl.status.failed <= etl.spec.backoffLimit + 1"}});
}

TEST_CASE("A variable with a field ranges over objects, unless it is named or a controller remembers it", "[explore]") {
  Folder folder;
  const std::string model = folder.write("m.kr", R"(
import "kubernetes"
controller spy {
  watch seen = [p: Pod] { p.exists }
  var touched: set[App]
  action touch(s: StatefulSet) when !(s in touched) { touched.add(s) }
}
func is_pending(p: Pod): bool { return p.status.phase == Pending }
field spec.isBound(p: Pod): bool { return p.spec.nodeName != none }
invariant through_a_function { forall p: Pod { is_pending(p) || p.spec.isBound } }
invariant only_a_function { forall p: Pod { is_pending(p) } || exists p: Pod { p.spec.isBound } }
invariant remembered(p: Pod) { p in spy.seen implies p.status.phase != Absent }
invariant of_its_kind { spy.touched.len() == 0 }
)");
  expect_verdicts({shop, model, "--event", "delete:Deployment/shop/web"},
                  {{"HOLDS", "check through_a_function"},
                   {"HOLDS", "check only_a_function"},
                   {"VIOLATED", "check remembered"},
                   {"HOLDS", "check of_its_kind"},
                   {"HOLDS", "invariant forall d: Deployment { d.spec.replicas == 2 }"},
                   {"VIOLATED", "invariant web.spec.replicas == 2"}});
}

TEST_CASE("kubectl works as typed, and what it prints can be typed back", "[explore]") {
  Folder folder;
  const auto [answers, complaints] =
      explore({shop, folder.write("others.yaml", others)},
              {"step replicaset create shop/web-0", "kubectl get po -n shop -o wide", "kubectl get deploy,sts -A",
               "k get pods -l app=db", "kubectl get no --field-selector spec.unschedulable=false -l zone=b -oname",
               "kubectl describe node node-b", "kubectl -n shop describe pod web-0", "get cj backup --no-headers",
               "pod/shop/web-0.spec.nodeName == <none>", R"(node/node-b.spec.taints["spot"] == {PreferNoSchedule})",
               "statefulset/web.spec.replicas", "machine == [node-a: Up, node-b: Up]", "backup-a.exists"});
  CHECK(complaints.empty());
  CHECK_THAT(answers[1], Matches("NAME .* PHASE +IMAGE\nshop/web-0 +0/1 +Pending +0 +<none> +Pending +web\n"));
  CHECK_THAT(answers[2],
             Matches("NAMESPACE.*\nshop +deployment/web +0/2 .*\n\n.*\ndefault +statefulset/web +0/1 .*\n"));
  CHECK(answers[3] == "No resources found.\n");
  CHECK(answers[4] == "node/node-b\n");
  CHECK_THAT(answers[5], Matches(R"([^]*labels\["zone"\] +"b"[^]*taints\["spot"\] +\{PreferNoSchedule\}[^]*)"));
  CHECK_THAT(answers[6], Matches(R"([^]*metadata.name +"web-0"[^]*Events:\n.*creates shop/web-0[^]*)"));
  CHECK(answers[7] == "backup   false   0\n");
  for (const size_t typed_back : {8, 9, 11}) CHECK_THAT(answers[typed_back], Catch::EndsWith("\ntrue\n"));
  CHECK_THAT(answers[10], Catch::EndsWith("\n1\n"));
  CHECK(answers[12] == "false\n");
}

TEST_CASE("A field that is nearly right gets its spelling, and one that cannot be known gets no answer", "[explore]") {
  const auto [line, advice] = GENERATE(table<std::string, std::string>({
      {"invariant p.ready", "unknown name 'p'"},
      {"invariant forall p: Pod { p.ready }", "did you mean 'status.conditions.Ready'"},
      {"invariant forall p: Pod { p.status.phase != Terminating }", ".status == Terminating"},
      {R"(invariant forall p: Pod { p.status.phase == "running" })", "did you mean 'Running'"},
      {"invariant forall d: Deployment { d == web }", "cannot compare Deployment with Workload"},
      {"liveness forall p: Pod { eventually p.status.phase == Running }", "say when the wait begins"},
      {"kubectl drain node-a", "--event"},
      {"kubectl get pod nowhere", "not found"},
      {"get pods --watch", "'help get'"},
  }));
  CHECK_THAT(explore({shop}, {line}).complaints, Contains(advice));
}

TEST_CASE("An expression of the wrong type is refused, whatever the tables hold", "[explore]") {
  Folder folder;
  CHECK_THAT(explore({shop, folder.write("others.yaml", others)}, {"node / 2"}).complaints, Contains("error[type]"));
}

TEST_CASE("What merged steps leave unrecorded is not made up", "[explore]") {
  const auto [answers, complaints] =
      explore({"scale-down-race", "--set", "detailed_pods=false"}, {"etl.status.failed"});
  CHECK(answers[0].empty());
  CHECK_THAT(complaints, Contains("set detailed_pods=true"));
}

TEST_CASE("help and list have the fields, with the library's comments", "[explore]") {
  const Words answers = explore({shop}, {"help", "help deploy"}).answers;
  CHECK_THAT(answers[0], Contains("metadata.deletionTimestamp") && Contains("healthy(p)") && !Contains("prompt."));
  CHECK_THAT(answers[1], Contains("Ready for minReadySeconds") && !Contains("numberReady"));
  CHECK_THAT(report_of({"list"}, 0).at("fields").dump(), Contains("Budget.status.disruptionsAllowed"));
}
