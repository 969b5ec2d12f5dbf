"""Plays the events: what a user does with kubectl, and a drain."""

import json
import re
import subprocess

from lab.api import Object, name_of, namespace_of
from lab.pod_status import is_terminating
from lab.reproduce_run import Prevented, Run, action, names, occupants
from lab.reproduce_setup import WORKLOAD_KINDS, Refusal


def as_served(run: Run, item: Object) -> Object:
    return {**item, "apiVersion": run.api.group_version(item["kind"])}


def create_as_applied(run: Run, item: Object) -> None:
    """With the annotation by which a later `kubectl apply` knows what to remove."""
    applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(as_served(run, item))}
    metadata = {**item["metadata"], "annotations": item["metadata"].get("annotations", {}) | applied}
    run.api.create({**item, "metadata": metadata})


def kubectl(run: Run, *arguments: str, given: str = "") -> str:
    done = subprocess.run(run.plane.kubectl(*arguments), input=given, capture_output=True, text=True, timeout=60)
    if done.returncode != 0:
        raise Refusal(f"kubectl {' '.join(arguments)}: {done.stderr.strip()}")
    return "kubectl says: " + "; ".join(done.stdout.splitlines())


def event_of(run: Run, kind: str) -> tuple[int, str]:
    """A variant's event takes the place of the trace's that has the same index."""
    index = int(re.findall(r"\((\d+)", run.step["id"])[0])
    if index >= len(run.setup.events) or not run.setup.events[index].startswith(f"{kind}:"):
        raise Prevented(f"event {index + 1} of this setup is no {kind}")
    return index, run.setup.events[index].removeprefix(f"{kind}:")


def object_in(run: Run, reference: str) -> list[str]:
    """From KIND/NAMESPACE/NAME, or KIND/NAME for an object in any namespace."""
    kind, *namespaces, name = reference.split("/")
    namespaces += [namespace_of(item)
                   for item in run.setup.of_kind(*WORKLOAD_KINDS, "PodDisruptionBudget") if name_of(item) == name]
    return [f"{kind}/{name}", *(f"--namespace={each}" for each in namespaces[:1])]


@action("user.apply", "applies ")
def apply(run: Run) -> str:
    items = [as_served(run, item) for item in run.setup.applied[event_of(run, "apply")[0]]]
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    return kubectl(run, "apply", "--validate=false", "--filename=-", given=listing)


@action("user.scale", "scales ")
def scale(run: Run) -> str:
    reference, replicas = event_of(run, "scale")[1].split("=")
    return kubectl(run, "scale", *object_in(run, reference), f"--replicas={replicas}")


@action("user.delete", "deletes ")
def delete(run: Run) -> str:
    return kubectl(run, "delete", *object_in(run, event_of(run, "delete")[1]), "--wait=false")


@action("user.taint", "taints ")
def taint(run: Run) -> str:
    return kubectl(run, "taint", "node", *event_of(run, "taint")[1].split(":", 1))


@action("drain.cordon", "cordons {node}$")
def cordon(run: Run, node: str) -> str:
    if (drained := event_of(run, "drain")[1]) not in (node, "any", "each"):
        raise Prevented(f"this setup drains {drained}")
    run.api.patch(run.node(node), {"spec": {"unschedulable": True}})
    run.cordoned[node] = run.now
    return f"{node} is unschedulable"


@action("drain.list", r"finds (?:no pod to evict from|\{(?P<pods>.*)\} on) {node}$")
def list_pods(run: Run, pods: str | None, node: str) -> str:
    run.advance(run.cordoned[node] + run.setup.seconds("drain_delay"))
    found = occupants(run.api.items("Pod"), node)
    listed = f"the drain lists [{names(found)}] on {node}"
    if set(map(name_of, found)) != {name_of(run.pod(pod)) for pod in (pods.split(", ") if pods else [])}:
        raise Prevented(listed)
    return listed


@action("drain.evict", "evicts {pod}$")
def evict(run: Run, pod: str) -> str:
    real = run.pod(pod)
    if (status := run.api.evict(real)) != 201:
        raise Prevented(f"the Eviction API answers {status} for {name_of(real)}")
    run.await_(f"{name_of(real)} to be deleted", lambda: is_terminating(run.pod(pod)) or run.pods[pod] in run.removed)
    return f"the Eviction API lets {name_of(real)} go"
