"""Plays a kubelet one step at a time. Each step reads the real pod, and does only what that pod calls for."""

from lab import pod_status
from lab.admission import rejection
from lab.api import Object, name_of
from lab.kubelet import uid_of, unless_outdated, uses
from lab.pod_status import is_terminating
from lab.reproduce_run import Prevented, Run, action, occupants
from lab.reproduce_setup import release_of

FIRST_BACK_OFF = 10
LONGEST_BACK_OFF = 300


def wanted_pod(run: Run, pod: str) -> Object:
    """The pod as it is now, if this kubelet should run it."""
    real = run.refresh(run.pod(pod))
    if not real or is_terminating(real):
        raise Prevented(run.fate_of(run.pod(pod)))
    if run.step["actor"] != f"kubelet[{real['spec'].get('nodeName')}]":
        raise Prevented(f"{name_of(real)} is on {real['spec'].get('nodeName', 'no node')}")
    return real


def report(run: Run, real: Object, status: Object) -> None:
    run.api.patch(real, {"status": status}, "status")


def lacks_image(run: Run, real: Object) -> bool:
    return uses(real, run.setup.parameters["missing_images"].split(","))


@action("kubelet.admit", "admits {pod}$")
def admit(run: Run, pod: str) -> str:
    real = wanted_pod(run, pod)
    node = real["spec"]["nodeName"]
    admitted = [each for each in occupants(run.api.items("Pod"), node) if "startTime" in each["status"]]
    if reason := rejection(real, run.node(node), admitted, release_of(run.setup.release)):
        report(run, real, pod_status.rejected(reason))
        raise Prevented(f"the kubelet rejects {name_of(real)}: {reason}")
    report(run, real, pod_status.waiting(real, "ContainerCreating"))
    return f"{name_of(real)} is Pending, in ContainerCreating"


@action("kubelet.admit", "starts {pod}, which becomes Ready$")
def admit_and_start(run: Run, pod: str) -> str:
    admit(run, pod)
    real = wanted_pod(run, pod)
    if lacks_image(run, real):
        raise Prevented(f"an image of {name_of(real)} is missing")
    report(run, real, pod_status.running(real, ready=True))
    return f"{name_of(real)} is Running and Ready"


@action("kubelet.fail_pull", r"fails to pull \S+ for {pod}:")
def fail_pull(run: Run, pod: str) -> str:
    real = wanted_pod(run, pod)
    if not lacks_image(run, real):
        raise Prevented(f"no image of {name_of(real)} is missing, so its pull succeeds")
    earlier, _ = run.pulls.get(uid_of(real), (0, 0))
    back_off = min(max(2 * earlier, FIRST_BACK_OFF), LONGEST_BACK_OFF)
    run.pulls[uid_of(real)] = (back_off, run.now + back_off)
    report(run, real, pod_status.waiting(real, "ImagePullBackOff"))
    return f"{name_of(real)} still names a missing image, and is Pending, in ImagePullBackOff"


@action("kubelet.retry_pull", "tries the pull for {pod} again$")
def retry_pull(run: Run, pod: str) -> str:
    run.advance(run.pulls[run.pods[pod]][1])
    real = wanted_pod(run, pod)
    report(run, real, pod_status.waiting(real, "ErrImagePull"))
    return f"{name_of(real)} is still wanted, and its back-off is over"


@action("kubelet.stop", "stops {pod}$")
def stop(run: Run, pod: str) -> str:
    if real := run.refresh(run.pod(pod)):
        if not is_terminating(real):
            raise Prevented(f"nothing has deleted {name_of(real)}")
        # From 1.27 a pod always gets a last phase. Before, one that never started is just removed.
        if real["status"]["phase"] == "Running" or release_of(run.setup.release) >= (1, 27):
            report(run, real, pod_status.stopped(real))
        unless_outdated(lambda: run.api.delete(run.pod(pod), grace=0))
    run.await_(f"{name_of(run.pod(pod))} to be removed", lambda: run.pods[pod] in run.removed)
    run.gate.forget(name_of(run.pod(pod)))
    return f"{name_of(run.pod(pod))} was Terminating, and is gone"
