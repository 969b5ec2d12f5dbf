"""The real scheduler's steps, which the proxy puts in the trace's order."""

import time

from lab.api import Object, name_of
from lab.reproduce_run import Prevented, Run, action, version_of
from lab.reproduce_setup import WORKLOAD_KINDS, pod_spec

PREFERENCE = {"key": "kuberace/elsewhere", "effect": "PreferNoSchedule"}
UPTAKE = 0.5  # Real seconds for the scheduler to put an event in its cache, which nothing outside it shows.


def steer(run: Run, wanted: str) -> None:
    """The model may pick any node that passes the filters, so the real scores are tipped to the trace's.

    It alone has the images, and the others ask not to be preferred. Neither changes what passes the filters.
    """
    images = {container["image"] for item in run.setup.of_kind(*WORKLOAD_KINDS)
              for container in pod_spec(item)["containers"]}
    for node in run.api.items("Node"):
        is_wanted = name_of(node) == wanted
        taints = [taint for taint in node["spec"].get("taints", []) if taint != PREFERENCE]
        run.api.patch(node, {"spec": {"taints": taints if is_wanted else [*taints, PREFERENCE]}})
        held = [{"names": [image], "sizeBytes": 2**40} for image in sorted(images)] if is_wanted else None
        run.api.patch(node, {"status": {"images": held}}, "status")


def steer_to_next_pick(run: Run, start: int) -> None:
    for step in run.trace["steps"][start:] + run.trace["steps"][run.trace["loop_start"] or 0:start]:
        if step["actor"] == "scheduler" and step["action"] == "schedule":
            return steer(run, step["text"].split()[1])


def await_node_cache(run: Run) -> None:
    if run.gate.holds_nodes:
        return
    nodes = run.api.items("Node")
    run.await_("the scheduler to be sent every Node",
               lambda: all(run.gate.node_versions_sent.get(name_of(node), 0) >= version_of(node) for node in nodes))
    time.sleep(UPTAKE)


def hold_nodes(run: Run) -> None:
    """Before a step that the scheduler is not to hear of."""
    def overdue() -> str:
        run.gate.hold_nodes(False)
        return f"scheduler_lag={run.setup.parameters['scheduler_lag']} is over, so the proxy lets the node watch go"

    if not run.gate.holds_nodes:
        await_node_cache(run)
        run.gate.hold_nodes(True)
        run.alarms["nodes"] = (run.now + run.setup.seconds("scheduler_lag"), overdue)
        run.note("the proxy holds back the scheduler's node watch")


@action("scheduler.node_cache", "its node cache catches up")
def release_nodes(run: Run) -> str:
    run.alarms.pop("nodes", None)
    run.gate.hold_nodes(False)
    await_node_cache(run)
    return "the proxy has sent it every change to a Node"


def refusal_of(pod: Object) -> str | None:
    return next((condition["message"] for condition in pod["status"].get("conditions", [])
                 if condition["type"] == "PodScheduled" and condition.get("reason") == "Unschedulable"), None)


def await_decision(run: Run, pod: str) -> str | None:
    """The node that the scheduler picks, if any."""
    real = run.pod(pod)
    if "nodeName" in real["spec"]:
        raise Prevented(f"{name_of(real)} is on {real['spec']['nodeName']} already")
    earlier = refusal_of(real)
    await_node_cache(run)
    run.gate.let_pod_in(name_of(real))
    # A refusal from before is no answer to a pick: the scheduler backs off before it tries again.
    awaits_pick = earlier is not None and run.step["action"] == "schedule"
    run.await_(f"the scheduler to decide on {name_of(real)}",
               lambda: name_of(real) in run.gate.bindings or (not awaits_pick and refusal_of(run.pod(pod))))
    binding = run.gate.bindings.get(name_of(real))
    return binding.node if binding else None


def land_binding(run: Run, pod: str) -> int:
    run.gate.release_binding(pod)
    return run.await_(f"the answer to the binding of {pod}", lambda: run.gate.bindings[pod].status)


@action("scheduler.schedule", "picks {node} for {pod}$")
def pick(run: Run, node: str, pod: str) -> str:
    def overdue() -> str:
        latency = run.setup.parameters["bind_latency"]
        return f"bind_latency={latency} is over, so the binding of {real} goes on, and gets {land_binding(run, real)}"

    real = name_of(run.pod(pod))
    picked = await_decision(run, pod)
    if picked is None:
        raise Prevented(f"the scheduler finds no node for {real}: {refusal_of(run.pod(pod))}")
    if picked != node:
        taints = [f"{taint['key']}:{taint['effect']}" for taint in run.node(node)["spec"].get("taints", [])]
        raise Prevented(f"the scheduler picks {picked} for {real}; {node} has the taints [{', '.join(taints)}]")
    run.alarms[f"binding of {real}"] = (run.now + run.setup.seconds("bind_latency"), overdue)
    steer_to_next_pick(run, run.index + 1)
    return f"it posts a Binding of {real} to {picked}, which the proxy holds"


@action("scheduler.bind", "binds {pod} to {node}$")
def bind(run: Run, pod: str, node: str) -> str:
    real = name_of(run.pod(pod))
    run.alarms.pop(f"binding of {real}", None)
    if (status := land_binding(run, real)) != 201:
        raise Prevented(f"the API server answers the Binding of {real} with {status}")
    run.await_(f"{real} to be on {node}", lambda: bool(run.pod(pod)["spec"].get("nodeName") == node))
    return f"the API server takes the Binding, and {real} has nodeName {node}"


@action("scheduler.mark_unschedulable", "finds no node for {pod},")
def mark_unschedulable(run: Run, pod: str) -> str:
    if picked := await_decision(run, pod):
        raise Prevented(f"the scheduler picks {picked} for {name_of(run.pod(pod))}; {bind(run, pod, picked)}")
    return f"{name_of(run.pod(pod))} is Unschedulable: {refusal_of(run.pod(pod))}"
