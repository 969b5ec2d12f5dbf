"""Times `review` on the charts and dumps that it is given, and a `diff` that changes one workload of many."""
import json
import statistics
from collections.abc import Sequence
from pathlib import Path

import bundles
from timing import KUBERACE, THREADS, run_from_cold, target

MOST_SECONDS_THE_MEDIAN_CHART = 2
MOST_SECONDS_A_CHART = 15
MOST_SECONDS_A_DUMP = 120
MOST_SECONDS_A_DIFF = 3
WORKLOADS = 120


def seconds_for(arguments: Sequence[str], statuses: Sequence[int], repeats: int) -> float:
    command = [KUBERACE, *arguments, "--format", "json", "--threads", str(THREADS)]
    runs = [run_from_cold(command, statuses) for _ in range(repeats)]
    seconds = statistics.median(each.seconds for each in runs)
    print(f"        {seconds:6.2f} s in {runs[0].peak_bytes / 1e6:4.0f} MB: {Path(arguments[-1]).name}, "
          f"{json.loads(runs[0].output)['verdict']}", flush=True)
    return seconds


def within(seconds: float, most: int, what: str) -> bool:
    return target(seconds < most, f"{seconds:.2f} s, of under {most}: {what}")


def reviews(charts: Sequence[Path], dumps: Sequence[Path], repeats: int) -> bool:
    of_charts, of_dumps = ([seconds_for(["review", str(file)], (0, 1), repeats) for file in files]
                           for files in (charts, dumps))
    met = not dumps or within(max(of_dumps), MOST_SECONDS_A_DUMP, "the slowest dump")
    if charts:
        met &= within(statistics.median(of_charts), MOST_SECONDS_THE_MEDIAN_CHART, "the median chart")
        met &= within(max(of_charts), MOST_SECONDS_A_CHART, "the slowest chart")
    return met


def small_change(repeats: int) -> bool:
    old = bundles.bundle(WORKLOADS)
    Path("old.json").write_text(old)
    Path("new.json").write_text(old.replace('"image": "', '"image": "new-', 1))
    return within(seconds_for(["diff", "old.json", "new.json"], (0,), repeats), MOST_SECONDS_A_DIFF,
                  f"a new image for one of {WORKLOADS} workloads")
