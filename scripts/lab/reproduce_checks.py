"""For each property, how its violation shows in real objects. A check says what it saw, or raises Prevented."""

import time
from collections.abc import Callable

from lab.actors_controllers import created_at, object_if_job_stops
from lab.actors_scheduler import refusal_of
from lab.api import Object, name_of, owner_of
from lab.pod_status import is_finished, is_terminating
from lab.reproduce_run import Prevented, Run, ending_of, names, occupants
from lab.reproduce_setup import pod_spec


def subject(run: Run) -> Object:
    """The real object that the trace blames."""
    blamed = run.trace["objects"][0]
    if not (found := run.api.get(blamed["kind"], blamed["name"], blamed["namespace"])):
        raise Prevented(f"there is no {blamed['kind']} {blamed['name']}")
    return {"kind": blamed["kind"], **found}


def live_pods(run: Run) -> list[Object]:
    return [pod for pod in run.api.items("Pod") if run.is_of(pod, run.trace["objects"][0]["name"])]


def age(item: Object) -> str:
    return f"{time.time() - created_at(item):.0f} s"


def object_if_job_ends(job: Object) -> None:
    """No run can show "never", so a Job that is sure to end later does not pass for one that is stuck."""
    if ending := ending_of(job):
        raise Prevented(ending)
    if deadline := job["spec"].get("activeDeadlineSeconds"):
        raise Prevented(f"Job {name_of(job)} is still active, but has an activeDeadlineSeconds of {deadline}")


def no_pod_on_deleted_node(run: Run) -> str:
    pods = live_pods(run)
    for node in run.deleted_machines:
        if (found := occupants(pods, node)) and not run.api.get("Node", node):
            return f"{name_of(found[0])} is {found[0]['status']['phase']} on {node}, which no longer exists"
    raise Prevented(f"no pod is on a deleted node; the Nodes are {names(run.api.items('Node'))}")


def await_more_pods(run: Run, workload: Object, beyond: int) -> list[Object]:
    def enough() -> bool:
        object_if_job_stops(run, workload)
        return len(run.pods_of(name_of(workload))) > beyond

    run.await_(f"{name_of(workload)} to have had more than {beyond} pods", enough)
    return run.pods_of(name_of(workload))


def no_pod_churn(run: Run) -> str:
    """A Job must have made more pods than its limit would explain, and must still be making them."""
    workload = subject(run)
    explained = 0
    if workload["kind"] == "Job":
        object_if_job_ends(workload)
        explained = workload["spec"].get("completions", 1) + workload["spec"]["backoffLimit"]
    pods = await_more_pods(run, workload, max(explained, len(run.pods_of(name_of(workload)))))
    return f"{workload['kind']} {name_of(workload)} has made {len(pods)} pods in {age(pods[0])}, and goes on"


def pod_creation_rate(run: Run) -> str:
    allowed, window = int(run.setup.parameters["max_pod_creations"]), run.setup.seconds("pod_creation_window")
    times = [created_at(pod) for pod in await_more_pods(run, subject(run), allowed)]
    # Timestamps are cut to whole seconds, so two that are a whole window apart may be further.
    most = max(sum(start <= each < start + window / run.setup.speed for each in times) for start in times)
    seen = f"{most} pods were made within {run.setup.parameters['pod_creation_window']}, where {allowed} are allowed"
    if most <= allowed:
        raise Prevented(seen)
    return seen


def stuck_job(run: Run) -> str:
    workload = subject(run)
    made = [job for job in run.jobs.values() if owner_of(job)["name"] == name_of(workload)]
    if workload["kind"] == "CronJob" and not made:
        raise Prevented(f"no Job of {name_of(workload)} was seen")
    awaited = made[-1] if made else workload
    if not (job := run.refresh(awaited)):
        raise Prevented(f"Job {name_of(awaited)} is gone")
    object_if_job_ends(job)
    phases = [f"{name_of(pod)} {pod['status']['phase']}" for pod in live_pods(run)]
    return f"Job {name_of(job)} is neither Complete nor Failed after {age(job)}, with [{', '.join(phases)}]"


def cronjob_runs_latest_template(run: Run) -> str:
    cron_job = subject(run)
    jobs = [job for job in run.api.items("Job") if owner_of(job).get("name") == name_of(cron_job)]
    if latest := [job for job in jobs if pod_spec(job) == pod_spec(cron_job)]:
        raise Prevented(f"Job {names(latest)} has the latest template of {name_of(cron_job)}")
    return f"CronJob {name_of(cron_job)} has no Job from its latest template, only {names(jobs)}. {stuck_job(run)}"


def pods_get_scheduled(run: Run) -> str:
    followed = set(run.pods.values())
    waiting = [pod for pod in live_pods(run)
               if pod["metadata"]["uid"] in followed and not is_finished(pod) and "nodeName" not in pod["spec"]]
    if not waiting:
        raise Prevented("no pod of the trace waits for a node")
    refusal = refusal_of(waiting[0])
    seen = f"{names(waiting)} still without a node after {age(waiting[0])}"
    return f"{seen}, and Unschedulable: {refusal}" if refusal else seen


def drain_completes(run: Run) -> str:
    """A drain never stops asking, so the check asks too."""
    stranded = [pod for node in run.cordoned for pod in occupants(live_pods(run), node) if not is_terminating(pod)]
    answers = {name_of(pod): run.api.evict(pod) for pod in stranded}
    seen = "the Eviction API answers " + ", ".join(f"{status} for {pod}" for pod, status in answers.items())
    if not answers or not set(answers.values()) <= {429, 500}:
        raise Prevented(seen if answers else "no running pod is left on a cordoned node")
    return seen


CHECKS: dict[str, Callable[[Run], str]] = {
    "no_pod_on_deleted_node": no_pod_on_deleted_node,
    "no_pod_churn": no_pod_churn,
    "pod_creation_rate": pod_creation_rate,
    "job_finishes": stuck_job,
    "cronjob_runs_latest_template": cronjob_runs_latest_template,
    "pods_get_scheduled": pods_get_scheduled,
    "drain_completes": drain_completes,
}
