#!/usr/bin/env python3
"""Drives a real Kubernetes control plane through a kuberace trace, and checks that the failure really happens.

Exit status: 0 reproduced, 1 not reproduced, 2 the trace cannot be played or checked.
With --suite: 0 every incident is reproduced and stopped by its fix, 1 not so.
"""

import argparse
import signal
import subprocess
import sys
import traceback
from pathlib import Path

from lab.api import ApiError
from lab.plane import ROOT
from lab.reproduce_setup import Overrides, Refusal, read_trace, resolve
from lab.reproduce_suite import PAIRS, run_suite
from lab.reproduce_walk import reproduce


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trace", metavar="TRACE", type=Path, nargs="?", help="from kuberace check --trace-dir")
    parser.add_argument("targets", metavar="TARGET", nargs="*", help="manifests or a scenario, in place of the trace's")
    parser.add_argument("--variant", metavar="NAME", help="drive the trace against this variant of the scenario")
    parser.add_argument("--kubernetes", metavar="RELEASE", help="1.18 or 1.34, in place of the trace's or variant's")
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="a parameter; repeatable")
    parser.add_argument("--suite", metavar="PAIR", nargs="*", choices=list(PAIRS),
                        help=f"run these incidents and their fixes, by default all of: {', '.join(PAIRS)}")
    parser.add_argument("--kuberace", metavar="FILE", type=Path, default=ROOT / "build" / "kuberace")
    parser.add_argument("--port", type=int, default=17443, help="the first of 4 on 127.0.0.1, or of 8 with --suite")
    arguments = parser.parse_intermixed_args()
    if (arguments.suite is None) == (arguments.trace is None):
        parser.error("give either a TRACE or --suite")
    if arguments.suite is not None and (arguments.variant or arguments.kubernetes or arguments.set):
        parser.error("--variant, --kubernetes and --set go with a TRACE")
    return arguments


def succeeds(arguments: argparse.Namespace) -> bool:
    kuberace = arguments.kuberace.resolve()
    if arguments.suite is not None:
        return run_suite(arguments.suite, kuberace, arguments.port)
    trace = read_trace(arguments.trace, kuberace)
    overrides = Overrides(kuberace, arguments.targets, arguments.variant, arguments.kubernetes, arguments.set)
    return reproduce(trace, resolve(trace, arguments.trace, overrides), arguments.port)


def main() -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # So that the plane is stopped.
    try:
        return 0 if succeeds(parse_arguments()) else 1
    except (Refusal, ApiError, OSError, subprocess.SubprocessError) as error:
        print(f"reproduce: {error}", file=sys.stderr)
    except Exception:  # Python's own status for a crash, 1, would read as a verdict.
        traceback.print_exc()
    return 2


if __name__ == "__main__":
    sys.exit(main())
