#!/usr/bin/env python3
"""Fills in the manual's tables from the library, and checks its length and every link to it.

A table stands between the lines <!--NAME--> and <!--/NAME-->, for a NAME in TABLES.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_PAGES = 18
MOST_WORDS = 20_000

Entries = list[dict[str, str]]


def first_sentence(entry: dict[str, str]) -> str:
    return entry["description"].split(". ")[0].removesuffix(".")


def table(heading: str, rows: Iterable[str]) -> str:
    return f"\n{heading}\n|---|---|\n" + "".join(f"{row}\n" for row in sorted(rows))


def properties(entries: Entries) -> str:
    return table("| Property | Says |", (
        f"| `{entry['name']}`{'*' if entry['description'].endswith('Only if asked for.') else ''} "
        f"| {first_sentence(entry)} |" for entry in entries))


def faults(entries: Entries) -> str:
    return table("| Fault | Does |", (f"| `{entry['name']}` | {entry['description']} |" for entry in entries))


def parameters(entries: Entries) -> str:
    return "\n" + ",\n".join(sorted(f"`{entry['name']}={entry['value']}`" for entry in entries)) + ".\n"


def fields(entries: Entries) -> str:
    paths: dict[str, list[str]] = {}
    for entry in entries:
        kind, _, path = entry["name"].partition(".")
        paths.setdefault(kind, []).append(f"`{path}`")
    return table("| Type | Fields |", (f"| `{kind}` | {', '.join(each)} |" for kind, each in paths.items()))


# Each is named for its key in `kuberace list --format json`.
TABLES: dict[str, Callable[[Entries], str]] = {
    "properties": properties, "faults": faults, "parameters": parameters, "fields": fields}


def with_tables(text: str, library: dict[str, Entries]) -> str:
    return re.sub(r"^<!--(\w+)-->\n.*?^<!--/\1-->$",
                  lambda old: f"<!--{old[1]}-->\n{TABLES[old[1]](library[old[1]])}\n<!--/{old[1]}-->",
                  text, flags=re.MULTILINE | re.DOTALL)


def excesses(pages: list[Path]) -> Iterator[str]:
    words = sum(len(page.read_text().split()) for page in pages)
    print(f"The manual has {len(pages)} pages and {words} words.")
    if len(pages) > MOST_PAGES or words > MOST_WORDS:
        yield f"docs: at most {MOST_PAGES} pages and {MOST_WORDS} words are allowed"


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def leads_somewhere(link: str, folder: Path, here: Path) -> bool:
    name, _, anchor = link.partition("#")
    target = folder / name if name else here
    if not anchor or not target.is_file():
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).splitlines()


def dead_links() -> Iterator[str]:
    """Links in Markdown, and pages that any other file names by their path from the top."""
    for name in git("ls-files", "*.md"):
        page = ROOT / name
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
            if not leads_somewhere(link, page.parent, page):
                yield f"{name}: {link} leads nowhere"
    for line in git("grep", "-IoE", r"docs/[a-z-]+\.md(#[a-z-]+)?", "--", ":!*.md"):
        name, link = line.rsplit(":", 1)
        if not leads_somewhere(link, ROOT, ROOT / name):
            yield f"{name}: {link} leads nowhere"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a table is out of date")
    check = parser.parse_args().check
    library = json.loads(subprocess.check_output(
        [ROOT / "build/kuberace", "list", "--library", ROOT, "--format", "json"]))
    pages = sorted(ROOT.glob("docs/*.md"))
    problems = []
    for page in pages:
        fresh = with_tables(page.read_text(), library)
        if not check:
            page.write_text(fresh)
        elif fresh != page.read_text():
            problems.append(f"docs/{page.name} is out of date: run scripts/manual.py")
    problems += [*excesses(pages), *dead_links()]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
