"""The steps of the real controller manager, which are awaited. Nothing holds it back, so it may run ahead."""

import re
import time
from datetime import datetime

from lab.admission import tolerates
from lab.api import Object, name_of, namespace_of, owner_of
from lab.pod_status import is_terminating
from lab.reproduce_run import Prevented, Run, action, ending_of

SELECTOR_FORMS = {"Exists": "{}", "DoesNotExist": "!{}", "In": "{} in ({})", "NotIn": "{} notin ({})"}
QUIET = 2  # Real seconds without an eviction, after which a probe asks whether the controller is only slow.


def workload_for(run: Run, name: str, *kinds: str) -> Object:
    workload = run.workload_of(name)
    if not workload or workload["kind"] not in kinds:
        raise Prevented(f"the manifests have no {' or '.join(kinds)} for {name}")
    return workload


def created_at(item: Object) -> float:
    return datetime.fromisoformat(item["metadata"]["creationTimestamp"]).timestamp()


def object_if_job_stops(run: Run, workload: Object) -> None:
    """No step that can be played ends a Job or counts a failure, so a real Job that does has left the trace."""
    job = run.refresh(workload) if workload["kind"] == "Job" else None
    if job and (ending := ending_of(job)):
        raise Prevented(ending)
    if job and (failed := job["status"].get("failed")):
        raise Prevented(f"Job {name_of(job)} counts {failed} failed toward its backoffLimit of "
                        f"{job['spec']['backoffLimit']}, where the trace has it count none")


def await_pod(run: Run, pod: str, workload: Object) -> str:
    def appears() -> Object | None:
        object_if_job_stops(run, workload)
        return run.claim(run.pods_of(name_of(workload)))

    real = run.await_(f"a new pod of {name_of(workload)}", appears)
    run.pods[pod] = real["metadata"]["uid"]
    return f"{owner_of(real)['kind']} {owner_of(real)['name']} has made {name_of(real)}"


@action("job.create", "creates {pod}$")
def create_job_pod(run: Run, pod: str) -> str:
    return await_pod(run, pod, workload_for(run, pod, "Job", "CronJob"))


@action("replicaset.create", "creates {pod}$")
@action("statefulset.create", "creates {pod}$")
def create_replica(run: Run, pod: str) -> str:
    return await_pod(run, pod, workload_for(run, pod, "Deployment", "ReplicaSet", "StatefulSet"))


@action("deployment.scale_new", r"scales the {age} ReplicaSet of {name} from \d+ to {size}$")
@action("deployment.scale_old", r"scales the {age} ReplicaSet of {name} from \d+ to {size}$")
def scale_replica_set(run: Run, age: str, name: str, size: str) -> str:
    def revision(item: Object) -> str | None:
        found: str | None = item["metadata"].get("annotations", {}).get("deployment.kubernetes.io/revision")
        return found

    def scaled() -> Object | None:
        deployment = run.refresh(workload_for(run, name, "Deployment"))
        if not deployment or deployment["status"].get("observedGeneration") != deployment["metadata"]["generation"]:
            return None
        return next((each for each in run.api.items("ReplicaSet") if owner_of(each).get("name") == name
                     and (revision(each) == revision(deployment)) == (age == "current")
                     and each["spec"]["replicas"] == int(size)), None)

    return f"ReplicaSet {name_of(run.await_(f'the {age} ReplicaSet of {name} to have {size}', scaled))} wants {size}"


def await_budget(run: Run, budget: Object) -> Object:
    """Its status, once that has as many healthy pods as there are."""
    def counted() -> Object | None:
        status: Object = (run.refresh(budget) or {}).get("status", {})
        return status if "observedGeneration" in status and status["currentHealthy"] >= ready else None

    selector = budget["spec"]["selector"]
    terms = [f"{key}={value}" for key, value in selector.get("matchLabels", {}).items()]
    for term in selector.get("matchExpressions", []):
        terms.append(SELECTOR_FORMS[term["operator"]].format(term["key"], ",".join(term.get("values", []))))
    covered = run.api.items("Pod", namespace_of(budget), labelSelector=",".join(terms))
    ready = sum(pod["status"]["phase"] == "Running" and not is_terminating(pod) for pod in covered)
    return run.await_(f"budget {name_of(budget)} to count {ready} healthy pods", counted)


