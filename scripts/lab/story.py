"""A story is a bundle of manifests, a kubelet's behaviour and steps. tests/control_plane/steps.yaml explains steps."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import yaml

from lab.add_ons import AddOns
from lab.api import Object, name_of, wait_for
from lab.history import KINDS, Event, History
from lab.kubelet import Behaviour, Kubelet, uid_of, unless_outdated
from lab.plane import ROOT
from lab.pod_status import container_of, has_condition, is_terminating

CASES = ROOT / "tests" / "control_plane"
PATIENCE_SECONDS = 240
QUIET_SECONDS = 2


@dataclass(frozen=True)
class Step:
    do: str = "await"
    kind: str = "Pod"
    state: str = "seen"
    name: str | None = None
    index: int | None = None
    count: int = 1
    seconds: float = 0
    to: str = ""
    saying: str = ""
    was_dark: bool = False
    value: Object = field(default_factory=dict)


@dataclass(frozen=True)
class Story:
    name: str
    bundle: list[Object]
    kubelet: Behaviour
    steps: Sequence[Step]
    until: Step | None = None
    withheld: Sequence[str] = ()
    is_hot: bool = False

    def of_kind(self, kind: str) -> list[Object]:
        return [item for item in self.bundle if item["kind"] == kind]

    def scopes(self) -> set[str]:
        return {name_of(item) for item in self.of_kind("Namespace") + self.of_kind("Node")}


def renamed(text: str, case: str, name: str) -> list[Object]:
    """A case's namespace and Node bear its name, which keeps it apart from others on the same control plane."""
    return list(yaml.safe_load_all(text.replace(case, name)))


def written_stories(release: str) -> dict[str, Story]:
    stories = {}
    for entry in yaml.safe_load((CASES / "steps.yaml").read_text()):
        for name in entry["cases"] if entry.get("release", release) == release else []:
            case = entry.get("manifests", name)
            stories[name] = Story(
                name, renamed((CASES / "cases" / f"{case}.yaml").read_text(), case, name),
                Behaviour(**entry.get("kubelet", {})),
                [Step(**step) for step in flattened(entry.get("steps", []))] * entry.get("times", 1),
                Step(**entry["until"]) if "until" in entry else None,
                entry.get("withheld", ()), entry.get("hot", False))
    return stories


def flattened(steps: list[Object | list[Object]]) -> list[Object]:
    return [step for each in steps for step in (each if isinstance(each, list) else [each])]


def is_in_state(event: Event, state: str) -> bool:
    item = event.item
    is_live = event.change != "DELETED" and not is_terminating(item)
    match state:
        case "seen":
            return True
        case "gone":
            return event.change == "DELETED"
        case "deleted":
            return not is_live
        case "live":
            return is_live
        case "new":
            return is_live and "startTime" not in item["status"]
        case "running":
            return is_live and "running" in container_of(item)["state"]
    return is_live and has_condition(item, state)


class Over(Exception):
    """The story has reached its end, with steps to spare."""


