"""Plans a trace's steps, sets up a real control plane, takes the steps on it, and checks the property."""

import time
from collections.abc import Callable, Iterator
from functools import partial

# Importing an actor registers its actions.
from lab import actors_autoscaler, actors_controllers, actors_kubelet, actors_scheduler, actors_user  # noqa: F401
from lab.api import CLUSTER_SCOPED, Object, name_of, namespace_of, owner_of
from lab.plane import control_plane
from lab.pod_status import is_terminating
from lab.proxy import Gate, Proxy
from lab.reproduce_checks import CHECKS
from lab.reproduce_dump import as_created, settle, start_pods
from lab.reproduce_run import ACTIONS, Prevented, Run, Snapshot
from lab.reproduce_setup import Refusal, Setup, is_running

Plan = list[Callable[[Run], str] | None]  # None for the step of a cache that nothing outside its owner shows.

TIMED_ROUNDS = 2
HOT_ROUNDS = 20  # Of a loop with no wait in it.
REST = 15  # Real seconds: longer than the scheduler's back-off, and the first CronJob controller's period.


def actor_of(step: Object) -> str:
    return str(step["actor"]).partition("[")[0]


def can_be_stale(step: Object) -> bool:
    """A played autoscaler can lack changes to pods, and the proxy can keep changes to Nodes from the scheduler."""
    lacked = {"autoscaler": "its pod cache", "scheduler": "its node cache"}.get(actor_of(step))
    return lacked is not None and step["stale"].startswith(lacked) and step["stale"].count(" lacks ") == 1


def plan_step(trace: Object, index: int) -> Callable[[Run], str] | None:
    step = trace["steps"][index]
    name = f"{actor_of(step)}.{step['action']}"
    where = f"step {index + 1}, {step['actor']} {step['text']}"
    if step["lacks"] and not can_be_stale(step):
        raise Refusal(f"cannot play {where}: nothing can see to it that {step['stale']}")
    for known in ACTIONS:
        if known.name == name and (fields := known.text.match(step["text"])):
            return partial(known.take, **fields.groupdict())
    if step["action"].endswith("_cache"):
        return None
    raise Refusal(f"cannot play {where} ({name})")


def set_up(run: Run) -> None:
    """Nodes come after the scheduler's watches, so that all it knows of them has passed through the gate."""
    run.await_("the scheduler's watches", lambda: run.gate.watched == {"Node", "Pod"})
    items = [item for item in run.setup.manifests if item["kind"] not in CLUSTER_SCOPED]
    implied = [{"kind": "Namespace", "metadata": {"name": name}} for name in sorted(set(map(namespace_of, items)))]
    for item in [*run.setup.of_kind("Namespace"), *implied]:
        if not run.refresh(item):
            run.api.create(as_created(run, item))
    for item in run.setup.manifests:
        if item["kind"] == "Node":
            node, status = as_created(run, item), item.get("status", {})
            node["metadata"]["labels"] = {"kubernetes.io/hostname": name_of(item), **item["metadata"].get("labels", {})}
            run.api.create_node({**node, "status": {
                "capacity": status.get("allocatable"), "conditions": [{"type": "Ready", "status": "True"}], **status}})
    actors_scheduler.steer_to_next_pick(run, 0)
    start_pods(run)
    for item in sorted(items, key=lambda item: not owner_of(item)):  # What is to be adopted comes first.
        if not is_running(item):
            actors_user.create_as_applied(run, as_created(run, item))
    settle(run)


def rounds_of(trace: Object) -> int:
    if trace["loop_start"] in (None, len(trace["steps"])):
        return 1
    return TIMED_ROUNDS if trace["round_ms"] else HOT_ROUNDS


def order(trace: Object) -> Iterator[tuple[int, int]]:
    """Each round, from 0, and index."""
    for turn in range(rounds_of(trace)):
        yield from ((turn, index) for index in range(trace["loop_start"] if turn else 0, len(trace["steps"])))


