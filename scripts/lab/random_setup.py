"""Random set-ups. Each is a namespace with one Deployment, and things that may keep its pods from being made or bound.
No race decides whether they do, and set-ups can share a cluster."""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

from lab.api import CLUSTER_SCOPED, GROUP_VERSIONS, Object
from lab.csi import DRIVER, ZONE

T = TypeVar("T")

HOSTNAME, REGION = "kubernetes.io/hostname", "topology.kubernetes.io/region"
AMOUNTS = {"cpu": ["0", "100m", "200m", "300m", "400m", "600m", "1"],
           "memory": ["0", "100Mi", "200Mi", "300Mi", "400Mi", "600Mi", "1Gi"],
           "ephemeral-storage": ["0", "1Gi", "2Gi", "3Gi", "4Gi", "6Gi", "10Gi"]}
MODES = [*[["ReadWriteOnce"]] * 5, *[["ReadWriteOnce", "ReadWriteMany"]] * 2, ["ReadWriteMany"], ["ReadOnlyMany"],
         ["ReadWriteOncePod"]]
SYSCTLS = ["kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports",
           "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem", "net.core.somaxconn"]
PROFILES = [{"type": "RuntimeDefault"}, {"type": "Unconfined"}, {"type": "Localhost", "localhostProfile": "own"}, None]
# Values for the fields that a pod and a container both have, and for those of a container. None leaves one out.
OF_EITHER: dict[str, list[Any]] = {
    "runAsNonRoot": [True, False, None], "runAsUser": [0, 1000], "runAsGroup": [0], "seccompProfile": PROFILES,
    "appArmorProfile": PROFILES, "windowsOptions": [{"hostProcess": False}],
    "seLinuxOptions": [{"type": "container_t"}, {"type": "container_engine_t"}, {"type": "spc_t"}, {"user": "root"},
                       {"role": "admin"}, {"level": "s0:c1"}]}
OF_CONTAINER: dict[str, list[Any]] = {
    "privileged": [True, False], "allowPrivilegeEscalation": [True, None], "procMount": ["Default", "Unmasked"],
    "readOnlyRootFilesystem": [False],
    "capabilities": [None, {"drop": ["all"]}, {"drop": ["NET_RAW"]}, *(
        {"drop": ["ALL"], "add": [name]} for name in ("NET_BIND_SERVICE", "CHOWN", "NET_RAW", "CAP_CHOWN"))]}
SOURCES: list[Object] = [{"emptyDir": {}}, {"hostPath": {"path": "/var/log"}}, {"downwardAPI": {}}, {},
                         {"nfs": {"server": "example.invalid", "path": "/"}}, {"csi": {"driver": "example.invalid"}},
                         {"image": {"reference": "example.invalid/data"}}, {"projected": {}}]


def manifest(kind: str, name: str, labels: Object | None = None, **rest: Any) -> Object:
    metadata: Object = {"name": name, "labels": labels} if labels else {"name": name}
    return {"apiVersion": GROUP_VERSIONS[kind], "kind": kind, "metadata": metadata, **rest}


def nodes() -> list[Object]:
    room = {"cpu": "1000", "memory": "1000Gi", "ephemeral-storage": "10000Gi", "pods": "1000"}
    status = {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}
    places: Object = {"a": {ZONE: "a", REGION: "north"}, "b": {ZONE: "b", REGION: "south"}, "unzoned": {}}
    return [manifest("Node", name, {HOSTNAME: name, **labels}, status=status) for name, labels in places.items()]


def without_nones(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_nones(child) for key, child in value.items() if child is not None}
    return [without_nones(child) for child in value] if isinstance(value, list) else value