class Performance:
    def __init__(self, story: Story, add_ons: AddOns, history: History) -> None:
        self.story = story
        self.add_ons = add_ons
        self.api = add_ons.api
        self.history = history
        self.namespace = name_of(story.of_kind("Namespace")[0])
        self.kubelet = Kubelet(self.api, story.kubelet, self.namespace)
        self.answers: list[int] = []  # To evictions and bindings. One that is refused leaves no event.

    def run(self) -> None:
        with self.kubelet:
            for item in self.story.bundle:
                if item["kind"] not in self.story.withheld:
                    self.add_ons.create(item)
            with suppress(Over):
                for step in self.story.steps:
                    self.take(step)
            if self.story.until:
                wait_for(str(self.story.until), self.is_over, PATIENCE_SECONDS)
            if not self.story.is_hot:
                self.settle()

    def events(self, kinds: Sequence[str] = KINDS) -> list[Event]:
        return [event for kind in kinds for event in self.history.events(kind, self.story.scopes())]

    def listed(self, kind: str) -> list[Event]:
        """What there is now, of a kind whose history is not kept."""
        return [Event(json.dumps(item), "ADDED", item, 0) for item in self.api.items(kind, self.namespace)]

    def chosen(self, step: Step) -> list[Object]:
        latest = {uid_of(event.item): event for event in self.events([step.kind])}
        found = [event.item for event in (latest.values() if step.kind in KINDS else self.listed(step.kind))
                 if is_in_state(event, step.state) and step.name in (None, name_of(event.item))
                 and step.saying in event.line]
        return [found[step.index % len(found)]] if found and step.index is not None else found

    def holds(self, step: Step) -> bool:
        return (len(self.events()) if step.kind == "Event" else len(self.chosen(step))) >= step.count

    def is_over(self) -> bool:
        return self.story.until is not None and self.holds(self.story.until)

    def wait(self, step: Step, is_done: Callable[[], bool]) -> None:
        def probe() -> bool:
            if self.is_over():
                raise Over
            return is_done()

        wait_for(str(step), probe, PATIENCE_SECONDS, interval=0.1)

    def settle(self) -> None:
        """Waits for a lull, but not for long: a story may end in a loop."""
        start = time.monotonic()
        with suppress(TimeoutError):
            wait_for("a lull", lambda: time.monotonic() - QUIET_SECONDS > max(
                start, *(event.arrival for event in self.events())), seconds=5 * QUIET_SECONDS)

    def expect(self, step: Step, found: Callable[[], object], wanted: object) -> None:
        """It must come to be so, and still be so after the next lull."""
        with suppress(TimeoutError):
            wait_for(str(step), lambda: found() == wanted)
        self.settle()
        if found() != wanted:
            raise RuntimeError(f"found {found()} for {step}")

    def take(self, step: Step) -> None:
        end = time.monotonic() + step.seconds
        match step.do:
            case "await":
                self.wait(step, lambda: self.holds(step))
            case "sleep":
                self.wait(step, lambda: time.monotonic() >= end)
            case "settle":
                self.settle()
            case "expect":
                self.expect(step, lambda: len(self.chosen(step)), step.count)
            case "expect-endpoints":
                endpoints, service = self.add_ons.endpoints, (self.namespace, name_of(self.story.of_kind("Service")[0]))
                self.expect(step, lambda: (endpoints.ready(*service), endpoints.has_gone_dark(*service)),
                            (step.count, step.was_dark))
            case "create":
                for item in self.story.of_kind(step.kind):
                    self.add_ons.create(item)
            case _:
                for item in self.chosen(step):
                    self.act(step, item)

    def act(self, step: Step, item: Object) -> None:
        match step.do:
            case "allow":
                self.kubelet.allow(item, step.to)
            case "crash":
                self.kubelet.crash(item)
            case "evict":
                self.answers.append(self.api.evict(item))
            case "drain":
                node = {"kind": "Node", "metadata": {"name": item["spec"]["nodeName"]}}
                self.api.patch(node, {"spec": {"unschedulable": True}})
                for pod in self.api.items("Pod", self.namespace, fieldSelector=f"spec.nodeName={name_of(node)}"):
                    wait_for(f"the eviction of {name_of(pod)}", lambda: self.api.evict(pod) != 429)
            case "bind":
                self.answers.append(self.api.bind(item, name_of(self.story.of_kind("Node")[0])))
            case "delete" | "force-delete":
                # A Node's kubelet ends with it, and so must not be in the middle of a write.
                with self.kubelet.pause:
                    unless_outdated(lambda: self.api.delete(item, 0 if step.do == "force-delete" else None))
            case _:
                wait_for(str(step), lambda: self.edit(step, item))

    def edit(self, step: Step, item: Object) -> bool:
        """False if another write came in between."""
        current = self.api.get(item["kind"], name_of(item), item["metadata"].get("namespace", ""))
        if not current:
            return True
        change = {"metadata": {"resourceVersion": current["metadata"]["resourceVersion"]},
                  "spec": edited(step, current["spec"])}
        return unless_outdated(lambda: self.api.patch(item, change))


def edited(step: Step, spec: Object) -> Object:
    other_taints = [taint for taint in spec.get("taints", []) if taint["key"] != step.value.get("key")]
    match step.do:
        case "patch":
            return step.value
        case "taint":
            return {"taints": [*other_taints, step.value]}
        case "untaint":
            return {"taints": other_taints}
        case "set-image" if "jobTemplate" in spec:
            return {"jobTemplate": {"spec": edited(step, spec["jobTemplate"]["spec"])}}
        case "set-image":
            containers = [{**each, "image": step.to} for each in spec["template"]["spec"]["containers"]]
            return {"template": {"spec": {"containers": containers}}}
    raise ValueError(f"there is no step '{step.do}'")
