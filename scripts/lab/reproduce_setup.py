"""Reads a trace, and works out the manifests, releases and parameters against which it is to be driven."""

import json
import math
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from lab.api import CLUSTER_SCOPED, GROUP_VERSIONS, Object, name_of, namespace_of, owner_of
from lab.plane import ROOT
from lab.pod_status import has_condition, is_terminating

RELEASES = ("1.18", "1.34")
WORKLOAD_KINDS = ("Pod", "Job", "CronJob", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet")
# The kinds that tell their pods' template by the label REVISION, and where their status counts those of the latest.
UPDATED_COUNTS = {"StatefulSet": "updatedReplicas", "DaemonSet": "updatedNumberScheduled"}
REVISION = "controller-revision-hash"
# Those that the played actors and the checks honour, and those that only size the model.
SETTABLE = {
    "scheduler_lag", "bind_latency", "autoscaler_lag", "delay", "min_nodes", "scale_down_enabled",
    "cordon_before_delete", "missing_images", "drain_delay", "max_pod_creations", "pod_creation_window",
    "pods_per_job", "jobs_per_cronjob",
}
SCALED_FIELDS = ("activeDeadlineSeconds", "startingDeadlineSeconds", "tolerationSeconds")
UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class Refusal(Exception):
    """Something cannot be played or checked, so there is no verdict."""


@dataclass(frozen=True)
class Overrides:
    kuberace: Path
    targets: list[str]
    variant: str | None
    kubernetes: str | None
    settings: list[str]


@dataclass
class Setup:
    release: str
    autoscaler: tuple[int, ...] | None
    manifests: list[Object]
    events: list[str]
    applied: dict[int, list[Object]]  # The manifests of each apply event, by its index.
    parameters: dict[str, str]
    speed: int = 1  # How many of the trace's seconds pass in a real one.

    def seconds(self, parameter: str) -> float:
        value = self.parameters[parameter]
        parts = re.findall(r"(\d+)(ms|s|m|h)", value)
        return math.inf if value == "unbounded" else sum(int(amount) * UNIT_SECONDS[unit] for amount, unit in parts)

    def of_kind(self, *kinds: str) -> list[Object]:
        """With those that an event brings."""
        return [item for items in (self.manifests, *self.applied.values()) for item in items if item["kind"] in kinds]

    @cached_property
    def workloads(self) -> list[Object]:
        """What a dump shows under an owner is part of that owner."""
        return [item for item in self.of_kind(*WORKLOAD_KINDS) if not owner_of(item)]


def ask_kuberace(program: Path, *arguments: str) -> str:
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        raise Refusal(done.stderr.strip())
    return done.stdout


def read_trace(path: Path, kuberace: Path) -> Object:
    ask_kuberace(kuberace, "render", str(path))  # It refuses a trace that is truncated, edited or too new.
    trace: Object = json.loads(path.read_text())
    if trace["role"] != "counterexample":
        raise Refusal(f"{path} is a {trace['role']}, and only a counterexample can be reproduced")
    if trace["start"]:
        raise Refusal(f"cannot set up the trace's initial state, with {trace['start'][0]['variable']}")
    return trace


def files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("*") if not any(part[0] == "." for part in file.relative_to(path).parts))
    return sorted(file for file in visible if file.suffix in (".yaml", ".yml", ".json", ".kr"))


def is_running(item: Object) -> bool:
    return item["kind"] == "Pod" and "nodeName" in item["spec"] and has_condition(item, "Ready")


def is_owned_by(item: Object, owner: Object) -> bool:
    named = owner_of(item).get("kind"), owner_of(item).get("name"), namespace_of(item)
    return named == (owner["kind"], name_of(owner), namespace_of(owner))


def pods_owned_by(owner: Object, items: list[Object]) -> list[Object]:
    return [item for item in items if item["kind"] == "Pod" and is_owned_by(item, owner)]