def count_budget(run: Run, name: str, allowed: str) -> str:
    budgets = [budget for budget in run.setup.of_kind("PodDisruptionBudget") if name_of(budget) == name]
    if not budgets:
        raise Prevented(f"the manifests have no budget {name}")
    status = await_budget(run, budgets[0])
    found = f"budget {name} has {status['currentHealthy']} healthy, and allows {status['disruptionsAllowed']}"
    if status["disruptionsAllowed"] != int(allowed):
        raise Prevented(found)
    return found


@action("disruption.status", r"(?:finds that budget \S+ allows \d+(?:; |$))+$")
def count_budgets(run: Run) -> str:
    return "; ".join(count_budget(run, *each) for each in re.findall(r"budget (\S+) allows (\d+)", run.step["text"]))


@action("clock.tick", "reaches a time on the schedule of {name}$")
def tick(run: Run, name: str) -> str:
    """The real clock's next full minute. The first also sets the trace's clock by it."""
    if not (cron_job := run.refresh(workload_for(run, name, "CronJob"))):
        raise Prevented(f"there is no CronJob {name}")
    minute = (run.last_tick.get(name, created_at(cron_job)) // 60 + 1) * 60
    if not run.last_tick:
        run.origin = minute - run.now / run.setup.speed
    run.last_tick[name] = minute
    time.sleep(max(minute - time.time(), 0))
    return f"the real clock has passed {time.strftime('%H:%M:%S', time.localtime(minute))}"


@action("cronjob.start", "creates Job {job} from")
def start_job(run: Run, job: str) -> str:
    name = name_of(workload_for(run, job, "CronJob"))
    run.jobs[job] = run.await_(f"a new Job of {name}", lambda: run.claim(
        [each for each in run.api.items("Job") if owner_of(each).get("name") == name]))
    return f"CronJob {name} has made Job {name_of(run.jobs[job])}"


def no_execute_taints(node: Object) -> list[Object]:
    return [taint for taint in node["spec"].get("taints", []) if taint["effect"] == "NoExecute"]


def evict_probe(run: Run, node: str) -> None:
    """One worker takes all of a node's pods in order, so by then it has judged every earlier one."""
    spec = {"nodeName": node, "containers": [{"name": "probe", "image": "probe"}]}
    probe = run.api.create({"kind": "Pod", "metadata": {"generateName": "kuberace-probe-"}, "spec": spec})
    run.await_("taint eviction to delete a probe", lambda: is_terminating(run.refresh(probe) or probe))
    run.api.delete(probe, grace=0)


@action("taint_eviction.evict", "finds that {pod} must leave {node}$")
def find_intolerant(run: Run, pod: str, node: str) -> str:
    """The decision shows only in the deletion that follows it."""
    def is_evicted() -> bool:
        return is_terminating(run.pod(pod))

    real = name_of(run.pod(pod))
    if (place := run.pod(pod)["spec"].get("nodeName", "no node")) != node:
        raise Prevented(f"{real} is on {place}")
    quiet_until = time.monotonic() + QUIET
    run.await_("a quiet spell", lambda: is_evicted() or time.monotonic() > quiet_until)
    if not is_evicted():
        if not (taints := no_execute_taints(run.node(node))):
            raise Prevented(f"{node} has no NoExecute taint")
        tolerations = [[each for each in run.pod(pod)["spec"].get("tolerations", []) if tolerates(each, taint)]
                       for taint in taints]
        if all(some and not any("tolerationSeconds" in each for each in some) for some in tolerations):
            evict_probe(run, node)
            time.sleep(QUIET)
            if not is_evicted():
                keys = ", ".join(taint["key"] for taint in taints)
                raise Prevented(f"taint eviction leaves {real}, which tolerates {keys}, "
                                f"though it has deleted a later probe on {node} that does not")
    run.await_(f"taint eviction to delete {real}", is_evicted)
    return f"{real} is on {node}, and being evicted"


@action("taint_eviction.delete", "deletes {pod}$")
@action("replicaset.delete", "deletes {pod}$")
@action("garbage_collector.delete_orphan", "deletes {pod},")
@action("garbage_collector.delete_dependent", "deletes {pod},")
def await_deletion(run: Run, pod: str) -> str:
    real = name_of(run.pod(pod))
    run.await_(f"{real} to be deleted", lambda: is_terminating(run.pod(pod)) or run.pods[pod] in run.removed)
    return f"{real} {'is gone' if run.pods[pod] in run.removed else 'has a deletionTimestamp'}"


@action("pod_gc.collect", "removes {pod},")
def await_removal(run: Run, pod: str) -> str:
    real = name_of(run.pod(pod))
    run.await_(f"{real} to be removed", lambda: run.pods[pod] in run.removed)
    return f"{real} is gone"
