"""Runs a whole process, and takes its time and its peak memory."""
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KUBERACE = str(ROOT / "build/kuberace")
THREADS = 2


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str
    cpu: float = 0
    status: int = 0


def run(command: Sequence[str], statuses: Sequence[int] = (0,), typed: bytes = b"") -> Run:
    with tempfile.TemporaryFile() as keyboard:
        keyboard.write(typed)
        keyboard.seek(0)
        start = time.monotonic()
        with subprocess.Popen(command, stdin=keyboard, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, ending, usage = os.wait4(process.pid, 0)
    status = os.waitstatus_to_exitcode(ending)
    if status not in statuses:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    return Run(time.monotonic() - start, usage.ru_maxrss * 1024, output, usage.ru_utime + usage.ru_stime, status)


def run_from_cold(command: Sequence[str], statuses: Sequence[int] = (0,), typed: bytes = b"") -> Run:
    os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
    return run(command, statuses, typed)


def target(met: bool, text: str) -> bool:
    print(f"{'met   ' if met else 'MISSED'}  {text}", flush=True)
    return met
