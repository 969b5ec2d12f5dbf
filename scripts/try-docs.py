#!/usr/bin/env python3
"""Runs the commands in the manual's `sh` blocks, on the pages given or on all.

A page's blocks run in order, in a scratch folder that has links to the clone's folders. A command must exit 0, unless
it ends in a comment that starts "# exit N". In a `console` block, a command follows "$ ", and must print the lines
under it. So must the commands after "kuberace> " in a `session TARGET` block, which are piped into `kuberace explore`.
Blocks that need the reader's own files are marked `shell`, and not run.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LINKED = ("build", "counterexamples", "docs", "models", "properties", "tests")


def commands_in(page: str) -> Iterator[tuple[str, int]]:
    """Each command, with its continuation lines and here-document, and the exit status that it promises."""
    for block in re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        lines = iter(block.splitlines())
        for command in lines:
            while command.endswith(("\\", "|", "&&")):
                command += "\n" + next(lines)
            promise = re.search(r"# exit (\d+)", command)
            if document := re.search(r"<<-?\s*['\"]?(\w+)", command):
                while not command.endswith("\n" + document[1]):
                    command += "\n" + next(lines)
            if command.strip() and not command.startswith("#"):
                yield command, int(promise[1]) if promise else 0


def transcripts_in(page: str) -> Iterator[tuple[str, list[str]]]:
    """Each command, and the lines of its output that are shown."""
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for transcript in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *lines = transcript.splitlines()
            yield command, [line for line in lines if line.strip() not in ("", "...")]
    for target, block in re.findall(r"^```session (.*?)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        typed = "\n".join(re.findall(r"^kuberace> (.*)", block, re.MULTILINE))
        yield (f"kuberace explore {target} <<<{shlex.quote(typed)}",
               [line for line in block.splitlines() if line.strip() not in ("", "...")])


def script_for(page: Path) -> list[str]:
    def or_fail(complaint: str) -> str:
        return f"|| {{ echo {shlex.quote(f'{page.name}: {complaint}')}; exit 1; }}\n"

    text = page.read_text()
    script = [f"{command}\n[[ $? == {status} ]] " + or_fail(f"this should exit {status}: {command}")
              for command, status in commands_in(text)]
    for command, lines in transcripts_in(text):
        script.append(f"printed=$({command}\n)\n" + "".join(
            f"[[ $printed == *{shlex.quote(line)}* ]] " + or_fail(f"{command} should print: {line}") for line in lines))
    return script


def passes(page: Path) -> bool:
    script = script_for(page)
    with tempfile.TemporaryDirectory() as folder:
        for name in LINKED:
            Path(folder, name).symlink_to(ROOT / name)
        run = subprocess.run(["bash", "-c", "".join(script)], cwd=folder, check=False, text=True,
                             stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             env={**os.environ, "PATH": f"{ROOT / 'build'}:{os.environ['PATH']}"})
    print(run.stdout if run.returncode else f"{page.name}: {len(script)} commands did as it says")
    return run.returncode == 0


def main() -> int:
    pages = [Path(name) for name in sys.argv[1:]] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, pages))) else 1


if __name__ == "__main__":
    sys.exit(main())