def refuse_unless_at_rest(item: Object, items: list[Object]) -> None:
    """Of what a dump can show, only Ready pods, and apps that will adopt them as they are, can be set up."""
    kind, status = item["kind"], item.get("status")
    what = f"{kind} {name_of(item)}"
    if is_terminating(item):
        raise Refusal(f"cannot start from {what}, which is being deleted")
    if status and kind in ("Pod", "Job", "CronJob") and not is_running(item):
        raise Refusal(f"cannot start from the status of {what}")
    if owner_of(item) and not any(is_owned_by(item, each) for each in items if each["kind"] not in ("Job", "CronJob")):
        raise Refusal(f"cannot set up {what} under {owner_of(item)['kind']} {owner_of(item)['name']}")
    if kind in UPDATED_COUNTS:
        pods = pods_owned_by(item, items)
        revisions = {pod["metadata"].get("labels", {}).get(REVISION) for pod in pods}
        if len(revisions) > 1 or (status and status.get(UPDATED_COUNTS[kind], 0) < len(pods)):
            raise Refusal(f"cannot start from {what} in mid-rollout")


def read_manifests(paths: list[Path]) -> list[Object]:
    items: list[Object] = []
    for file in dict.fromkeys(file.resolve() for path in paths for file in files_under(path)):
        if file.suffix == ".kr":
            raise Refusal(f"cannot play the model {file.name}: only the library's actors have stand-ins")
        for document in yaml.safe_load_all(file.read_text()):
            if isinstance(document, dict):
                items += document["items"] if document.get("kind") == "List" else [document]
    items = [item for item in items if item.get("kind") != "Scenario"]
    for item in items:
        if item.get("kind") not in (*WORKLOAD_KINDS, *CLUSTER_SCOPED, "PodDisruptionBudget"):
            raise Refusal(f"cannot set up a {item.get('kind', 'document without a kind')}")
        if "activeDeadlineSeconds" in pod_spec(item):
            raise Refusal(f"cannot play a kubelet that enforces the activeDeadlineSeconds of {name_of(item)}'s pods")
        if item.get("spec", {}).get("volumeClaimTemplates"):
            raise Refusal(f"cannot provide the volumes that {name_of(item)} claims")
        item["apiVersion"] = GROUP_VERSIONS[item["kind"]]
    for item in items:
        refuse_unless_at_rest(item, items)
    return items


def pod_spec(item: Object) -> Object:
    """Empty if the object makes no pods."""
    spec: Object = item.get("spec", {})
    inner = spec.get("jobTemplate") or spec.get("template")
    return pod_spec(inner) if inner else spec if "containers" in spec else {}


def find_scenario(target: Path, variant: str | None) -> tuple[Path, Object] | None:
    """The file, and the keys that are in force for the variant. Every scalar is text, so that 1.20 is not 1.2."""
    for file in sorted(target.glob("*.y*ml")) if target.is_dir() else [target] if target.suffix != ".kr" else []:
        for document in yaml.load_all(file.read_text(), yaml.BaseLoader):
            if isinstance(document, dict) and document.get("kind") == "Scenario":
                spec = document.get("spec", {})
                chosen = next(each for each in spec.get("variants") or [{}] if variant in (None, each.get("name")))
                return file, {**spec, **chosen, "set": [*spec.get("set", []), *chosen.get("set", [])]}
    return None


def locate(target: str, folder: Path) -> Path:
    for path in (folder / target, ROOT / "models" / "scenarios" / target):
        if path.exists():
            return path.resolve()
    raise Refusal(f"cannot find {target} in {folder.resolve()}; name the manifests after the trace")


def scale_times(value: Any, speed: int) -> Any:
    if isinstance(value, list):
        return [scale_times(each, speed) for each in value]
    if not isinstance(value, dict):
        return value
    return {key: math.ceil(each / speed) if key in SCALED_FIELDS else scale_times(each, speed)
            for key, each in value.items()}


