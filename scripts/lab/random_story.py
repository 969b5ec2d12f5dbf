"""Small random bundles, and disturbances for them."""

from random import Random

from lab.api import Object, name_of
from lab.csi import ASKS_FOR_ATTACHMENT, DRIVER, ZONE
from lab.kubelet import Behaviour
from lab.story import Step, Story

IMAGE, NEXT_IMAGE = "example.invalid/app:v1", "example.invalid/app:v2"
HOSTNAME = "kubernetes.io/hostname"
SCALABLE = ("Deployment", "ReplicaSet", "StatefulSet")
ROLLING = ("Deployment", "StatefulSet", "DaemonSet")
MOST_PODS = 4  # At the start, which leaves room for a surge or a replacement.


class Author:
    """Every pod selects a label that only its story's Nodes have, so that stories can share a control plane."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.random = Random(f"{seed} {name}")

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def taint(self) -> Object:
        return {"key": "dedicated", "value": "infra", "effect": self.random.choice(["NoSchedule", "NoExecute"])}

    def node(self, number: int, is_tight: bool) -> Object:
        name = f"{self.name}-node-{number}"
        labels = {HOSTNAME: name, ZONE: self.random.choice("ab"), "story": self.name,
                  "disk": "ssd" if number == 1 or self.chance(0.5) else "hdd"}
        room = {"cpu": self.random.choice("12") if is_tight else "8", "memory": "8Gi", "pods": "110"}
        return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
                "spec": {"taints": [self.taint()]} if number > 1 and self.chance(0.35) else {},
                "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}}

    def pod_spec(self, kind: str, selector: Object, is_tight: bool) -> Object:
        container: Object = {"name": "main", "image": IMAGE}
        if self.chance(0.9 if is_tight else 0.2):
            container["resources"] = {"requests": {"cpu": self.random.choice(["500m", "1"])}}
        policies = {"Job": ["Never", "OnFailure"], "Pod": ["Never", "OnFailure", "Always"]}.get(kind, ["Always"])
        spec: Object = {"nodeSelector": {"story": self.name, **({"disk": "ssd"} if self.chance(0.2) else {})},
                        "restartPolicy": self.random.choice(policies), "containers": [container]}
        if self.chance(0.35):
            limits: list[Object] = [{}, {"effect": "NoSchedule"}, {"effect": "NoExecute", "tolerationSeconds": 2}]
            spec["tolerations"] = [{"key": "dedicated", "operator": "Exists", **self.random.choice(limits)}]
        if kind not in ("DaemonSet", "Pod") and self.chance(0.4):
            term = {"labelSelector": selector, "topologyKey": self.random.choice([HOSTNAME, ZONE])}
            if self.chance(0.5):
                spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
            else:
                spec["topologySpreadConstraints"] = [{**term, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]
        return spec

    def workload(self, kind: str, name: str, replicas: int, is_tight: bool) -> Object:
        labels = {"app": name}
        selector = {"matchLabels": labels}
        metadata = {"name": name, "namespace": self.name, "labels": labels}
        template = {"metadata": {"labels": labels}, "spec": self.pod_spec(kind, selector, is_tight)}
        if kind == "Pod":
            return {"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": template["spec"]}
        if kind == "Job":
            counts = {"parallelism": self.random.randint(1, replicas), "completions": replicas,
                      "backoffLimit": self.random.randint(0, 2)}
            return {"apiVersion": "batch/v1", "kind": kind, "metadata": metadata,
                    "spec": {**counts, "template": template}}
        spec: Object = {"selector": selector, "template": template}
        if kind in SCALABLE:
            spec["replicas"] = replicas
        if kind == "StatefulSet":
            spec |= {"serviceName": name, "podManagementPolicy": self.random.choice(["OrderedReady", "Parallel"])}
        if kind == "Deployment" and self.chance(0.5):
            spec["strategy"] = self.random.choice([
                {"type": "Recreate"}, {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}])
        return {"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": spec}

    def workloads(self, nodes: int, is_tight: bool) -> list[Object]:
        found, room = [], MOST_PODS
        for name in ("web", "work")[:self.random.randint(1, 2)]:
            kind = self.random.choice([*SCALABLE, "Deployment", "Job", "Pod", *(["DaemonSet"] * (nodes <= room))])
            replicas = {"DaemonSet": nodes, "Pod": 1}.get(kind, self.random.randint(1, min(3, room)))
            room -= replicas
            found.append(self.workload(kind, name, replicas, is_tight))
        return found

    def budget(self, workload: Object) -> Object:
        limits = ["minAvailable", *(["maxUnavailable"] * (workload["kind"] in SCALABLE))]
        return {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
                "metadata": {"name": "budget", "namespace": self.name},
                "spec": {self.random.choice(limits): self.random.randint(0, 2),
                         "selector": {"matchLabels": workload["metadata"]["labels"]}}}

    def storage_class(self) -> Object:
        zones = [{"matchLabelExpressions": [{"key": ZONE, "values": [self.random.choice("ab")]}]}]
        ways: list[Object] = [{"volumeBindingMode": "WaitForFirstConsumer"}, {"allowedTopologies": zones}]
        return {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": self.name},
                "provisioner": DRIVER, **ways[0 if self.chance(0.8) else 1]}

    def give_volume(self, workload: Object) -> list[Object]:
        """Its claim, unless it gets a template for one."""
        spec, name = workload["spec"], name_of(workload)
        request = {"storageClassName": self.name, "resources": {"requests": {"storage": "1Gi"}},
                   "accessModes": ["ReadWriteOncePod" if self.chance(0.3) else "ReadWriteOnce"]}
        if workload["kind"] == "StatefulSet":
            spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": request}]
            spec["persistentVolumeClaimRetentionPolicy"] = {"whenScaled": self.random.choice(["Retain", "Delete"])}
            return []
        spec.get("template", workload)["spec"]["volumes"] = [
            {"name": "data", "persistentVolumeClaim": {"claimName": name}}]
        return [{"apiVersion": "v1", "kind": "PersistentVolumeClaim",
                 "metadata": {"name": name, "namespace": self.name}, "spec": request}]

    def constraints(self, nodes: list[Object], workloads: list[Object]) -> list[Object]:
        for node in nodes:
            node["metadata"]["annotations"] = {ASKS_FOR_ATTACHMENT: "true"}
        found = [self.storage_class()]
        for workload in workloads:
            found += self.give_volume(workload) if self.chance(0.7) else []
        # Nothing would ask for a bare Pod again.
        if self.chance(0.5) and all(workload["kind"] != "Pod" for workload in workloads):
            found.append({"apiVersion": "v1", "kind": "ResourceQuota",
                          "metadata": {"name": "quota", "namespace": self.name},
                          "spec": {"hard": {"pods": str(self.random.randint(1, MOST_PODS))}}})
        return found

    def disturbance(self, nodes: list[Object], workloads: list[Object]) -> list[Step]:
        index = self.random.randrange(MOST_PODS)
        node, workload = self.random.choice(nodes), self.random.choice(workloads)

        def on(item: Object, do: str, to: str = "", **value: object) -> Step:
            return Step(do, item["kind"], "live", name_of(item), to=to, value=value)

        cordon, taint = on(node, "patch", unschedulable=True), on(node, "taint", **self.taint())
        untaint, pause = on(node, "untaint", key="dedicated"), Step("sleep", seconds=1)
        choices = [[Step(do, state="live", index=index)] for do in ("delete", "force-delete", "evict", "evict")]
        choices += [[Step("crash", state="running", index=index)]] * 2
        choices += [[on(workload, "delete")], [on(node, "delete")], [cordon],
                    [cordon, pause, on(node, "patch", unschedulable=None)],
                    [untaint] if node["spec"] else [taint], [taint, pause, untaint]]
        if workload["kind"] in SCALABLE:
            replicas = self.random.choice([count for count in range(4) if count != workload["spec"]["replicas"]])
            choices += [[on(workload, "patch", replicas=replicas)]] * 3
        if workload["kind"] in ROLLING:
            choices += [[on(workload, "set-image", NEXT_IMAGE)]] * 3
        return self.random.choice(choices)

    def story(self, most_disturbances: int, is_constrained: bool) -> Story:
        is_tight = self.chance(0.3)
        nodes = [self.node(number + 1, is_tight) for number in range(self.random.randint(1, 3))]
        workloads = self.workloads(len(nodes), is_tight)
        budgets = [self.budget(self.random.choice(workloads))] if self.chance(0.4) else []
        steps = [Step("await"), Step("settle") if self.chance(0.7) else Step("sleep", seconds=0.3)]
        for _ in range(self.random.randint(1, most_disturbances)):
            steps += [*self.disturbance(nodes, workloads), Step("sleep", seconds=self.random.choice([0, 0.5, 2]))]
        has_bad_image = any(step.do == "set-image" for step in steps) and self.chance(0.3)
        is_missing = self.chance(0.5)
        kubelet = Behaviour(run_seconds=self.random.choice([None, 3]),
                            missing_images=[NEXT_IMAGE] * (has_bad_image and is_missing),
                            unready_images=[NEXT_IMAGE] * (has_bad_image and not is_missing))
        namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.name}}
        constraints = self.constraints(nodes, workloads) if is_constrained else []
        return Story(self.name, [namespace, *nodes, *constraints, *workloads, *budgets], kubelet, steps)


def random_stories(count: int, seed: int, most_disturbances: int, is_constrained: bool) -> list[Story]:
    return [Author(f"random-{number + 1}", seed).story(most_disturbances, is_constrained) for number in range(count)]
