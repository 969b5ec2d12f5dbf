#!/usr/bin/env python3
"""Writes the ladder: ordinary production set-ups in which workloads, nodes and controllers interact.

    ladder.py DIR [--seed 1] [--replicas 6] [--nodes 30]

DIR gets the manifests, and a cases.txt with a line for each rung: the exit statuses that are right | a property that
must be violated | the arguments | why. The answers are model-labelled, by the arguments given.
"""
import argparse
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Object = dict[str, Any]
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
ZONES, NODE_CPU, DAEMON_CPU, BIG_CPU = 3, 4000, 250, 2000  # CPU is in millicores.
HOLDS, VIOLATED, EITHER = (0,), (1,), (0, 1)
USUAL_SEED, USUAL_REPLICAS, USUAL_NODES, LEAST_NODES = 1, 6, 30, 24


@dataclass
class Rung:
    name: str
    statuses: tuple[int, ...]
    violated: str
    options: str
    why: str
    objects: Sequence[Object]
    applied: Sequence[Object] = ()

    def is_right(self, report: Any) -> bool:
        found = [each["name"] for each in report["properties"] if each["verdict"] == "violated"]
        status = {"holds": 0, "violated": 1}.get(report["verdict"])
        return status in self.statuses and (not self.violated or self.violated in found)

    def write(self, folder: Path) -> list[str]:
        """Returns the arguments that check it from that folder."""
        arguments = ["check", write_list(folder / f"{self.name}.json", self.objects), *self.options.split()]
        if self.applied:
            arguments += ["--event", "apply:" + write_list(folder / f"{self.name}-new.json", self.applied)]
        return arguments


def write_list(path: Path, items: Sequence[Object]) -> str:
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=1))
    return path.name


def nodes(count: int) -> list[Object]:
    room = {"cpu": f"{NODE_CPU}m", "memory": "16Gi", "pods": "110"}
    return [{"apiVersion": "v1", "kind": "Node",
             "metadata": {"name": f"node-{i}",
                          "labels": {HOST: f"node-{i}", ZONE: f"zone-{i % ZONES}", "disk": "ssd" if i < 3 else "hdd"}},
             "status": {"allocatable": room, "capacity": room, "conditions": [{"type": "Ready", "status": "True"}]}}
            for i in range(count)]


def selector(name: str) -> Object:
    return {"matchLabels": {"app": name}}


def template(name: str, cpu: int = 250, tag: int = 1, apart: bool = False, spread: bool = False, beside: str = "",
             **spec: Any) -> Object:
    spec["containers"] = [{"name": name, "image": f"{name}:{tag}",
                           "resources": {"requests": {"cpu": f"{cpu}m", "memory": "256Mi"}}}]
    for kind, other in ("podAntiAffinity", name if apart else ""), ("podAffinity", beside):
        if other:
            spec.setdefault("affinity", {})[kind] = {"requiredDuringSchedulingIgnoredDuringExecution": [
                {"topologyKey": HOST, "labelSelector": selector(other)}]}
    if spread:
        spec["topologySpreadConstraints"] = [{"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule",
                                              "labelSelector": selector(name), "matchLabelKeys": ["pod-template-hash"]}]
    return {"metadata": {"labels": {"app": name}}, "spec": spec}


def app(name: str, replicas: int | None, kind: str = "Deployment", **pod: Any) -> Object:
    spec: Object = {"selector": selector(name), "template": template(name, **pod)}
    if replicas is not None:
        spec["replicas"] = replicas
    if kind == "StatefulSet":
        spec["serviceName"] = name
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def agent(**pod: Any) -> Object:
    return app("agent", None, "DaemonSet", cpu=DAEMON_CPU, **pod)


def budget(name: str, most: int = 1) -> Object:
    return {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": name},
            "spec": {"maxUnavailable": most, "selector": selector(name)}}


def hpa(name: str, least: int, most: int) -> Object:
    target = {"type": "Utilization", "averageUtilization": 70}
    metric = {"type": "Resource", "resource": {"name": "cpu", "target": target}}
    return {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": name},
            "spec": {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
                     "minReplicas": least, "maxReplicas": most, "metrics": [metric]}}