def prepare_staleness(run: Run) -> None:
    behind = {actor_of(step) for step in run.trace["steps"] if run.index in step["lacks"]}
    if "scheduler" in behind:
        actors_scheduler.hold_nodes(run)
    if "autoscaler" in behind:
        run.snapshots[run.index] = Snapshot(run.api.items("Pod"), run.now, time.time())


def walk(run: Run, plan: Plan) -> None:
    started = time.time()
    for turn, run.index in order(run.trace):
        step, take = run.step, plan[run.index]
        run.advance((step["time_ms"] + turn * run.trace["round_ms"]) / 1000)
        prepare_staleness(run)
        seen = take(run) if take else "not visible from outside"
        if run.index == run.trace["loop_start"] and turn <= TIMED_ROUNDS:
            rounds = rounds_of(run.trace)
            print(f"Round {turn + 1} of the loop:" if turn < TIMED_ROUNDS else f"Rounds {turn + 1} to {rounds} follow.")
        if turn < TIMED_ROUNDS:
            print(f"{run.index + 1:3} {time.time() - started:6.1f}s  {step['actor']:16} {step['text']}\n"
                  f"{'':30}{seen}", flush=True)


def rest(run: Run) -> str:
    """With nothing held back any more, no pod may come, go or move."""
    def pods() -> set[tuple[str, str, bool]]:
        return {(name_of(pod), pod["spec"].get("nodeName", "no node"), is_terminating(pod))
                for pod in run.api.items("Pod") if run.is_of(pod, run.trace["objects"][0]["name"])}

    before = pods()
    run.gate.open()
    until = time.monotonic() + REST
    while time.monotonic() < until:
        if moved := pods() ^ before:
            raise Prevented(f"the rest does not last: {min(moved)[0]} has come, gone or moved")
        time.sleep(0.5)
    return f"no pod came, went or moved for {REST} s, with nothing held back"


def why(error: Exception) -> str:
    return f"timed out: {error}" if isinstance(error, TimeoutError) else str(error)


def drive(run: Run, plan: Plan) -> bool:
    trace, check = run.trace, CHECKS[run.trace["property"]]
    try:
        walk(run, plan)
    except (Prevented, TimeoutError) as error:
        print(f"NOT REPRODUCED at step {run.index + 1}, {run.step['actor']} {run.step['text']}: {why(error)}")
        return False
    try:
        actors_autoscaler.remove_nodes(run)
        if trace["loop_start"] == len(trace["steps"]):
            run.note(rest(run))
        elif trace["loop_start"] is not None:
            run.gate.open()  # The loop must go on by itself.
        print(f"REPRODUCED {trace['property']}: {check(run)}")
        return True
    except (Prevented, TimeoutError) as error:
        print(f"NOT REPRODUCED at the check of {trace['property']}: {why(error)}")
        return False


def reproduce(trace: Object, setup: Setup, port: int) -> bool:
    """Takes `port` and the next three. Whatever cannot be played is refused before anything starts."""
    if trace["property"] not in CHECKS:
        raise Refusal(f"cannot check {trace['property']} on real objects, only {', '.join(CHECKS)}")
    plan = [plan_step(trace, index) for index in range(len(trace["steps"]))]
    autoscaler = f", with autoscaler {'.'.join(map(str, setup.autoscaler))} played" if setup.autoscaler else ""
    print(f"Driving {len(plan)} steps to {trace['property']} on Kubernetes {setup.release}{autoscaler}.", flush=True)
    if setup.speed > 1:
        print(f"Time runs {setup.speed} times as fast as in the trace: the CronJob's schedule is every minute, and the "
              f"manifests' deadlines and the played actors' waits are divided by {setup.speed}.", flush=True)

    # With an autoscaler, the model does not follow a DaemonSet's pods.
    gate = Gate(follows=lambda pod: not (setup.autoscaler and owner_of(pod).get("kind") == "DaemonSet"))
    with control_plane(setup.release, port, port + 3) as plane, Proxy(port + 3, plane.api, plane.folder, gate):
        run = Run(trace, setup, plane, gate)
        set_up(run)
        return drive(run, plan)
