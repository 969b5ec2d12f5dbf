#!/usr/bin/env python3
"""Changes valid manifests at random, and compares what kuberace refuses with what a real API server does.

The server's answer is that of `kubectl apply --dry-run=server`, for the object and for what its template makes.
With --updates, the changes are written ones, to objects that exist.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from lab.api import ApiError, Object
from lab.mutations import Mutant, as_yaml, mutate
from lab.plane import ROOT, Plane, control_plane

CASES = ROOT / "tests" / "control_plane" / "refusals"


def metadata_from(template: Object) -> Object:
    copied = ("labels", "annotations")
    return {"name": "dependent", **{key: value for key, value in template.get("metadata", {}).items() if key in copied}}


def dependent_of(owner: Object) -> Object | None:
    """A pod or a Job as its controller would make it, from what the server has made of the owner."""
    spec = owner.get("spec", {})
    if job := spec.get("jobTemplate"):
        return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata_from(job), "spec": job["spec"]}
    pod: Object | None = spec.get("template")
    if pod is None:
        return None
    metadata = metadata_from(pod)
    if owner["kind"] == "StatefulSet":
        name = owner["metadata"]["name"]
        metadata.setdefault("labels", {})["controller-revision-hash"] = f"{name}-0123456789"
        claims = {claim["metadata"].get("name", "") for claim in spec.get("volumeClaimTemplates", [])}
        volumes = [volume for volume in pod["spec"].get("volumes", []) if volume["name"] not in claims]
        volumes += [{"name": claim, "persistentVolumeClaim": {"claimName": claim}} for claim in claims]
        pod["spec"].update(hostname=f"{name}-0", subdomain=spec.get("serviceName", ""), volumes=volumes)
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod["spec"]}


def servers_refusal(plane: Plane, file: Path) -> str:
    """Empty if it takes the object, and its pods."""
    done = subprocess.run(plane.kubectl("apply", "--dry-run=server", "--output=json", f"--filename={file}"),
                          capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return " ".join(done.stderr.split())
    made = json.loads(done.stdout)
    try:
        while dependent := dependent_of(made):
            made = plane.api.request("POST", plane.api.path(dependent["kind"], "default") + "?dryRun=All", dependent)
    except ApiError as error:
        return f"what it makes: {error}"
    return ""


def own_refusal(program: Path, *arguments: Path | str) -> str:
    """Empty if it loads. Nothing need be searched for that."""
    done = subprocess.run([program, "check", *arguments, "--max-states", "1", "--threads", "1", "--timeout", "5s",
                           "--remedies", "off"], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 2, 3):
        raise RuntimeError(f"exit {done.returncode} on:\n{Path(arguments[0]).read_text()}{done.stderr}")
    return done.stderr.partition("\n")[0] if done.returncode == 2 else ""


def classify(change: str, theirs: str, ours: str, excuses: dict[str, str]) -> str:
    if bool(theirs) == bool(ours):
        return "both refuse" if ours else "both accept"
    line = f"{change} => {'server' if theirs else 'kuberace'}: {theirs or ours}"
    for excuse, pattern in excuses.items():
        if re.search(pattern, line):
            return f"known difference: {excuse}"
    print(f"{line:.600}", flush=True)
    return "DISAGREE"


def compare(program: Path, plane: Plane, folder: Path, count: int, seed: int) -> Counter[str]:
    originals = list(yaml.safe_load_all((CASES / "originals.yaml").read_text()))
    excuses = yaml.safe_load((CASES / "differences.yaml").read_text())
    beside, file = CASES / "beside.yaml", folder / "mutant.yaml"
    subprocess.run(plane.kubectl("apply", "--selector=on-server", f"--filename={beside}"), check=True,
                   stdout=subprocess.DEVNULL)

    def refusals(mutant: Mutant) -> tuple[str, str]:
        file.write_text(f"---\n{as_yaml(mutant.manifest)}\n")  # Without the dashes, kubectl would expect JSON.
        return servers_refusal(plane, file), own_refusal(program, file, beside)

    for original in originals:
        if any(found := refusals(Mutant("none", original, original))):
            sys.exit(f"{original['kind']} {original['metadata']['name']} is refused as it is: {found}")
    rng = random.Random(seed)
    mutants = (mutate(originals, rng) for _ in range(count))
    return Counter(classify(mutant.change, *refusals(mutant), excuses) for mutant in mutants)


def compare_updates(program: Path, plane: Plane, folder: Path) -> Counter[str]:
    original, update, beside = folder / "original.yaml", folder / "update.yaml", CASES / "beside.yaml"
    # kuberace refuses an event that changes nothing that it models.
    rollout = beside.read_text().replace("app:1", "app:2")
    outcomes: Counter[str] = Counter()
    for entry in yaml.safe_load((CASES / "updates.yaml").read_text()):
        original.write_text(entry["original"])
        name = subprocess.check_output(plane.kubectl("apply", "--output=name", f"--filename={original}"), text=True)
        for answer in ("refused", "accepted"):
            for old, new in entry.get(answer, []):
                change = f"{name.strip()}: {old!r} to {new!r}"
                text = entry["original"].replace(old, new, 1)
                update.write_text(text)
                theirs = servers_refusal(plane, update)
                if bool(theirs) != (answer == "refused"):
                    print(f"{change} is not {answer} by the server: {theirs}")
                    outcomes["DISAGREE"] += 1
                update.write_text(f"{text}---\n{rollout}")
                ours = own_refusal(program, original, beside, f"--event=apply:{update}")
                outcomes[classify(change, theirs, ours, {})] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--count", type=int, default=1000, help="of changed manifests")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--port", type=int, default=16443, help="the API server's; etcd takes the next two")
    parser.add_argument("--updates", action="store_true", help="compare the written changes instead")
    given = parser.parse_args()
    with control_plane("1.34", given.port) as plane, tempfile.TemporaryDirectory() as folder:
        if given.updates:
            outcomes = compare_updates(given.program, plane, Path(folder))
        else:
            outcomes = compare(given.program, plane, Path(folder), given.count, given.seed)
    for outcome, times in outcomes.most_common():
        print(f"{times:6}  {outcome}")
    sys.exit("DISAGREE" in outcomes)


if __name__ == "__main__":
    main()
