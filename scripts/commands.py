"""Times every command on a small input, and on a large one whose seed and sizes no other part uses."""
import json
import random
import shutil
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import bundles
import editing
import ladder
from timing import KUBERACE, ROOT, run, run_from_cold, target

MOST_SECONDS_SMALL, MOST_SECONDS_LARGE = 2, 20
MOST_SECONDS_AN_OPERATOR = 5
HAS_NO_TIMEOUT = {"render", "list", "lsp", "completion", "manual"}


@dataclass
class Row:
    name: str
    small: str
    large: str = ""
    typed: tuple[bytes, bytes] = (b"", b"")


def write_manifests(chance: random.Random) -> None:
    seed = chance.randrange(10**6)
    ladder.write_list(Path("small.json"), [*ladder.nodes(3), ladder.app("web", 2), ladder.budget("web")])
    ladder.write_list(Path("stuck.json"), [*ladder.nodes(2), ladder.app("web", 2, apart=True)])
    ladder.write_list(Path("dump.json"), ladder.dump(chance.randint(40, 50), seed))
    ladder.write_list(Path("wide.json"), ladder.dump(chance.randint(320, 360), seed))
    ladder.write_list(Path("wide-stuck.json"), ladder.dump(chance.randint(200, 240), seed, holes=2))
    Path("bundle.json").write_text(bundles.bundle(chance.randint(140, 160)))
    for name in "small", "bundle":
        Path(f"{name}-new.json").write_text(Path(f"{name}.json").read_text().replace('"image": "', '"image": "new-', 1))
    scenario = {"apiVersion": "kuberace/v1", "kind": "Scenario", "metadata": {"name": "wide"},
                "spec": {"manifests": ["wide.json"], "events": ["drain:any"], "expect": {"drain_completes": "holds"}}}
    Path("wide-scenario.yaml").write_text(json.dumps(scenario))


def write_history(name: str, replicas: int, replacements: int, chance: random.Random) -> str:
    """The pods of a ReplicaSet come up, and are deleted and replaced one at a time. Returns conform's arguments."""
    owner, nodes = ladder.app("web", replicas, "ReplicaSet"), ladder.nodes(3)
    places = [chance.randrange(len(nodes)) for _ in range(replicas + replacements)]
    events: list[ladder.Object] = []

    def tell(kind: str, pod: ladder.Object, **metadata: object) -> None:
        stamps = {"namespace": "default", "uid": pod["metadata"]["name"], "resourceVersion": str(len(events) + 1)}
        events.append({"type": kind, "object": {**pod, "metadata": {**pod["metadata"], **stamps, **metadata}}})

    live: list[ladder.Object] = []
    for pod in ladder.running(owner, places)[1:]:
        if len(live) == replicas:
            gone = live.pop(chance.randrange(replicas))
            for kind in "MODIFIED", "DELETED":
                tell(kind, gone, deletionTimestamp="2026-01-01T00:00:30Z", deletionGracePeriodSeconds=30)
        tell("ADDED", {**pod, "spec": owner["spec"]["template"]["spec"], "status": {"phase": "Pending"}})
        tell("MODIFIED", {**pod, "status": {"phase": "Pending"}})
        tell("MODIFIED", pod)
        live.append(pod)
    Path(f"{name}-pods.json").write_text("".join(f"{json.dumps(event)}\n" for event in events))
    return f"conform {ladder.write_list(Path(f'{name}.json'), [*nodes, owner])} --history {name}-pods.json"


def write_trace(name: str, arguments: str) -> str:
    run([KUBERACE, "check", *arguments.split(), "--trace-dir", name], statuses=(1,))
    return str(max(Path(name).glob("*.json"), key=lambda file: file.stat().st_size))


def opening(functions: int) -> bytes:
    """A whole session of an editor, which opens a model with that many functions."""
    text = "".join(f"func f{number}(n: int): bool {{ return n > {number} }}\n" for number in range(functions))
    document = {"uri": Path("opened.kr").resolve().as_uri(), "text": text}
    return b"".join([editing.message("initialize", {"capabilities": {}}, id=1),
                     editing.message("textDocument/didOpen", {"textDocument": document}),
                     editing.message("textDocument/documentSymbol", {"textDocument": document}, id=2),
                     editing.message("shutdown", None, id=3), editing.message("exit", None)])