def cron_job(name: str) -> Object:
    return {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": name},
            "spec": {"schedule": "0 * * * *", "concurrencyPolicy": "Forbid",
                     "jobTemplate": {"spec": {"template": template(name, restartPolicy="Never")}}}}


def node_pool() -> Object:
    machine = {"nodeClassRef": {"group": "example.com", "kind": "NodeClass", "name": "main"},
               "requirements": [{"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]}]}
    return {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "main"},
            "spec": {"template": {"spec": machine},
                     "disruption": {"consolidationPolicy": "WhenEmptyOrUnderutilized", "consolidateAfter": "1m"}}}


def running(owner: Object, places: list[int]) -> list[Object]:
    """The owner, and its pods on those nodes as a dump shows them."""
    name, pod = owner["metadata"]["name"], owner["spec"]["template"]
    reference = {"apiVersion": "apps/v1", "kind": owner["kind"], "name": name, "uid": name, "controller": True}
    return [owner, *({"apiVersion": "v1", "kind": "Pod",
                      "metadata": {"name": f"{name}-{i}", "labels": pod["metadata"]["labels"],
                                   "ownerReferences": [reference]},
                      "spec": {**pod["spec"], "nodeName": f"node-{place}"},
                      "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
                     for i, place in enumerate(places))]


def dump(count: int, seed: int, holes: int | None = None, blocked: bool = False) -> list[Object]:
    """A running cluster with 1 CPU free on each node, and no pod over 750m: a quarter is free, in small pieces.

    With `holes`, node-0 holds just a pod of 2 CPUs and two small ones, and that many other nodes have 2 CPUs free.
    With `blocked`, one budget allows no eviction.
    """
    chance = random.Random(seed)
    objects = [*nodes(count), *running(agent(priorityClassName="system-node-critical"), list(range(count)))]
    unfilled = [NODE_CPU - DAEMON_CPU - 1000] * count
    if holes is not None:
        unfilled[0] = 0
        for name, cpu in ("big", BIG_CPU), ("small-a", 250), ("small-b", 500):
            objects += running(app(name, 1, "ReplicaSet", cpu=cpu), [0])
        for hole in chance.sample(range(1, count), holes):
            unfilled[hole] = NODE_CPU - DAEMON_CPU - BIG_CPU
    number = 0
    while any(unfilled):
        cpu, apart = min(chance.choice([250, 500, 750]), max(unfilled)), chance.random() < 0.25
        able = [node for node in range(count) if unfilled[node] >= cpu]
        places = chance.sample(able, min(len(able), 3 if apart else chance.randint(2, 6)))
        for node in places:
            unfilled[node] -= cpu
        name = f"app{number}"
        kind = "StatefulSet" if apart else "ReplicaSet"
        objects += running(app(name, len(places), kind, cpu=cpu, apart=apart), places)
        objects.append(budget(name, 0 if blocked and number == count // 2 else 1))
        number += 1
    return objects


def core(kind: str, name: str, **spec: Any) -> Object:
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def webhook(server: str) -> Object:
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    return {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": server},
            "webhooks": [{"name": "pods.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None",
                          "rules": [rule], "clientConfig": {"service": {"namespace": "default", "name": server}}}]}


def guarded(plain: list[Object], spare_cpu: int = 2000, reach: str = ZONE) -> list[Object]:
    """That dump with a volume for each pod of a StatefulSet, Services, a quota, and a webhook that app0 serves.

    Each volume is tied to its pod's `reach`, and the quota has `spare_cpu` left.
    """
    disk: Object = {"accessModes": ["ReadWriteOnce"], "storageClassName": "disk"}
    request = {**disk, "resources": {"requests": {"storage": "8Gi"}}}
    labels = {each["metadata"]["name"]: each["metadata"]["labels"] for each in plain if each["kind"] == "Node"}
    objects, used = [*plain, webhook("app0")], 0
    for each in plain:
        name, spec = each["metadata"]["name"], each.get("spec", {})
        if spec.get("replicas", 0) > 1:
            objects.append(core("Service", name, selector={"app": name}, ports=[{"port": 443}]))
        if each["kind"] == "StatefulSet":
            spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": request}]
        if each["kind"] != "Pod":
            continue
        used += int(spec["containers"][0]["resources"]["requests"]["cpu"].removesuffix("m"))
        if each["metadata"]["ownerReferences"][0]["kind"] == "StatefulSet":
            term = {"matchExpressions": [{"key": reach, "operator": "In", "values": [labels[spec["nodeName"]][reach]]}]}
            spec["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": f"data-{name}"}}]
            objects += [core("PersistentVolumeClaim", f"data-{name}", volumeName=name, **request),
                        core("PersistentVolume", name, capacity={"storage": "8Gi"}, **disk,
                             csi={"driver": "ebs.csi.aws.com", "volumeHandle": name},
                             nodeAffinity={"required": {"nodeSelectorTerms": [term]}})]
    return [*objects, core("ResourceQuota", "team", hard={"requests.cpu": f"{used + spare_cpu}m"})]


def guarded_rungs(seed: int, size: int) -> list[Rung]:
    def with_web(spare_cpu: int) -> list[Object]:
        return guarded([*dump(size, seed), *running(app("web", 2), [0, 1])], spare_cpu)

    drain, rollout = "--event drain:any", [app("web", 2, tag=2)]
    return [
        Rung("guarded", HOLDS, "", drain, "To fill a zone, more would have to move than one node holds",
             guarded(dump(size, seed))),
        Rung("guarded-services", HOLDS, "", f"{drain} --property services_stay_available",
             "Each budget keeps a pod behind its Service", guarded(dump(size, seed))),
        Rung("guarded-local-volumes", VIOLATED, "pods_get_scheduled", drain, "A volume ties its pod to the node",
             guarded(dump(size, seed), reach=HOST)),
        Rung("guarded-zone-loss", VIOLATED, "replicas_converge",
             "--fault zone-loss=1 --set cloud_deletes_lost_nodes=true --property replicas_converge",
             "The volumes go with their zone", guarded(dump(size, seed))),
        Rung("guarded-rollout", HOLDS, "", "", "The quota has room for the surge", with_web(250), rollout),
        Rung("guarded-full-quota", VIOLATED, "rollout_completes", "", "It has none", with_web(200), rollout),
    ]


def rungs(seed: int = USUAL_SEED, replicas: int = USUAL_REPLICAS, size: int = USUAL_NODES) -> list[Rung]:
    drain, each, scaler = "--event drain:any", "--event drain:each", "--autoscaler 1.34"
    web = [app("web", replicas, spread=True), budget("web")]
    database = [app("db", 3, "StatefulSet", apart=True), budget("db")]
    rest = [app("worker", 4, cpu=500), budget("worker"), agent(priorityClassName="system-node-critical")]
    shop = [*nodes(6), *web, *database, *rest]
    unknown = "Not worked out: either verdict, but a verdict"
    counted = "To leave a 750m pod no node, more would have to move than one node holds"
    return [
        Rung("database-drain", HOLDS, "", drain, "A fourth node takes the evicted pod", [*nodes(4), *database]),
        Rung("database-node-loss", HOLDS, "",
             "--fault node-loss=1 --set cloud_deletes_lost_nodes=true --property replicas_converge",
             "Likewise, once the Node is deleted", [*nodes(4), *database]),
        Rung("spread-drain", HOLDS, "", drain, "Each zone has a second node", [*nodes(6), *web]),
        Rung("spread-drain-thin", VIOLATED, "drain_completes", drain,
             "The cordoned node is its zone's only one, and still counts", [*nodes(3), *web]),
        Rung("spread-rollout", HOLDS, "", "", "Each revision spreads on its own, with room to spare", [*nodes(6), *web],
             [app("web", replicas, spread=True, tag=2)]),
        Rung("apart-rollout", HOLDS, "", "", "Two nodes are free for the surge", [*nodes(7), app("web", 5, apart=True)],
             [app("web", 5, apart=True, tag=2)]),
        Rung("cache-beside-web", HOLDS, "", drain, "Both move to the spare node",
             [app("cache", 3, apart=True), app("web", 3, apart=True, beside="cache")]),
        Rung("hpa-drain", HOLDS, "", f"{drain} --property drain_completes --property replicas_converge",
             "Every count that the HPA can set fits",
             [*nodes(6), app("web", None, spread=True), budget("web"), hpa("web", 3, 2 * replicas)]),
        Rung("wide-rollout", HOLDS, "", "--strict", "At its real count, which --strict demands",
             [*nodes(6), app("web", 20)], [app("web", 20, tag=2)]),
        Rung("wide-drain", HOLDS, "", f"{drain} --strict", "Likewise", [*nodes(6), app("web", 40), budget("web")]),
        Rung("autoscaler-one-app", HOLDS, "", scaler, "The pods end up on one node",
             [*nodes(3), app("web", 3), budget("web")]),
        Rung("autoscaler-jobs", EITHER, "", scaler, unknown,
             [*nodes(3), app("web", 2), cron_job("report"), cron_job("backup")]),
        Rung("karpenter", HOLDS, "", "", "It adds what the pods need",
             [node_pool(), app("web", 3), budget("web"), *database]),
        Rung("karpenter-drain", EITHER, "", drain, unknown,
             [node_pool(), app("web", 5, cpu=1000), budget("web")]),
        Rung("shop", HOLDS, "", "", "Together they exceed a node, but no pod can be left without one", shop),
        Rung("shop-drain", HOLDS, "", drain, "The zone's other node always has room for web", shop),
        Rung("shop-upgrade", HOLDS, "", each, "Likewise, one node after another", shop),
        Rung("shop-autoscaler", EITHER, "", scaler, unknown, shop),
        Rung("shop-pinned-database", VIOLATED, "pods_get_scheduled", drain,
             "Only three nodes suit the three pods of db",
             [*nodes(6), *web, *rest, app("db", 3, "StatefulSet", apart=True, nodeSelector={"disk": "ssd"}),
              budget("db")]),
        Rung("shop-crowded-agent", VIOLATED, "daemons_cover_nodes", "",
             "The workers can fill a node before its daemon pod comes",
             [*nodes(6), *web, *database, app("worker", 4, cpu=1000), agent()]),
        Rung("dump-small", HOLDS, "", drain, counted, dump(9, seed)),
        Rung("dump", HOLDS, "", drain, counted, dump(size, seed)),
        Rung("dump-upgrade", HOLDS, "", each,
             "However the pods have moved, more is free than fits in pieces under 750m",
             dump(size, seed)),
        Rung("dump-autoscaler", EITHER, "", f"{drain} {scaler}", unknown, dump(size, seed)),
        Rung("dump-blocked", VIOLATED, "drain_completes", drain, "One budget allows nothing",
             dump(size, seed, blocked=True)),
        Rung("dump-fragmented", VIOLATED, "pods_get_scheduled", drain, "No node has 2 CPUs free for big",
             dump(size, seed, holes=0)),
        Rung("dump-stolen-room", VIOLATED, "pods_get_scheduled", drain,
             "Two nodes have, but a small pod can get to each first",
             dump(size, seed, holes=2)),
        Rung("dump-enough-room", HOLDS, "", drain, "Three nodes have, and there are only two small pods",
             dump(size, seed, holes=3)),
        Rung("dump-large", HOLDS, "", drain, counted, dump(10 * size, seed)),
        Rung("dump-large-stolen-room", VIOLATED, "pods_get_scheduled", drain, "As dump-stolen-room",
             dump(10 * size, seed, holes=2)),
        *guarded_rungs(seed, size),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=USUAL_SEED)
    parser.add_argument("--replicas", type=int, default=USUAL_REPLICAS, choices=range(6, 10),
                        help="of the app that spreads over zones")
    parser.add_argument("--nodes", type=int, default=USUAL_NODES, help=f"of the dumps; at least {LEAST_NODES}")
    given = parser.parse_args()
    if given.nodes < LEAST_NODES:
        parser.error(f"the answers are right only from {LEAST_NODES} nodes")
    given.folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for rung in rungs(given.seed, given.replicas, given.nodes):
        statuses, arguments = ",".join(map(str, rung.statuses)), " ".join(rung.write(given.folder))
        rows.append(f"{statuses} | {rung.violated} | {arguments} | {rung.why}\n")
    (given.folder / "cases.txt").write_text("".join(rows))


if __name__ == "__main__":
    main()
