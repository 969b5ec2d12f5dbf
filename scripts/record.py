#!/usr/bin/python3
"""Runs cases from tests/control_plane, or random ones, on a real control plane, and keeps their histories.

Each gets a folder that holds bundle.yaml, a KIND.json for each kind that had events, and the options that
`kuberace conform` needs for them.
"""

import argparse
import fnmatch
import json
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import yaml

from lab.add_ons import AddOns
from lab.api import CLUSTER_SCOPED, ApiError, plural
from lab.history import KINDS, History, version_of, watching
from lab.kubelet import Kubelet, unless_outdated
from lab.plane import ROOT, control_plane
from lab.random_story import random_stories
from lab.story import Performance, Story, written_stories


def options_for(kubelet: Kubelet) -> list[str]:
    options = ["--kubernetes", kubelet.api.release]
    if kubelet.has_crashed:
        options += ["--fault", "container-crash"]
    for parameter in ("missing_images", "unready_images"):
        if images := getattr(kubelet.behaviour, parameter):
            options += ["--set", f"{parameter}={','.join(images)}"]
    return options


def keep(performance: Performance, folder: Path, trim: bool) -> int:
    """Writes the folder, and counts its events."""
    cut_off = performance.history.drain()
    folder.mkdir(parents=True, exist_ok=True)
    bundle = [{**item, "apiVersion": performance.api.group_version(item["kind"])} for item in performance.story.bundle]
    # By way of JSON, so that shared parts do not become YAML aliases.
    (folder / "bundle.yaml").write_text(yaml.safe_dump_all(json.loads(json.dumps(bundle)), sort_keys=False))
    (folder / "options").write_text(shlex.join(options_for(performance.kubelet)) + "\n")
    count = 0
    for kind in KINDS:
        events = [event for event in performance.events([kind]) if version_of(event.item) <= cut_off]
        count += len(events)
        file = folder / f"{plural(kind)}.json"
        if events:
            file.write_text("".join(event.trimmed() if trim else event.line for event in events))
        else:
            file.unlink(missing_ok=True)
    return count


def record(add_ons: AddOns, history: History, out: Path, trim: bool, story: Story) -> bool:
    start = time.monotonic()
    performance = Performance(story, add_ons, history)
    try:
        performance.run()
        count = keep(performance, out / story.name, trim)
    except (ApiError, OSError, RuntimeError) as error:
        print(f"{story.name}: NOT RECORDED: {error}", flush=True)
        return False
    finally:
        # A loop that went on would slow the other stories down.
        for item in story.bundle:
            if item["kind"] not in CLUSTER_SCOPED:
                unless_outdated(partial(add_ons.api.delete, item))
    answers = "; requests were answered " + ", ".join(map(str, performance.answers)) if performance.answers else ""
    print(f"{story.name}: {count} events in {time.monotonic() - start:.0f} s{answers}", flush=True)
    return True


def conforms(program: Path, folder: Path) -> bool:
    if not (folder / "pods.json").exists():
        print(f"{folder.name}: has no pod to follow", flush=True)
        return True
    histories = [word for file in sorted(folder.glob("*.json")) for word in ("--history", file.name)]
    options = shlex.split((folder / "options").read_text())
    result = subprocess.run([program.resolve(), "conform", "bundle.yaml", *histories, *options], cwd=folder,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    verdict = "conforms" if result.returncode == 0 else f"FAILED with exit {result.returncode}\n{result.stdout}"
    print(f"{folder.name}: {verdict}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="a name or a pattern; all, unless --random is given")
    parser.add_argument("--release", choices=["1.34", "1.18"], default="1.34")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "histories", help="default: build/histories")
    parser.add_argument("--port", type=int, default=16443, help="the first of three on 127.0.0.1; default: 16443")
    parser.add_argument("--random", type=int, default=0, metavar="N", help="record N random bundles")
    parser.add_argument("--seed", type=int, default=1, help="decides the bundles and disturbances, but not the races")
    parser.add_argument("--disturbances", type=int, default=3, metavar="N", help="the most for a bundle; default: 3")
    parser.add_argument("--constrained", action="store_true", help="give random bundles volumes and quotas; on 1.34")
    parser.add_argument("--jobs", type=int, default=16, help="how many run side by side; default: 16")
    parser.add_argument("--trim", action="store_true", help="leave out bulky fields that nothing reads")
    parser.add_argument("--conform", type=Path, metavar="PROGRAM", help="check each history with this kuberace")
    arguments = parser.parse_args()
    if arguments.random < 0 or min(arguments.jobs, arguments.disturbances) < 1:
        parser.error("--random, --disturbances and --jobs must be positive")
    if arguments.constrained and arguments.release == "1.18":
        parser.error("--constrained needs release 1.34")
    if arguments.conform and not arguments.conform.is_file():
        parser.error(f"there is no program {arguments.conform}")

    written = written_stories(arguments.release)
    names: set[str] = set()
    for pattern in arguments.cases or ([] if arguments.random else ["*"]):
        names.update(fnmatch.filter(written, pattern) or parser.error(f"no case on {arguments.release} is {pattern}"))
    stories = [written[name] for name in sorted(names)]
    stories += random_stories(arguments.random, arguments.seed, arguments.disturbances, arguments.constrained)

    with control_plane(arguments.release, arguments.port) as plane, watching(plane) as history:
        run = partial(record, AddOns(plane), history, arguments.out, arguments.trim)
        with ThreadPoolExecutor(arguments.jobs) as pool:
            results = list(pool.map(run, [story for story in stories if not story.is_hot]))
        # A hot loop uses up its controller's quota of requests, so it runs alone.
        results += [run(story) for story in stories if story.is_hot]
    if all(results) and arguments.conform:
        results = [conforms(arguments.conform, arguments.out / story.name) for story in stories]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
