"""Brings the running pods of a dump back to life on a real control plane.

A uid cannot be chosen, and an owner that came first would make pods of its own. So the pods come first, as orphans,
and the real controllers adopt them.
"""

from lab import pod_status
from lab.actors_controllers import await_budget
from lab.api import Object, name_of, namespace_of, owner_of
from lab.pod_status import is_terminating
from lab.reproduce_run import Run
from lab.reproduce_setup import REVISION, UPDATED_COUNTS, Refusal, is_running, pods_owned_by


def as_created(run: Run, item: Object) -> Object:
    """Without what the dump's own API server gave it."""
    metadata = {key: value for key, value in item["metadata"].items()
                if key in ("name", "namespace", "labels", "annotations", "finalizers")}
    created = {key: value for key, value in item.items() if key != "status"} | {"metadata": metadata}
    if item["kind"] in UPDATED_COUNTS and pods_owned_by(item, run.setup.manifests):
        # It would replace the pods, which do not bear the hash of its real revision yet.
        created["spec"] = {**item["spec"], "updateStrategy": {"type": "OnDelete"}}
    return created


def start_pods(run: Run) -> None:
    for pod in filter(is_running, run.setup.manifests):
        real = run.api.create(as_created(run, pod))
        run.api.patch(real, {"status": pod_status.running(real, ready=True)}, "status")
        run.pods[name_of(pod)] = real["metadata"]["uid"]
        run.claimed.add(real["metadata"]["uid"])


def existing(run: Run, item: Object) -> Object:
    real = run.refresh(item)
    if not real or is_terminating(real):
        raise Refusal(f"cannot start from the dump: the real controllers delete {item['kind']} {name_of(item)} at once")
    return real


def await_adoption(run: Run, item: Object) -> None:
    def is_adopted() -> bool:
        return bool(owner_of(existing(run, item)).get("name") == owner["name"])

    owner = owner_of(item)
    run.await_(f"{owner['kind']} {owner['name']} to adopt {name_of(item)}", is_adopted)


def mark_up_to_date(run: Run, owner: Object, pods: list[Object]) -> None:
    def are_counted() -> bool:
        return bool(existing(run, owner)["status"].get(UPDATED_COUNTS[owner["kind"]], 0) >= len(pods))

    revision = run.await_(f"the revision of {name_of(owner)}", lambda: next(
        (each for each in run.api.items("ControllerRevision", namespace_of(owner))
         if owner_of(each).get("name") == name_of(owner)), None))
    label = name_of(revision) if owner["kind"] == "StatefulSet" else revision["metadata"]["labels"][REVISION]
    for pod in pods:
        run.api.patch(pod, {"metadata": {"labels": {REVISION: label}}})
    run.await_(f"{name_of(owner)} to count its pods as up to date", are_counted)
    run.api.patch(owner, {"spec": {"updateStrategy": owner["spec"].get("updateStrategy")}})


def settle(run: Run) -> None:
    """Once the owners exist: waits until the real controllers see the cluster as the dump does."""
    items = run.setup.manifests
    if not (running := list(filter(is_running, items))):
        return
    for item in filter(owner_of, items):
        await_adoption(run, item)
    for item in items:
        if item["kind"] in UPDATED_COUNTS and (pods := pods_owned_by(item, items)):
            mark_up_to_date(run, item, pods)
    budgets = [item for item in items if item["kind"] == "PodDisruptionBudget"]
    for budget in budgets:
        await_budget(run, budget)
    for pod in running:
        existing(run, pod)
    run.note(f"the dump is set up: {len(running)} of {len(run.api.items('Pod'))} pods are its own, "
             f"on {len(run.setup.of_kind('Node'))} nodes and under {len(budgets)} budgets")
