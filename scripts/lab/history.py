"""Keeps what `kubectl get KIND -A --watch --output-watch-events -o json` prints, for every kind that is modelled."""

import json
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from lab.api import Api, Object, name_of, plural, wait_for
from lab.plane import Plane

KINDS = ("Node", "Pod", "Job", "CronJob", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "PodDisruptionBudget")
MARKER = "marker"
BULK = frozenset("""
    managedFields lastProbeTime lastTransitionTime lastUpdateTime lastHeartbeatTime startedAt finishedAt message imageID
    nodeInfo daemonEndpoints terminationMessagePath terminationMessagePolicy dnsPolicy enableServiceLinks
    securityContext blockOwnerDeletion selfLink podIP podIPs""".split())


def version_of(item: Object) -> int:
    """Every kind is in one etcd, so versions are in one order."""
    return int(item["metadata"]["resourceVersion"])


def without_bulk(item: Object) -> Object:
    """A message is read only if it blames a claim."""
    kept = {"message"} if "persistentvolumeclaim" in str(item.get("message")).lower() else set()
    return {key: value for key, value in item.items() if key in kept or key not in BULK}


@dataclass(frozen=True)
class Event:
    line: str
    change: str
    item: Object
    arrival: float

    def trimmed(self) -> str:
        event = json.loads(self.line, object_hook=without_bulk)
        if scaled := [entry for entry in self.item["metadata"].get("managedFields", [])
                      if entry.get("subresource") == "scale"]:
            event["object"]["metadata"]["managedFields"] = scaled
        return json.dumps(event, separators=(",", ":")) + "\n"


def markers() -> list[Object]:
    """An object of each kind that makes no pod. A watch that has shown a write to one has shown all earlier writes."""
    def template(policy: str) -> Object:
        return {"metadata": {"labels": {"app": MARKER}},
                "spec": {"restartPolicy": policy, "nodeSelector": {MARKER: "nowhere"},
                         "containers": [{"name": MARKER, "image": MARKER}]}}

    selector: Object = {"selector": {"matchLabels": {"app": MARKER}}}
    app: Object = {**selector, "template": template("Always")}
    job: Object = {"parallelism": 0, "template": template("Never")}
    specs: Object = {
        "Node": {"unschedulable": True}, "Pod": {**template("Never")["spec"], "schedulerName": "none"}, "Job": job,
        "CronJob": {"schedule": "0 0 1 1 *", "suspend": True, "jobTemplate": {"spec": job}},
        "Deployment": {**app, "replicas": 0}, "ReplicaSet": {**app, "replicas": 0},
        "StatefulSet": {**app, "replicas": 0}, "DaemonSet": app, "PodDisruptionBudget": {**selector, "minAvailable": 0},
    }
    return [{"kind": kind, "metadata": {"name": MARKER, "namespace": MARKER}, "spec": specs[kind]} for kind in KINDS]


class History:
    """Events by scope, which is an object's namespace, or a Node's name."""

    def __init__(self, api: Api, marks: Sequence[Object]) -> None:
        self.api = api
        self.marks = marks
        self.by_scope: dict[tuple[str, str], list[Event]] = defaultdict(list)
        self.newest = {marker["kind"]: 0 for marker in marks}

    def follow(self, kind: str, lines: Iterable[str]) -> None:
        for line in lines:
            event = json.loads(line)
            item = event["object"]
            scope = item["metadata"].get("namespace", name_of(item))
            self.by_scope[kind, scope].append(Event(line, event["type"], item, time.monotonic()))
            self.newest[kind] = max(self.newest[kind], version_of(item))

    def events(self, kind: str, scopes: Iterable[str]) -> list[Event]:
        found = [event for scope in scopes for event in self.by_scope.get((kind, scope), [])]
        return sorted(found, key=lambda event: version_of(event.item))

    def drain(self) -> int:
        """A version, later than every write before the call, up to which no kind lacks an event."""
        touch = {"metadata": {"annotations": {"touched": str(time.monotonic_ns())}}}
        versions = {marker["kind"]: version_of(self.api.patch(marker, touch)) for marker in self.marks}
        wait_for("the watches", lambda: all(self.newest[kind] >= versions[kind] for kind in versions), interval=0.05)
        return min(versions.values())


@contextmanager
def watching(plane: Plane, marks: Sequence[Object] = ()) -> Iterator[History]:
    """Every watch has begun on entry. With `marks` in place of `markers()`, it is their kinds that are watched."""
    history = History(plane.api, marks or markers())
    for marker in [{"kind": "Namespace", "metadata": {"name": MARKER}}, *history.marks]:
        plane.api.create(marker)
    with ExitStack() as stack:
        for kind in history.newest:
            command = plane.kubectl("get", plural(kind), "-A", "--watch", "--output-watch-events", "-o", "json")
            kubectl = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            reader = threading.Thread(target=history.follow, args=[kind, kubectl.stdout])
            reader.start()
            stack.callback(reader.join)
            stack.callback(kubectl.kill)
        history.drain()
        yield history
