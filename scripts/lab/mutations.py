"""Valid manifests, each with one seeded change, which may or may not leave it valid."""

import copy
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lab.api import Object

Path = tuple[str | int, ...]


class Bare(str):
    """Written without quotes, so that it is for the reader to say what it is."""


NUMBERS: list[Any] = [0, 1, 2, -1, 7, 101, 700, 70000, 2**31, 1.5, 2.0, "1", "50%", "150%", "0%",
                      *map(Bare, ["010", "0x10", "1_0", "1e2"])]
WORDS: list[Any] = ["", "x", "Web_1", "a.b", "a b", " a", "-a", "a/b", "a/b/c", "../a", "a" * 53, "a" * 64, "a" * 254,
                    "true", "1.5", "10Mi", "1GB", "é", *map(Bare, ["on", "no", "1.10", "8080", "2024-01-01"])]
SHAPES: list[Any] = [None, True, False, [], {}, ["x"], {"x": "y"}]


@dataclass(frozen=True)
class Mutant:
    change: str
    original: Object
    manifest: Object


def as_yaml(value: Any) -> str:
    """In flow style, with all text in quotes but what is Bare."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {as_yaml(child)}" for key, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_yaml, value)) + "]"
    return value if isinstance(value, Bare) else json.dumps(value, ensure_ascii=False)


def paths_in(value: Any, path: Path = ()) -> Iterator[Path]:
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths_in(child, (*path, key))


def at(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value


def misspelt(word: str, rng: random.Random) -> str:
    cut = rng.randrange(max(len(word), 1))
    return rng.choice([word[:cut] + word[cut + 1:], word + "s", word.lower(), word[:1].swapcase() + word[1:]])


def other_value(old: Any, others: list[Any], rng: random.Random) -> Any:
    """Mostly of the same type. `others` are what a field of the same name holds elsewhere."""
    pools = [NUMBERS, WORDS, SHAPES, others, others]
    if isinstance(old, str):
        pools += [WORDS, [misspelt(old, rng)]]
    elif isinstance(old, int):
        pools += [[not old]] * 2 if isinstance(old, bool) else [NUMBERS] * 3
    return copy.deepcopy(rng.choice(rng.choice(pools)))


def mutate(originals: list[Object], rng: random.Random) -> Mutant:
    original = rng.choice(originals)
    manifest = copy.deepcopy(original)
    path = rng.choice(list(paths_in(manifest)))
    parent, key = at(manifest, path[:-1]), path[-1]
    namesakes = [(other, there) for other in originals for there in paths_in(other) if there[-1] == key]
    how = rng.choice(["set", "set", "set", "remove", "rename", "move", "graft"])
    if how == "remove":
        del parent[key]
    elif how != "set" and isinstance(key, int):
        how = "repeat"
        parent.append(parent[key])
    elif how == "rename":
        name = misspelt(str(key), rng)
        parent[name] = parent.pop(key)
        how += f" to {name}"
    elif how == "move" and len(path) > 1 and isinstance(outer := at(manifest, path[:-2]), dict):
        outer[key] = parent.pop(key)
    elif how == "graft":
        other, there = rng.choice(namesakes)
        name, value = rng.choice(list(at(other, there[:-1]).items()))
        parent[name] = value
        how += f" {name}={value!r:.60} beside"
    else:
        parent[key] = other_value(parent[key], [at(*namesake) for namesake in namesakes], rng)
        how = f"set {'bare ' * isinstance(parent[key], Bare)}{parent[key]!r:.60} at"
    return Mutant(f"{original['kind']} {original['metadata']['name']}: {how} {'.'.join(map(str, path))}",
                  original, manifest)