def hasten_schedules(setup: Setup) -> None:
    """A real CronJob runs at most once a minute, so the whole run goes as fast as makes its schedule that."""
    schedules = {item["spec"]["schedule"] for item in setup.of_kind("CronJob")}
    if not schedules:
        return
    every = re.fullmatch(r"\*(?:/(\d+))? \* \* \* \*", min(schedules))
    if len(schedules) > 1 or not every or 60 % int(every[1] or 1):
        raise Refusal(f"cannot keep to the schedule {' and '.join(sorted(schedules))}: it takes one of the form "
                      "'*/N * * * *', where N divides 60")
    setup.speed = int(every[1] or 1)
    for item in setup.of_kind(*WORKLOAD_KINDS):
        item["spec"] = scale_times(item["spec"], setup.speed)
    for item in setup.of_kind("CronJob"):
        item["spec"]["schedule"] = "* * * * *"


def release_of(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.lstrip("v").split(".")[:2])


def resolve(trace: Object, trace_path: Path, overrides: Overrides) -> Setup:
    """As for `kuberace replay`, what is given replaces what the trace recorded."""
    source = trace["source"]
    recorded_in = trace_path.resolve().parent / source["directory"]
    targets = [locate(target, Path()) for target in overrides.targets]
    variant = overrides.variant or (None if targets else source["variant"])
    targets = targets or [locate(target, recorded_in) for target in source["targets"]]
    settings = dict(source["set"]) | dict(setting.partition("=")[::2] for setting in overrides.settings)
    kubernetes = overrides.kubernetes or source["kubernetes"]

    options = {"variant": variant, "kubernetes": kubernetes, "autoscaler": source["autoscaler"]}
    arguments = [f"--{name}={value}" for name, value in options.items() if value]
    arguments += [f"--set={name}={value}" for name, value in settings.items()]
    listing = json.loads(ask_kuberace(overrides.kuberace, "list", *map(str, targets), *arguments, "--format=json"))

    keys: Object = {}
    paths, events_in = [], recorded_in
    for target in targets:
        if found := find_scenario(target, variant):
            file, keys = found
            paths += [file, *(file.parent / name for name in [*keys.get("manifests", []), *keys.get("models", [])])]
            events_in = recorded_in if source["events"] else file.parent
        else:
            paths.append(target)
    if source["library"]:
        raise Refusal("cannot play the actors of another library")
    if unknown := sorted({*settings, *keys.get("set", [])} - SETTABLE):
        raise Refusal(f"cannot honour the parameter {unknown[0]}")
    # Bare manifests say nothing of releases, so those of the trace stand.
    assumed = dict(re.findall(r"^(Kubernetes|cluster autoscaler) (\d+\.\d+)", "\n".join(trace["assumptions"]), re.M))
    kubernetes = kubernetes or (keys.get("kubernetes", "1.34") if keys else assumed["Kubernetes"])
    autoscaler = source["autoscaler"] or (keys.get("autoscaler") if keys else assumed.get("cluster autoscaler"))
    release = ".".join(map(str, release_of(kubernetes)))
    if release not in RELEASES:
        raise Refusal(f"there is no real control plane of {release}; choose {' or '.join(RELEASES)} with --kubernetes")

    events = source["events"] or keys.get("events", [])
    files = {index: (events_in / event.removeprefix("apply:")).resolve()
             for index, event in enumerate(events) if event.startswith("apply:")}
    at_start = [file for path in paths for file in files_under(path) if file == path or file not in files.values()]
    setup = Setup(release, release_of(autoscaler) if autoscaler else None, read_manifests(at_start), events,
                  {index: read_manifests([file]) for index, file in files.items()},
                  {parameter["name"]: parameter["value"] for parameter in listing["parameters"]})
    if not setup.of_kind("Node"):
        raise Refusal("cannot make up nodes: the manifests must have some")
    workloads = {(name_of(item), item["kind"], namespace_of(item)) for item in setup.workloads}
    if len({name for name, _, _ in workloads}) < len(workloads):
        raise Refusal("cannot tell apart the pods of two workloads with one name")
    hasten_schedules(setup)
    return setup
