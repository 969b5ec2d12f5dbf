#!/usr/bin/env python3
"""Makes random set-ups of Pod Security, limit ranges, quotas, webhooks and volumes, each around one Deployment. Then
compares: kuberace must find replicas_converge violated just where a real control plane refuses a pod or never binds it.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from lab.add_ons import AddOns
from lab.api import Api, ApiError, Object, name_of, namespace_of
from lab.plane import control_plane
from lab.random_setup import TOPICS, nodes, random_setup

QUIET_SECONDS = 4  # Longer than the scheduler's first back-offs.
BATCH = 10


@dataclass
class Setup:
    objects: list[Object]
    trouble: str = ""  # What the real control plane said of a pod or claim that it refused, or did not bind.

    @property
    def name(self) -> str:
        return name_of(self.objects[0])

    @property
    def topic(self) -> str:
        return self.name.partition("-")[0]


def install(add_ons: AddOns, setup: Setup) -> bool:
    """All but the Deployment. False if some object is invalid in itself, which compare-refusals.py is for."""
    namespace, *others, deployment = setup.objects
    api = add_ons.api
    try:
        api.create(namespace)
        api.create({"kind": "ServiceAccount", "metadata": {"name": "default", "namespace": setup.name}})
        api.request("POST", api.path("Deployment", setup.name) + "?dryRun=All", deployment)
        for item in others:
            add_ons.create(item)
    except ApiError as error:
        if error.status == 422:
            return False
        if error.status != 403:
            raise
        setup.trouble = error.reason
    return True


def make_pods(api: Api, setup: Setup) -> None:
    """As its ReplicaSet would, which would go on trying."""
    spec = setup.objects[-1]["spec"]
    metadata = {**spec["template"]["metadata"], "generateName": "web-", "namespace": setup.name}
    try:
        for _ in range(spec["replicas"]):
            api.create({"kind": "Pod", "metadata": metadata, "spec": spec["template"]["spec"]})
    except ApiError as error:
        setup.trouble = error.reason


def unbound_pods(api: Api) -> list[Object]:
    """Once no pod or claim changes any more."""
    before = None
    while True:
        pods = api.items("Pod", fieldSelector="spec.nodeName=")
        versions = [item["metadata"]["resourceVersion"] for item in pods + api.items("PersistentVolumeClaim")]
        if versions == before:
            return pods
        before = versions
        time.sleep(QUIET_SECONDS)


def try_for_real(setups: list[Setup], port: int) -> list[Setup]:
    with control_plane("1.34", port, checks_accounts=True) as plane, ThreadPoolExecutor(8) as pool:
        add_ons = AddOns(plane)
        list(pool.map(add_ons.create, nodes()))
        are_valid = list(pool.map(lambda setup: install(add_ons, setup), setups))
        valid = {setup.name: setup for setup, is_valid in zip(setups, are_valid) if is_valid}
        time.sleep(1)  # For the caches of the admission plugins.
        list(pool.map(lambda setup: make_pods(plane.api, setup), valid.values()))
        for pod in unbound_pods(plane.api):
            reasons = [each.get("message", "") for each in pod["status"].get("conditions", [])]
            setup = valid[namespace_of(pod)]
            setup.trouble = setup.trouble or "unbound: " + "".join(reasons).partition(" no new claims")[0]
    return list(valid.values())


def verdicts(program: Path, setups: list[Setup]) -> list[str]:
    items = [*nodes(), *(item for setup in setups for item in setup.objects)]
    options = "--self-contained --property replicas_converge --threads 1 --timeout 20s --remedies off --format json"
    done = subprocess.run([program, "check", "-", *options.split()], capture_output=True, text=True, check=False,
                          input=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    if done.returncode in (0, 1, 3):
        result = json.loads(done.stdout)["properties"][0]
        offenders = {each["namespace"] for each in result["offenders"]}
        if result["verdict"] != "inconclusive" and not result["undecided"]:
            return ["violated" if setup.name in offenders else "holds" for setup in setups]
    if len(setups) > 1:
        return [verdict for setup in setups for verdict in verdicts(program, [setup])]
    return ["inconclusive" if done.returncode == 3 else f"exit {done.returncode}: {done.stderr:.200}"]


def classify(setup: Setup, verdict: str) -> str:
    if verdict == ("violated" if setup.trouble else "holds"):
        return "both stop a pod" if setup.trouble else "both let them run"
    if verdict == "inconclusive":
        return "kuberace gives no verdict"
    print(f"{setup.name}: {verdict}, but really: {setup.trouble or 'all are bound'}\n  {json.dumps(setup.objects)}")
    return "DISAGREE"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--topic", action="append", choices=TOPICS, help="repeatable; by default all")
    parser.add_argument("--count", type=int, default=100, help="of set-ups for each topic")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--port", type=int, default=16443, help="the API server's; etcd takes the next two")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="write the set-ups and the real answers here")
    parser.add_argument("--kept", type=Path, metavar="FILE", help="take them from here, and start no control plane")
    given = parser.parse_args()
    if given.kept:
        setups = [Setup(**json.loads(line)) for line in given.kept.read_text().splitlines()[1:]]
        setups = [setup for setup in setups if setup.topic in (given.topic or TOPICS)]
    else:
        setups = try_for_real([Setup(random_setup(topic, number, given.seed))
                               for topic in given.topic or TOPICS for number in range(given.count)], given.port)
    if given.keep:
        lines = [nodes(), *map(vars, setups)]
        given.keep.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    outcomes: Counter[tuple[str, str]] = Counter()
    for start in range(0, len(setups), BATCH):
        batch = setups[start:start + BATCH]
        for setup, verdict in zip(batch, verdicts(given.program, batch)):
            outcomes[setup.topic, classify(setup, verdict)] += 1
    for (topic, outcome), times in sorted(outcomes.items()):
        print(f"{times:6}  {topic}: {outcome}")
    sys.exit(any(outcome == "DISAGREE" for _, outcome in outcomes))


if __name__ == "__main__":
    main()
