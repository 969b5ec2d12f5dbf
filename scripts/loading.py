"""Times the loading of dumps as large as a real cluster gives, with all that its API server adds to each object."""
import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from timing import KUBERACE, Run, run, target

Object = dict[str, Any]

DUMP_BYTES = 100 * 10**6
MOST_SECONDS = {"json": 3, "compact.json": 3, "yaml": 6}
MOST_TIMES_ITS_SIZE = 3
MOST_GROWTH_WITH_PODS = 12
REPLICAS, PODS_A_NODE = 10, 30
TIME = "2025-01-01T00:00:00Z"


def field_set(value: object) -> Object:
    """As managedFields lists the fields of a value."""
    if isinstance(value, dict):
        return {f"f:{key}": field_set(member) for key, member in value.items()}
    items = value if isinstance(value, list) else []
    return {f'k:{{"{key}":"{item[key]}"}}': {".": {}, **field_set(item)}
            for item in items for key in ("name", "type") if isinstance(item, dict) and key in item}


def stored(version: str, kind: str, name: str, metadata: Object, spec: Object, status: Object) -> Object:
    managers = [{"manager": manager, "operation": "Update", "apiVersion": version, "time": TIME,
                 "fieldsType": "FieldsV1", "fieldsV1": field_set(fields)}
                for manager, fields in (("kube-controller-manager", {"metadata": metadata, "spec": spec}),
                                        ("kubelet", {"status": status}))]
    return {"apiVersion": version, "kind": kind,
            "metadata": {"name": name, "uid": f"{kind}-{name}", "resourceVersion": "1", "creationTimestamp": TIME,
                         **metadata, "managedFields": managers},
            "spec": spec, "status": status}


def conditions(*names: str) -> list[Object]:
    return [{"type": name, "status": "True", "lastProbeTime": None, "lastTransitionTime": TIME} for name in names]


def node(number: int) -> Object:
    room = {"cpu": "16", "memory": "64Gi", "pods": "110"}
    return stored("v1", "Node", f"node-{number}", {"labels": {"kubernetes.io/hostname": f"node-{number}"}}, {},
                  {"allocatable": room, "capacity": room, "conditions": [{"type": "Ready", "status": "True"}]})


def pod_spec(app: str) -> Object:
    container = {"name": "main", "image": f"example.com/{app}:1", "imagePullPolicy": "IfNotPresent",
                 "args": [f"--name={app}", "--port=8080"], "ports": [{"name": "http", "containerPort": 8080}],
                 "env": [{"name": f"SETTING_{i}", "value": f"{app}-{i}"} for i in range(12)],
                 "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "256Mi"}},
                 "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
    return {"containers": [container], "dnsPolicy": "ClusterFirst", "restartPolicy": "Always",
            "schedulerName": "default-scheduler", "securityContext": {}, "terminationGracePeriodSeconds": 30}


def owned(kind: str, name: str, labels: Object) -> Object:
    owner = {"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": f"{kind}-{name}", "controller": True}
    return {"namespace": "default", "labels": labels, "ownerReferences": [owner]}


def deployment(number: int, nodes: int) -> Iterator[Object]:
    """With its ReplicaSet and its pods."""
    app, replica_set = f"app-{number}", f"app-{number}-1"
    own, hashed, spec = {"app": app}, {"app": app, "pod-template-hash": "1"}, pod_spec(app)
    for kind, name, labels, metadata in (("Deployment", app, own, {"namespace": "default"}),
                                         ("ReplicaSet", replica_set, hashed, owned("Deployment", app, hashed))):
        yield stored("apps/v1", kind, name, metadata,
                     {"replicas": REPLICAS, "selector": {"matchLabels": labels},
                      "template": {"metadata": {"labels": labels}, "spec": spec}},
                     {"replicas": REPLICAS, "readyReplicas": REPLICAS, "availableReplicas": REPLICAS})
    for pod in range(number * REPLICAS, (number + 1) * REPLICAS):
        running = {"name": "main", "image": f"example.com/{app}:1", "containerID": f"containerd://{pod:064x}",
                   "ready": True, "restartCount": 0, "started": True, "state": {"running": {"startedAt": TIME}}}
        yield stored("v1", "Pod", f"{replica_set}-{pod}", owned("ReplicaSet", replica_set, hashed),
                     {**spec, "nodeName": f"node-{pod % nodes}"},
                     {"phase": "Running", "qosClass": "Burstable", "startTime": TIME, "containerStatuses": [running],
                      "conditions": conditions("Initialized", "Ready", "ContainersReady", "PodScheduled")})


def as_item(item: Object, form: str) -> str:
    if form == "yaml":
        # By way of JSON, so that nothing is shared, which would be written as an alias.
        return str(yaml.dump([json.loads(json.dumps(item))], Dumper=yaml.CSafeDumper))
    return json.dumps(item, indent=4) if form == "json" else json.dumps(item, separators=(",", ":"))


def write_dump(deployments: int, form: str) -> Path:
    nodes = deployments * REPLICAS // PODS_A_NODE + 1
    path = Path(f"{deployments * REPLICAS}-pods.{form}")
    start, between, end = (("apiVersion: v1\nkind: List\nitems:\n", "", "") if form == "yaml" else
                           ('{"apiVersion":"v1","kind":"List","items":[', ",", "]}"))
    # A piece at a time: a child's peak memory counts what this process has when it forks.
    with path.open("w") as file:
        file.write(start + between.join(as_item(node(number), form) for number in range(nodes)))
        for number in range(deployments):
            file.writelines(between + as_item(item, form) for item in deployment(number, nodes))
        file.write(end)
    return path


def load(dump: Path, repeats: int) -> Run:
    """The median time, with the highest peak. `list` loads its targets, and searches nothing."""
    runs = [run([KUBERACE, "list", str(dump)]) for _ in range(repeats)]
    return Run(statistics.median(each.seconds for each in runs), max(each.peak_bytes for each in runs), "")


def dumps(repeats: int) -> bool:
    met = True
    for form, most_seconds in MOST_SECONDS.items():
        tenth = DUMP_BYTES // write_dump(100, form).stat().st_size * 10 + 10
        few, many = write_dump(tenth, form), write_dump(10 * tenth, form)
        small, large, size = load(few, repeats), load(many, repeats), many.stat().st_size
        met &= target(large.seconds < most_seconds,
                      f"{large.seconds:.2f} s for {many.name}, of {size / 1e6:.0f} MB, of under {most_seconds}")
        met &= target(large.peak_bytes < MOST_TIMES_ITS_SIZE * size,
                      f"{large.peak_bytes / 1e6:.0f} MB at the peak, of under {MOST_TIMES_ITS_SIZE} times its size")
        met &= target(large.seconds <= MOST_GROWTH_WITH_PODS * small.seconds,
                      f"{large.seconds / small.seconds:.1f} times as long as {few.name}, "
                      f"of at most {MOST_GROWTH_WITH_PODS}")
    return met
