"""Plays the cluster autoscaler's removal of an empty node, and the cloud. It goes by the real pods that it lists."""

import time

from lab.api import name_of
from lab.reproduce_run import Prevented, Run, action, names, occupants

TAINT = "ToBeDeletedByClusterAutoscaler"
DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
LOOKS_AGAIN_FROM = (1, 26)


def set_taint(run: Run, node: str, tainted: bool) -> None:
    current = run.node(node)
    taints = [taint for taint in current["spec"].get("taints", []) if taint["key"] != TAINT]
    ours = [{"key": TAINT, "value": str(int(time.time())), "effect": "NoSchedule"}] if tainted else []
    cordon = {"unschedulable": tainted} if run.setup.parameters["cordon_before_delete"] == "true" else {}
    run.api.patch(current, {"spec": {"taints": taints + ours, **cordon}})


@action("autoscaler.scale_down", "finds {node} empty$")
def find_empty(run: Run, node: str) -> str:
    parameters = run.setup.parameters
    if not run.setup.autoscaler or parameters["scale_down_enabled"] != "true":
        raise Prevented("there is no autoscaler that scales down")
    if run.node(node)["metadata"].get("annotations", {}).get(DISABLED) == "true":
        raise Prevented(f"{node} has the annotation {DISABLED}")
    kept = [each for each in run.api.items("Node") if name_of(each) not in run.deleted_machines
            and all(taint["key"] != TAINT for taint in each["spec"].get("taints", []))]
    if len(kept) <= int(parameters["min_nodes"]):
        raise Prevented(f"the autoscaler keeps {names(kept)}, with min_nodes={parameters['min_nodes']}")
    pods, source = run.cached_pods("autoscaler_lag")
    if found := occupants(pods, node):
        raise Prevented(f"the autoscaler sees {names(found)} on {node}, in {source}")
    return f"it sees no pod on {node} in {source}"


@action("autoscaler.taint", "taints {node} NoSchedule$")
def taint(run: Run, node: str) -> str:
    set_taint(run, node, True)
    if run.setup.autoscaler and run.setup.autoscaler >= LOOKS_AGAIN_FROM:
        delay = run.setup.seconds("delay")
        run.second_looks[node] = (run.now + delay, time.time() + delay / run.setup.speed)
    return f"{node} has the taint {TAINT}:NoSchedule"


@action("autoscaler.recheck", "looks again and sees no pod on {node}$")
def look_again(run: Run, node: str) -> str:
    if node not in run.second_looks:
        return "this autoscaler does not look again"
    due, really_due = run.second_looks.pop(node)
    run.advance(due)
    time.sleep(max(really_due - time.time(), 0))
    pods, source = run.cached_pods("autoscaler_lag")
    look = f"the autoscaler looks again {run.setup.parameters['delay']} after the taint, at {source}"
    if found := occupants(pods, node):
        set_taint(run, node, False)
        raise Prevented(f"{look}, sees {names(found)} on {node}, and lifts the taint")
    return f"{look}, and sees no pod on {node}"


@action("autoscaler.delete", "deletes {node}")
def delete(run: Run, node: str) -> str:
    """An autoscaler that looks again does so whether or not the trace has that step."""
    if node in run.second_looks:
        run.note(look_again(run, node))
    run.deleted_machines.append(node)
    return f"the cloud switches off the machine of {node}, whose Node lingers"


def remove_nodes(run: Run) -> None:
    """In the model a Node outlives its machine, so the cloud deletes it only once the steps are over."""
    for node in run.deleted_machines:
        run.api.delete(run.node(node))
        run.note(f"the cloud deletes the Node {node}")