class Author:
    def __init__(self, name: str, number: int, seed: int) -> None:
        self.name = name
        self.port = 1024 + number
        self.random = Random(f"{seed} {name}")
        self.namespace_labels: Object = {}
        self.objects: list[Object] = []
        self.replicas = 1
        self.annotations: Object = {}
        self.pod: Object = {"containers": [self.container("main")]}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def maybe(self, probability: float, *choices: T) -> T | None:
        return self.pick(*choices) if self.chance(probability) else None

    def add(self, kind: str, name: str, labels: Object | None = None, **rest: Any) -> None:
        item = manifest(kind, name, labels, **rest)
        if kind not in CLUSTER_SCOPED:
            item["metadata"]["namespace"] = self.name
        self.objects.append(item)

    @staticmethod
    def container(name: str) -> Object:
        return {"name": name, "image": "app"}

    def more_containers(self) -> list[Object]:
        if self.chance(0.3):
            self.pod["containers"].append(self.container("second"))
        if self.chance(0.5):
            self.pod["initContainers"] = [
                {**self.container(f"init-{number}"), "restartPolicy": self.maybe(0.5, "Always")}
                for number in range(self.pick(1, 2))]
        return [*self.pod["containers"], *self.pod.get("initContainers", [])]

    def security(self) -> None:
        level = self.pick("baseline", "restricted")
        self.namespace_labels = {
            "pod-security.kubernetes.io/enforce": level,
            "pod-security.kubernetes.io/warn": self.maybe(0.2, "restricted"),
            "pod-security.kubernetes.io/enforce-version": self.maybe(0.4, "latest", *(
                f"v1.{minor}" for minor in (0, 7, 18, 21, 22, 24, 26, 28, 30, 31, 33, 40)))}
        containers = self.more_containers()
        is_strict = level == "restricted"
        shared = {"runAsNonRoot": True, "seccompProfile": PROFILES[0]} if is_strict else {}
        own = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}} if is_strict else {}
        is_on_the_pod = self.chance(0.6)
        self.pod["securityContext"] = shared.copy() if is_on_the_pod else {}
        for container in containers:
            container["securityContext"] = own | ({} if is_on_the_pod else shared)
        for _ in range(self.pick(1, 1, 2)):
            self.loosen(self.pick(*containers))
        contexts = [holder["securityContext"] for holder in (self.pod, *containers)]
        if level == "baseline" or self.namespace_labels["pod-security.kubernetes.io/enforce-version"]:
            # It may be admitted as root, and with runAsNonRoot it would then be for the kubelet to refuse.
            for context in contexts if any(each.get("runAsNonRoot") for each in contexts) else []:
                context.pop("runAsUser", None)

    def loosen(self, container: Object) -> None:
        def set_one(holder: Object, fields: dict[str, list[Any]]) -> None:
            key = self.pick(*fields)
            holder[key] = self.pick(*fields[key])

        handler = {self.pick("httpGet", "tcpSocket"): {"port": 80, "host": self.maybe(0.7, "127.0.0.1")}}
        match self.random.randrange(9):
            case 0 | 1:
                set_one(self.pod["securityContext"], OF_EITHER)
            case 2 | 3 | 4:
                set_one(container["securityContext"], OF_EITHER | OF_CONTAINER)
                if container["securityContext"].get("procMount") == "Unmasked":
                    self.pod["hostUsers"] = False
            case 5:
                set_one(self.pod, {key: [True, False] for key in ("hostNetwork", "hostPID", "hostIPC", "hostUsers")})
            case 6:
                self.pod["volumes"] = [{"name": "data", **self.pick(*SOURCES)}]
            case 7:
                ports = [[{"containerPort": self.port, "hostPort": port}] for port in (0, self.port)]
                set_one(container, {"ports": ports, "livenessProbe": [handler], "lifecycle": [{"preStop": handler}]})
            case _ if self.chance(0.6):
                self.pod["securityContext"]["sysctls"] = [{"name": self.pick(*SYSCTLS), "value": "1"}]
            case _:
                self.annotations[f"container.apparmor.security.beta.kubernetes.io/{container['name']}"] = self.pick(
                    "runtime/default", "unconfined", "localhost/own")

    def ascending(self, resources: list[str], chances: dict[str, float]) -> Object:
        """For each key, with its chance, amounts that are no less than those for the keys before it."""
        found: Object = {}
        for resource in resources:
            steps = sorted(self.random.choices(range(7), [1, 6, 6, 4, 4, 4, 4], k=len(chances)))
            for (key, chance), step in zip(chances.items(), steps):
                if self.chance(chance):
                    found.setdefault(key, {})[resource] = AMOUNTS[resource][step]
        return found

    def size_pod(self, stated: float) -> list[str]:
        resources = self.pick(["cpu"], ["cpu"], ["memory"], ["cpu", "memory"], ["ephemeral-storage"])
        for container in self.more_containers():
            container["resources"] = self.ascending(resources, {"requests": stated, "limits": stated})
        if self.chance(0.12):
            self.pod["resources"] = self.pick({"requests": {"cpu": "2"}}, {"limits": {"cpu": "2"}},
                                              {"limits": {"cpu": "2", "memory": "2Gi"}})
        return resources

    def limits(self) -> None:
        resources = self.size_pod(0.6)
        limits = []
        for kind in self.pick(["Container"], ["Container"], ["Pod"], ["Container", "Pod"]):
            chances = {"min": 0.3, "defaultRequest": 0.4, "default": 0.4, "max": 0.3}
            limit = self.ascending(resources, chances if kind == "Container" else {"min": 0.5, "max": 0.5})
            if self.chance(0.25):
                limit["maxLimitRequestRatio"] = {resources[0]: self.pick("1", "1.5", "2", "3")}
            limits.append({"type": kind, **limit})
        for some in self.pick([limits], [[limit] for limit in limits]):
            self.add("LimitRange", some[0]["type"].lower(), spec={"limits": some})

    def quota(self) -> None:
        resources = self.size_pod(self.pick(0, 0.7, 1, 1))
        self.replicas = self.pick(1, 2, 3)
        if self.chance(0.3):
            defaults = self.ascending(resources, {"defaultRequest": 0.7, "default": 0.7})
            self.add("LimitRange", "limits", spec={"limits": [{"type": "Container", **defaults}]})
        resource = self.pick(*resources)
        unit = {"cpu": "00m", "memory": "00Mi", "ephemeral-storage": "Gi"}[resource]
        hard = {self.pick("", "requests.", "limits.") + resource: f"{self.random.randint(1, 10) * self.replicas}{unit}"}
        spec: Object = {"hard": hard if self.chance(0.65) else {self.pick("pods", "count/pods"): self.pick(*"0123")}}
        if self.chance(0.25):
            spec["scopes"] = [self.pick("BestEffort", "NotBestEffort", "Terminating", "NotTerminating")]
        elif self.chance(0.25):
            self.add("PriorityClass", self.name, value=0)
            self.pod["priorityClassName"] = self.maybe(0.6, self.name)
            operator = self.pick("In", "NotIn", "Exists", "DoesNotExist")
            spec["scopeSelector"] = {"matchExpressions": [{
                "scopeName": "PriorityClass", "operator": operator,
                "values": [self.pick(self.name, "other")] if operator.endswith("In") else None}]}
        elif self.chance(0.15):
            spec["scopes"] = ["CrossNamespacePodAffinity"]
            term = {"labelSelector": {"matchLabels": {"app": "none"}}, "topologyKey": HOSTNAME, **self.pick(
                {}, {"namespaces": [self.name]}, {"namespaces": ["other"]}, {"namespaceSelector": {}})}
            self.pod["affinity"] = {"podAntiAffinity": self.pick(
                {"requiredDuringSchedulingIgnoredDuringExecution": [term]},
                {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": term}]})}
        self.add("ResourceQuota", "quota", spec=spec)

    def referents(self) -> None:
        for key in ("serviceAccountName", "serviceAccount"):
            self.pod[key] = self.maybe(0.4, "default", "given", "missing")
        self.pod["automountServiceAccountToken"] = self.maybe(0.3, False)
        self.pod["priorityClassName"] = self.maybe(0.6, self.name, "missing", "system-cluster-critical")
        self.add("ServiceAccount", "given")
        self.add("PriorityClass", self.name, value=5)

    def requirement(self, key: str, *values: str) -> Object:
        operator = self.pick("In", "NotIn", "Exists", "DoesNotExist")
        return {"key": key, "operator": operator, "values": [self.pick(*values)] if operator.endswith("In") else None}

    def webhook(self) -> None:
        """Nothing serves it."""
        def mostly(usual: list[str], *others: list[str]) -> list[str]:
            return self.maybe(0.3, *others) or usual

        self.namespace_labels = {"team": self.maybe(0.5, "red")}
        own = {"key": "kubernetes.io/metadata.name", "operator": "In", "values": [self.name]}
        by_team = [self.requirement("team", "red", "blue")] if self.chance(0.3) else []
        resources = mostly(["pods"], ["*"], ["pods/exec"], ["services"], ["services", "pods"])
        # No namespaceSelector would keep it from the others' volumes and classes.
        scope = "Namespaced" if resources == ["*"] else self.maybe(0.3, "*", "Namespaced", "Cluster")
        self.add("Service", "hook", spec={"selector": {"app": "hook"}, "ports": [{"port": 443}]})
        self.add("ValidatingWebhookConfiguration", self.name, webhooks=[{
            "name": "pods.example.invalid", "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "clientConfig": {"service": {"namespace": self.name, "name": "hook"}},
            "failurePolicy": self.pick("Fail", "Fail", "Fail", None, "Ignore"),
            "namespaceSelector": {"matchExpressions": [own, *by_team]},
            "objectSelector": self.maybe(0.3, {"matchExpressions": [
                self.requirement(self.pick("app", "app", "other"), "web", "other")]}),
            "rules": [{"operations": mostly(["CREATE"], ["*"], ["UPDATE"], ["CREATE", "UPDATE"], ["CONNECT"]),
                       "apiGroups": mostly([""], ["*"], ["batch"]), "apiVersions": mostly(["v1"], ["*"], ["v1beta1"]),
                       "resources": resources, "scope": scope}]}])

    def volume(self, name: str, size: int, claims: list[str]) -> None:
        on = {"key": self.pick(ZONE, HOSTNAME), "operator": "In", "values": [self.pick("a", "a", "b")]}
        labels = {"tier": self.maybe(0.5, "fast"), ZONE: self.maybe(0.25, "a", "b", "a__b"),
                  REGION: self.maybe(0.15, "north", "south")}
        self.add("PersistentVolume", name, labels, spec={
            "storageClassName": self.name if self.chance(0.9) else f"{self.name}-other",
            "capacity": {"storage": f"{size}Gi"}, "accessModes": self.pick(*MODES),
            "volumeMode": self.maybe(0.07, "Block"), "csi": {"driver": DRIVER, "volumeHandle": name},
            "nodeAffinity": self.maybe(0.5, {"required": {"nodeSelectorTerms": [{"matchExpressions": [on]}]}}),
            "claimRef": self.maybe(0.2, *({"namespace": self.name, "name": each} for each in [*claims, "other"]))})

    def volumes(self) -> None:
        """Two claims vie for volumes only where the scheduler matches them, since it does so in a fixed order."""
        waits, provisions = self.chance(0.5), self.chance(0.25)
        node = self.pick("a", "a", "b", "a" if provisions else "unzoned")
        self.pod["nodeSelector"] = {HOSTNAME: node}
        if provisions or waits or self.chance(0.7):
            zones = [{"matchLabelExpressions": [{"key": ZONE, "values": [self.pick("a", "b")]}]}]
            self.add("StorageClass", self.name, provisioner=DRIVER if provisions else "kubernetes.io/no-provisioner",
                     volumeBindingMode="WaitForFirstConsumer" if waits else self.maybe(0.5, "Immediate"),
                     allowedTopologies=self.maybe(0.5 if waits else 1, zones) if provisions else None)
        claims = ["data", "logs"][:self.pick(1, 1, 2) if waits else 1]
        names = [f"{self.name}-{number}" for number in range(self.pick(1, 2, 3, 3))]
        for name, size in zip(names, self.random.sample([1, 2, 3, 4, 5], len(names))):
            self.volume(name, size, claims)
        if self.chance(0.1):
            self.add("LimitRange", "sizes", spec={"limits": [
                {"type": "PersistentVolumeClaim", self.pick("min", "max"): {"storage": "2Gi"}}]})
        self.replicas = self.pick(1, 1, 2)
        self.pod["volumes"] = []
        for claim, size in zip(claims, self.random.sample([1, 2, 3], len(claims))):
            spec = {"storageClassName": self.name, "accessModes": self.maybe(0.25, *MODES) or MODES[0],
                    "resources": {"requests": {"storage": f"{size}Gi"}},
                    "selector": None if provisions else self.maybe(0.2, {"matchLabels": {"tier": "fast"}})}
            if len(claims) == 1 and self.chance(0.15):
                self.pod["volumes"].append({"name": claim, "ephemeral": {"volumeClaimTemplate": {"spec": spec}}})
                continue
            self.add("PersistentVolumeClaim", claim,
                     spec={**spec, "volumeName": self.maybe(0.2, *names) if len(claims) == 1 else None})
            self.pod["volumes"].append({"name": claim, "persistentVolumeClaim": {"claimName": claim}})
        self.pod["containers"][0]["volumeMounts"] = [{"name": claim, "mountPath": f"/{claim}"} for claim in claims]

    def setup(self) -> list[Object]:
        """The Namespace comes first, and the Deployment last."""
        labels = {"app": "web"}
        template = {"metadata": {"labels": labels, "annotations": self.annotations or None}, "spec": self.pod}
        self.add("Deployment", "web",
                 spec={"replicas": self.replicas, "selector": {"matchLabels": labels}, "template": template})
        return list(without_nones([manifest("Namespace", self.name, self.namespace_labels), *self.objects]))


TOPICS: dict[str, Callable[[Author], None]] = {
    "security": Author.security, "limits": Author.limits, "quota": Author.quota, "referents": Author.referents,
    "webhook": Author.webhook, "volumes": Author.volumes}


def random_setup(topic: str, number: int, seed: int) -> list[Object]:
    author = Author(f"{topic}-{number}", number, seed)
    TOPICS[topic](author)
    return author.setup()
