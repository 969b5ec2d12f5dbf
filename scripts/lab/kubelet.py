"""Stands in for the kubelets of all Nodes, without containers. It may be slow, or fall silent, but does nothing else
that a real one would not. Every write is conditional on the version of the pod that it was decided from.

    with Kubelet(api, Behaviour(missing_images=["web:2"]), "default") as kubelet: ...
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lab import pod_status
from lab.admission import rejection
from lab.api import Api, ApiError, Object
from lab.csi import has_its_volumes
from lab.pod_status import container_of, has_condition, is_finished, is_terminating

STAGES = ("unseen", "pending", "running", "ready")
# As with a maxContainerRestartPeriod of 1s, so that no story waits minutes for the default back-off.
RESTART_SECONDS = 1


@dataclass(frozen=True)
class Behaviour:
    furthest: str = "ready"  # The last of STAGES that a pod reaches, until `Kubelet.allow` says otherwise.
    missing_images: Sequence[str] = ()
    unready_images: Sequence[str] = ()
    run_seconds: float | None = None  # How long a container runs, if its restartPolicy is not Always.
    exit_code: int = 0
    enforces_deadlines: bool = True
    # From a pod's deletion to its removal. None leaves it Terminating. From 1.27, it is always set Failed first.
    remove_seconds: float | None = 1
    fail_seconds: float | None = None  # To set it Failed sooner than that, or in an earlier release.


def uid_of(item: Object) -> str:
    return str(item["metadata"]["uid"])


def uses(pod: Object, images: Sequence[str]) -> bool:
    return any(container["image"] in images for container in pod["spec"]["containers"])


class Kubelet:
    def __init__(self, api: Api, behaviour: Behaviour = Behaviour(), namespace: str = "") -> None:
        self.api = api
        self.behaviour = behaviour
        self.namespace = namespace
        self.release = tuple(map(int, api.release.split(".")))
        self.has_crashed = False
        self.pause = threading.Lock()  # Nothing is written while another thread holds this.
        self.pods: dict[str, Object] = {}
        self.admitted: set[str] = set()
        self.allowed: dict[str, str] = {}
        self.timers: dict[tuple[str, str], float] = {}
        self.error: Exception | None = None
        self.stopping = threading.Event()

    def __enter__(self) -> "Kubelet":
        for task in (self.follow_pods, self.sync_pods):
            threading.Thread(target=self.keep_error, args=[task], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self.pause:
            self.stopping.set()
        if self.error:
            raise RuntimeError(f"the kubelet's stand-in failed: {self.error!r}") from self.error

    def allow(self, pod: Object, stage: str) -> None:
        self.allowed[uid_of(pod)] = stage

    def crash(self, pod: Object) -> None:
        """Makes the pod's container exit with an error, if it is running."""
        with self.pause:
            current = self.pods.get(uid_of(pod))
            if current and "running" in container_of(current)["state"] and self.node_of(current):
                self.exit(current, 1)

    def keep_error(self, task: Callable[[], None]) -> None:
        try:
            task()
        except Exception as error:
            if not self.stopping.is_set():
                self.error = error

    def follow_pods(self) -> None:
        for change, pod in self.api.watch("Pod", self.namespace):
            if self.stopping.is_set():
                return
            if change == "DELETED":
                self.pods.pop(uid_of(pod), None)
            elif "nodeName" in pod["spec"]:
                self.pods[uid_of(pod)] = pod
        raise ConnectionError("the watch of pods ended")

    def sync_pods(self) -> None:
        while not self.stopping.wait(0.1):
            for pod in self.pods.copy().values():
                with self.pause:
                    if self.stopping.is_set():
                        return
                    action = self.next_for_terminating(pod) if is_terminating(pod) else self.next_for(pod)
                    if action and (node := self.node_of(pod)):
                        action(node)

    def node_of(self, pod: Object) -> Object | None:
        """A Node that is gone has no kubelet."""
        return self.api.get("Node", pod["spec"]["nodeName"])

    def has_lasted(self, pod: Object, state: str, seconds: float | None) -> bool:
        since = self.timers.setdefault((uid_of(pod), state), time.monotonic())
        return seconds is not None and time.monotonic() - since >= seconds

    def may_reach(self, pod: Object, stage: str) -> bool:
        return STAGES.index(stage) <= STAGES.index(self.allowed.get(uid_of(pod), self.behaviour.furthest))

    def next_for(self, pod: Object) -> Callable[[Object], object] | None:
        """What to do next, given the pod's Node."""
        behaviour = self.behaviour
        if is_finished(pod) or not self.may_reach(pod, "pending"):
            return None
        if "startTime" not in pod["status"]:
            return lambda node: self.admit(pod, node)
        if behaviour.enforces_deadlines and self.has_lasted(pod, "admitted", pod["spec"].get("activeDeadlineSeconds")):
            return self.writing(pod, {**pod_status.stopped(pod), "reason": "DeadlineExceeded"})
        state, instance = container_of(pod)["state"], container_of(pod)["restartCount"]
        if "waiting" in state and uses(pod, behaviour.missing_images):
            is_reported = state["waiting"]["reason"] == "ImagePullBackOff"
            return None if is_reported else self.writing(pod, pod_status.waiting(pod, "ImagePullBackOff"))
        ready = self.may_reach(pod, "ready") and not uses(pod, behaviour.unready_images)
        is_meant_to_end = pod["spec"]["restartPolicy"] != "Always"
        if "waiting" in state:
            is_due = self.may_reach(pod, "running") and has_its_volumes(self.api, pod)
        elif "terminated" in state:
            is_due = self.has_lasted(pod, f"exited {instance}", RESTART_SECONDS)
        elif is_meant_to_end and self.has_lasted(pod, f"running {instance}", behaviour.run_seconds):
            return lambda _: self.exit(pod, behaviour.exit_code)
        else:
            is_due = ready and not has_condition(pod, "Ready")
        return self.writing(pod, pod_status.running(pod, ready)) if is_due else None

    def next_for_terminating(self, pod: Object) -> Callable[[Object], object] | None:
        is_due = self.has_lasted(pod, "terminating", self.behaviour.remove_seconds)
        must_fail = self.has_lasted(pod, "terminating", self.behaviour.fail_seconds)
        if not is_finished(pod) and (must_fail or (is_due and self.release >= (1, 27))):
            return self.writing(pod, pod_status.stopped(pod))
        if is_due and pod["metadata"]["deletionGracePeriodSeconds"] > 0:
            return lambda _: unless_outdated(lambda: self.api.delete(pod, grace=0))
        return None

    def admit(self, pod: Object, node: Object) -> None:
        others = [each for uid, each in self.pods.copy().items()
                  if uid != uid_of(pod) and (uid in self.admitted or "startTime" in each["status"])
                  and each["spec"]["nodeName"] == pod["spec"]["nodeName"] and not is_finished(each)]
        if reason := rejection(pod, node, others, self.release):
            self.write(pod, pod_status.rejected(reason))
        elif self.write(pod, pod_status.waiting(pod, "ContainerCreating")):
            self.admitted.add(uid_of(pod))

    def exit(self, pod: Object, code: int) -> None:
        if self.write(pod, pod_status.exited(pod, code)) and code != 0:
            self.has_crashed = True

    def writing(self, pod: Object, status: Object) -> Callable[[Object], object]:
        return lambda _: self.write(pod, status)

    def write(self, pod: Object, status: Object) -> bool:
        version = {"resourceVersion": pod["metadata"]["resourceVersion"]}
        return unless_outdated(lambda: self.api.patch(pod, {"metadata": version, "status": status}, "status"))


def unless_outdated(write: Callable[[], object]) -> bool:
    """Whether the write went through, and did not find its object changed or gone."""
    try:
        write()
    except ApiError as error:
        if error.status in (404, 409):
            return False
        raise
    return True