def rows(seed: int) -> list[Row]:
    chance, drain = random.Random(seed), "--event drain:any"
    write_manifests(chance)
    short, long = write_trace("short", f"stuck.json {drain}"), write_trace("long", f"wide-stuck.json {drain}")
    operator = "operators/rabbitmq-653 --variant precondition"
    busy_operator = f"{operator} --set resizes=4 --fault controller-restart=2 --fault api-error=1"
    loops = "certificates.kr --set checks_each=true --fault controller-restart"
    for model in "models/scenarios/own-controller/certificates.kr", "tests/models/scale_down.kr":
        shutil.copy(ROOT / model, ".")
    race = "scale-down-race --variant taint-sleep-recheck"
    return [
        Row("review", "review small.json", "review dump.json"),
        Row("check", f"check small.json {drain}", f"check wide.json {drain}"),
        Row("check --report html", f"check stuck.json {drain} --report html=page.html",
            f"check wide-stuck.json {drain} --report html=page.html"),
        Row("check, an operator", f"check {operator}", f"check {busy_operator}"),
        Row("check, its loops", f"check {loops}=1", f"check {loops}=2 --fault api-error=1"),
        Row("prove", "prove restart-count --variant current", f"prove {race} --set scheduler_lag=2s --set delay=9s"),
        Row("prove, an operator", f"prove {operator}", f"prove {busy_operator}"),
        Row("solve", f"solve {race} --for delay", f"solve {race} --for delay --for scheduler_lag"),
        Row("diff", "diff small.json small-new.json", "diff bundle.json bundle-new.json"),
        Row("test", "test restart-count", "test wide-scenario.yaml"),
        Row("explore", "explore small.json", "explore scale_down.kr --set nodes=4 --set pods=3", (b"check\n",) * 2),
        Row("simulate", f"simulate small.json {drain}", f"simulate wide.json {drain} --runs 100"),
        Row("replay", f"replay {short}", f"replay {long}"),
        Row("render", f"render {short} --format svg", f"render {long} --format svg"),
        Row("render --brief", f"render {short} --brief --format svg", f"render {long} --brief --format svg"),
        Row("conform", write_history("calm", 2, 1, chance), write_history("churn", 6, 200, chance)),
        Row("list", "list", "list wide.json"),
        Row("lsp", "lsp", "lsp", (opening(10), opening(chance.randint(4000, 5000)))),
        Row("completion", "completion bash"),
        Row("manual", "manual"),
    ]


def time_once(name: str, arguments: str, typed: bytes, most_seconds: int, repeats: int) -> bool:
    words = arguments.split()
    limit = [] if words[0] in HAS_NO_TIMEOUT else ["--timeout", f"{MOST_SECONDS_LARGE}s"]
    runs = [run_from_cold([KUBERACE, *words, *limit], (0, 1, 3), typed) for _ in range(repeats)]
    seconds, busy = statistics.median(each.seconds for each in runs), statistics.median(each.cpu for each in runs)
    # Random runs that find nothing are inconclusive.
    is_answered = words[0] == "simulate" or all(each.status != 3 for each in runs)
    return target(is_answered and seconds < most_seconds,
                  f"{seconds:5.2f} s, of under {most_seconds:2}, {busy:5.2f} s of CPU, "
                  f"{runs[0].peak_bytes / 1e6:4.0f} MB, status {runs[0].status}: {name}")


def slowest_operator() -> bool:
    scenarios = [each for each in json.loads(run([KUBERACE, "list", "--format", "json"]).output)["scenarios"]
                 if each["name"].startswith("operators/")]
    runs = {f"{each['name']}, {variant['name']}": run_from_cold([KUBERACE, "test", each["name"], "--variant",
                                                                 variant["name"]])
            for each in scenarios for variant in each["variants"]}
    name, slowest = max(runs.items(), key=lambda item: item[1].seconds)
    return target(slowest.seconds < MOST_SECONDS_AN_OPERATOR,
                  f"{slowest.seconds:5.2f} s, of under {MOST_SECONDS_AN_OPERATOR:2}, {slowest.cpu:5.2f} s of CPU: "
                  f"{name}, the slowest of {len(runs)} variants of {len(scenarios)} operators")


def every_command(seed: int, chosen: Sequence[str], repeats: int) -> bool:
    met = True
    for row in rows(seed):
        if chosen and row.small.split()[0] not in chosen:
            continue
        met &= time_once(f"{row.name}, small", row.small, row.typed[0], MOST_SECONDS_SMALL, repeats)
        if row.large:
            met &= time_once(f"{row.name}, large", row.large, row.typed[1], MOST_SECONDS_LARGE, repeats)
    return met & (slowest_operator() if not chosen or "test" in chosen else True)
