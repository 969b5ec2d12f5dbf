"""The state of one reproduction: its clock, the real objects that the trace's names stand for, and its actions."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import TypeVar

from lab.api import Object, name_of, namespace_of, owner_of, wait_for
from lab.plane import Plane
from lab.pod_status import is_finished
from lab.proxy import Gate
from lab.reproduce_setup import Setup

T = TypeVar("T")
Handler = Callable[..., str]

PATIENCE = 60  # Real seconds for a real component to act. Pod garbage collection can be 40 s later than a trace.


class Prevented(Exception):
    """Something was seen that rules the step out. Where nothing at all is seen, it is a TimeoutError."""


@dataclass(frozen=True)
class Action:
    name: str  # Such as "kubelet.admit".
    text: re.Pattern[str]
    take: Handler


ACTIONS: list[Action] = []


def action(name: str, text: str) -> Callable[[Handler], Handler]:
    """Registers how to take the steps whose text starts so. The handler gets the run and each {field} of the text."""
    def register(take: Handler) -> Handler:
        pattern = re.sub(r"\{(\w+)\}", lambda field: rf"(?P<{field[1]}>[\w.#-]+)", text)
        ACTIONS.append(Action(name, re.compile(pattern), take))
        return take
    return register


def version_of(item: Object) -> int:
    return int(item["metadata"]["resourceVersion"])


def occupants(pods: list[Object], node: str) -> list[Object]:
    return [pod for pod in pods if pod["spec"].get("nodeName") == node
            and not is_finished(pod) and owner_of(pod).get("kind") != "DaemonSet"]


def names(items: list[Object]) -> str:
    return ", ".join(map(name_of, items))


def ending_of(job: Object) -> str | None:
    """How the Job has ended, or is about to."""
    for condition in reversed(job["status"].get("conditions", [])):
        if condition["type"] in ("Complete", "Failed", "FailureTarget") and condition["status"] == "True":
            return f"Job {name_of(job)} has the condition {condition['type']} ({condition.get('reason', 'no reason')})"
    return None


@dataclass
class Snapshot:
    """The real pods just before a step that a later one has not heard of."""

    pods: list[Object]
    time: float
    real_time: float


@dataclass
class Run:
    trace: Object
    setup: Setup
    plane: Plane
    gate: Gate
    index: int = 0  # Of the step in hand.
    now: float = 0  # On the trace's clock, in seconds. A played actor's own waits can put it ahead of the trace.
    origin: float = 0  # The real time at which that clock read 0.
    alarms: dict[str, tuple[float, Callable[[], str]]] = field(default_factory=dict)
    snapshots: dict[int, Snapshot] = field(default_factory=dict)

    history: dict[str, Object] = field(default_factory=dict)  # By uid, in order of creation, the removed ones too.
    removed: set[str] = field(default_factory=set)
    pods: dict[str, str] = field(default_factory=dict)  # From the trace's name to the uid that it now stands for.
    jobs: dict[str, Object] = field(default_factory=dict)
    claimed: set[str] = field(default_factory=set)

    # What the played actors remember.
    last_tick: dict[str, float] = field(default_factory=dict)
    pulls: dict[str, tuple[int, float]] = field(default_factory=dict)  # By uid: the back-off, and when it ends.
    second_looks: dict[str, tuple[float, float]] = field(default_factory=dict)  # By node: when, on both clocks.
    deleted_machines: list[str] = field(default_factory=list)
    cordoned: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.api = self.plane.api
        threading.Thread(target=self.follow_pods, daemon=True).start()

    def follow_pods(self) -> None:
        with suppress(OSError, ValueError, HTTPException):  # The plane has been stopped.
            for event, pod in self.api.watch("Pod"):
                self.history[pod["metadata"]["uid"]] = pod
                if event == "DELETED":
                    self.removed.add(pod["metadata"]["uid"])

    @property
    def step(self) -> Object:
        step: Object = self.trace["steps"][self.index]
        return step

    def note(self, text: str) -> None:
        print(f"{'':30}({text})", flush=True)

    def advance(self, to: float) -> None:
        """Lets time pass. Bounds on lags are judged on the trace's clock, so a slow machine changes no decision."""
        for name, (when, ring) in sorted(self.alarms.items(), key=lambda alarm: alarm[1][0]):
            if when < to:
                del self.alarms[name]
                self.sleep_until(when)
                self.note(ring())
        self.sleep_until(to)

    def sleep_until(self, moment: float) -> None:
        # Steps take real time, which is not taken off the next wait unless there is a real schedule to keep up with.
        if not self.last_tick:
            self.origin = time.time() - self.now / self.setup.speed
        self.now = max(self.now, moment)
        time.sleep(max(self.origin + self.now / self.setup.speed - time.time(), 0))

    def await_(self, what: str, probe: Callable[[], T | None]) -> T:
        return wait_for(what, probe, PATIENCE, interval=0.05)

    def workload_of(self, name: str) -> Object | None:
        """In the model and in a cluster alike, the name of a pod or a Job starts with that of its workload."""
        fitting = [item for item in self.setup.workloads if f"{name}-".startswith(f"{name_of(item)}-")]
        return max(fitting, key=lambda item: len(name_of(item))) if fitting else None

    def is_of(self, item: Object, workload: str) -> bool:
        found = self.workload_of(name_of(item))
        return found is not None and name_of(found) == workload

    def pods_of(self, workload: str) -> list[Object]:
        return [pod for pod in list(self.history.values()) if self.is_of(pod, workload)]

    def claim(self, candidates: list[Object]) -> Object | None:
        """The first that no step has stood for yet."""
        found = next((item for item in candidates if item["metadata"]["uid"] not in self.claimed), None)
        if found:
            self.claimed.add(found["metadata"]["uid"])
        return found

    def pod(self, name: str) -> Object:
        """As it was last seen, even if it has been removed."""
        if name not in self.pods:
            workload = self.workload_of(name)
            if not workload or workload["kind"] != "Pod":
                raise Prevented(f"no real pod stands for {name}")
            self.pods[name] = self.await_(f"pod {name}", lambda: self.pods_of(name))[-1]["metadata"]["uid"]
        return self.history[self.pods[name]]

    def refresh(self, item: Object) -> Object | None:
        return self.api.get(item["kind"], name_of(item), namespace_of(item))

    def node(self, name: str) -> Object:
        if not (node := self.api.get("Node", name)):
            raise Prevented(f"there is no Node {name}")
        return node

    def fate_of(self, pod: Object) -> str:
        """Says that the pod is going, and why if its Job tells."""
        fate = f"{name_of(pod)} has been deleted"
        if owner_of(pod).get("kind") != "Job":
            return fate
        job = self.api.get("Job", owner_of(pod)["name"], pod["metadata"]["namespace"])
        cause = ending_of(job) if job else f"Job {owner_of(pod)['name']} is gone"
        return f"{fate}, and {cause}" if cause else fate

    def cached_pods(self, lag: str) -> tuple[list[Object], str]:
        """What a played cache holds: it lacks the steps that the trace says, as far as the parameter `lag` allows."""
        lacks: set[int] = set()  # A variant may look at a step where the trace did not, so earlier steps count too.
        for step in self.trace["steps"][:self.index + 1]:
            if step["actor"] == self.step["actor"]:
                lacks = (lacks - set(step["delivers"])) | set(step["lacks"])
        for lacked in sorted(lacks):
            snapshot = self.snapshots[lacked]
            if self.now - snapshot.time <= self.setup.seconds(lag):
                age = time.time() - snapshot.real_time
                return snapshot.pods, f"a list of pods from before step {lacked + 1}, {age:.1f} s old"
        overdue = f", as {lag}={self.setup.parameters[lag]} allows no older one" if lacks else ""
        return self.api.items("Pod"), f"a fresh list of pods{overdue}"
