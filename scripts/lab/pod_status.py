"""Pod statuses as a kubelet writes them. All of a pod's containers move in step, and there are no init containers."""

from datetime import datetime, timezone
from ipaddress import IPv4Address
from uuid import UUID

from lab.api import Object

KILLED = 137


def now() -> str:
    return datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def container_of(pod: Object) -> Object:
    first: Object = pod["status"].get("containerStatuses", [{"state": {}, "lastState": {}, "restartCount": 0}])[0]
    return first


def is_finished(pod: Object) -> bool:
    return pod["status"]["phase"] in ("Succeeded", "Failed")


def is_terminating(item: Object) -> bool:
    return "deletionTimestamp" in item["metadata"]


def has_condition(item: Object, name: str) -> bool:
    conditions = item.get("status", {}).get("conditions") or []
    return any(each["type"] == name and each["status"] == "True" for each in conditions)


def address_of(pod: Object) -> str:
    """An endpoint cannot be on loopback. This range is reserved for tests, and nothing ever connects to it."""
    return str(IPv4Address("198.18.0.0") + UUID(pod["metadata"]["uid"]).int % 2**17)


def status(pod: Object, phase: str, state: Object, ready: bool = False, restarts: bool = False) -> Object:
    # Conditions that others own, such as DisruptionTarget, stay.
    conditions = {each["type"]: each for each in pod["status"].get("conditions", [])}
    for name, holds in (("Initialized", True), ("Ready", ready), ("ContainersReady", ready), ("PodScheduled", True)):
        if conditions.get(name, {}).get("status") != str(holds):
            reason = {} if holds else {"reason": "ContainersNotReady"}
            conditions[name] = {"type": name, "status": str(holds), "lastTransitionTime": now(), **reason}
    before = container_of(pod)
    shared = {"state": state, "lastState": before["state" if restarts else "lastState"], "ready": ready,
              "started": "running" in state, "restartCount": before["restartCount"] + restarts, "imageID": ""}
    return {"phase": phase, "startTime": pod["status"].get("startTime", now()), "conditions": [*conditions.values()],
            "podIP": address_of(pod),
            "containerStatuses": [{"name": each["name"], "image": each["image"], **shared}
                                  for each in pod["spec"]["containers"]]}


def rejected(reason: str) -> Object:
    return {"phase": "Failed", "reason": reason, "message": f"Pod was rejected: {reason}", "startTime": now()}


def waiting(pod: Object, reason: str) -> Object:
    return status(pod, "Pending", {"waiting": {"reason": reason}})


def running(pod: Object, ready: bool) -> Object:
    """Starts a new instance, unless one is running."""
    state = container_of(pod)["state"]
    return status(pod, "Running", state if "running" in state else {"running": {"startedAt": now()}}, ready,
                  restarts="terminated" in state)


def terminated(pod: Object, code: int) -> Object:
    started = container_of(pod)["state"].get("running", {"startedAt": now()})
    return {"terminated": {"exitCode": code, "reason": "Error" if code else "Completed", "finishedAt": now(),
                           **started}}


def exited(pod: Object, code: int) -> Object:
    """A pod whose container is to be restarted stays Running."""
    policy = pod["spec"]["restartPolicy"]
    is_restarted = policy == "Always" or (policy == "OnFailure" and code != 0)
    return status(pod, "Running" if is_restarted else "Failed" if code else "Succeeded", terminated(pod, code))


def stopped(pod: Object) -> Object:
    """The last status of a pod that the kubelet kills."""
    state = container_of(pod)["state"]
    if "running" in state:
        state = terminated(pod, KILLED)
    elif "terminated" not in state:
        state = {"terminated": {"exitCode": KILLED, "reason": "ContainerStatusUnknown"}}
    return status(pod, "Failed", state)
