"""Scores `callers` and `definition --at` against what compilers resolve, beside CodeGraph.

    unshare -n python3 tests/bench/calls.py CORPUS TRUTH [CORPUS TRUTH…]

Peer: CODEGRAPH. METHODS and SITES change the sizes of the samples, and SEED the draw.

TRUTH is a file, which may be gzipped, or the language of an oracle to run: typescript, go, java, python
or rust. Each header in oracles/ says what that oracle needs. GO and MYPY_PYTHON may name their programs.

The truth is JSON lines about functions and methods. Lines and byte columns start at 1 and point at the name.

    a definition   {"def": PLACE, "name"}, and for a method "parent" and "overrides": [PLACE or SYMBOL…]
    a call         {"file", "line", "col", "name", "target": PLACE}
    a call out     {"file", "line", "col", "name", "target": "external", "symbol": SYMBOL}

A PLACE is {"file", "line"}, and a SYMBOL names something outside the corpus.

`callers Parent.name` is asked for called methods that share their name with another definition or an
external callee. The true calls are those of the method and its overloads. A row counts only if the truth
has its site, and is right if it is a true call, or a call of something that the method overrides.
`definition --at` is asked at calls whose target is in the corpus.

CodeGraph's `callers` names functions and not sites, so it is scored by the call edges in its database.
It marks no answer as doubtful, so all its rows count as `resolved`.
"""

from __future__ import annotations

import gzip
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from harness import GROVE, Command, peer, table

CODEGRAPH: str | None = peer("CODEGRAPH", "codegraph")
METHODS: int = int(os.environ.get("METHODS", 100))
SITES: int = int(os.environ.get("SITES", 300))
SEED: int = int(os.environ.get("SEED", 1))

ORACLES: dict[str, list[str]] = {
    "typescript": ["node", "typescript_calls.js"],
    "go": [os.environ.get("GO", "go"), "run", "go_calls.go"],
    "java": ["java", "JavaCalls.java"],
    "python": [os.environ.get("MYPY_PYTHON", sys.executable), "python_calls.py"],
    "rust": [sys.executable, "rust_calls.py"],
}


class Place(NamedTuple):
    file: str
    line: int


class Site(NamedTuple):
    file: str
    line: int
    col: int


# A string is the symbol of something outside the corpus.
Target = Place | str


def target_of(value: dict[str, Any] | str) -> Target:
    return value if isinstance(value, str) else Place(value["file"], value["line"])


def site_of(row: dict[str, Any]) -> Site:
    return Site(row["file"], row["line"], row["col"])


def text_from(folder: Path, place: Place) -> bytes:
    """A file's text from the start of a line."""
    return (folder / place.file).read_bytes().split(b"\n", place.line - 1)[-1]


@dataclass
class Definition:
    name: str
    parent: str | None
    overrides: list[Target]


@dataclass
class Method:
    """All the definitions of one qualified name."""

    parent: str
    name: str
    places: set[Place] = field(default_factory=set)
    overrides: set[Target] = field(default_factory=set)


class Truth:
    def __init__(self, folder: Path, source: str) -> None:
        self.folder = folder
        self.definitions: dict[Place, Definition] = {}
        self.targets: dict[Site, Target] = {}
        self.namesakes: dict[str, set[Target]] = defaultdict(set)
        for row in map(json.loads, self.read(source).splitlines()):
            if "def" in row:
                place = Place(**row["def"])
                self.definitions[place] = Definition(row["name"], row.get("parent"), [target_of(base) for base in row.get("overrides", [])])
                self.namesakes[row["name"]].add(place)
            elif row["target"] == "external":
                self.targets[site_of(row)] = row["symbol"]
                self.namesakes[row["name"]].add(row["symbol"])
            else:
                self.targets[site_of(row)] = Place(**row["target"])

    def read(self, source: str) -> bytes:
        if source in ORACLES:
            oracles = Path(__file__).with_name("oracles")
            return subprocess.run([*ORACLES[source], self.folder], cwd=oracles, check=True, stdout=subprocess.PIPE).stdout
        data = Path(source).read_bytes()
        return gzip.decompress(data) if source.endswith(".gz") else data

    def sample_methods(self) -> list[Method]:
        methods: dict[tuple[str, str], Method] = {}
        for place, definition in self.definitions.items():
            if definition.parent:
                method = methods.setdefault((definition.parent, definition.name), Method(definition.parent, definition.name))
                method.places.add(place)
                method.overrides.update(definition.overrides)
        called = set(self.targets.values())
        shared = [method for _, method in sorted(methods.items()) if method.places & called and len(self.namesakes[method.name]) > 1]
        return random.Random(SEED).sample(shared, min(METHODS, len(shared)))

    def sample_sites(self) -> list[Site]:
        inside = sorted(site for site, target in self.targets.items() if target in self.definitions)
        return random.Random(SEED).sample(inside, min(SITES, len(inside)))

    def arity(self, place: Place) -> int:
        """Counts the parameters in the first parentheses after a definition's name."""
        header = text_from(self.folder, place).decode(errors="replace").partition(self.definitions[place].name)[2]
        depth, outermost = 0, ""
        for token in re.findall(r"[-=]>|\S", header.partition("(")[2]):
            depth += (token in "([{<") - (token in ")]}>")
            if depth < 0:
                break
            if depth == 0:
                outermost += token
        return len([parameter for parameter in outermost.split(",") if parameter])

    def accepts(self, site: Site, answer: Place | None) -> bool:
        """Whether the answer is the site's target, or an overload of the same arity."""
        target = self.targets[site]
        if answer is None or answer not in self.definitions or isinstance(target, str):
            return False
        given, wanted = self.definitions[answer], self.definitions[target]
        is_overload = (answer.file, given.parent, given.name) == (target.file, wanted.parent, wanted.name)
        return is_overload and self.arity(answer) == self.arity(target)


@dataclass
class Grove:
    folder: Path
    cache: Path

    def rows(self, *words: str) -> list[dict[str, Any]]:
        return json.loads(Command([GROVE, *words, "--json"], self.folder, {"XDG_CACHE_HOME": str(self.cache)}).output() or "[]")

    def callers(self, method: Method) -> dict[Site, bool]:
        """The listed sites, and whether each is resolved."""
        return {site_of(row): row.get("certainty") == "resolved" for row in self.rows("callers", f"{method.parent}.{method.name}")}

    def definition(self, site: Site) -> Place | None:
        rows = self.rows("definition", "--at", f"{site.file}:{site.line}:{site.col}")
        return Place(rows[0]["file"], rows[0]["line"]) if rows else None


class CodeGraph:
    # The edges that it synthesizes, as from an interface to its implementations, are not call sites.
    CALL_EDGES: str = """
        SELECT caller.file_path, edges.line, edges.col, callee.name, callee.file_path, callee.start_line, callee.end_line
        FROM edges JOIN nodes caller ON caller.id = edges.source JOIN nodes callee ON callee.id = edges.target
        WHERE edges.kind IN ('calls', 'instantiates') AND edges.line IS NOT NULL AND edges.provenance IS NOT 'heuristic'
        ORDER BY edges.line DESC, edges.col DESC, edges.id DESC"""

    def __init__(self, program: str, truth: Truth, scratch: Path) -> None:
        # It writes its index into the project, so it gets a copy.
        copy = shutil.copytree(truth.folder, scratch / "copy")
        subprocess.run([program, "init"], cwd=copy, check=True, stdin=subprocess.DEVNULL, capture_output=True)
        self.truth = truth
        self.edges: dict[Site, Place] = {}
        with closing(sqlite3.connect(copy / ".codegraph/codegraph.db")) as database:
            for file, line, col, name, target_file, first, last in database.execute(self.CALL_EDGES):
                if site := self.site_of_name(Place(file, line), col or 0, name):
                    self.edges[site] = self.place_of_name(Place(target_file, first), last, name)

    def site_of_name(self, start: Place, offset: int, name: str) -> Site | None:
        """An edge points at the start of its expression, so its site is the next call of the name that no
        other edge has. Edges come last first, which gives a nested call its site before the outer one."""
        text = text_from(self.truth.folder, start)
        for match in re.compile(rb"(?<!\w)%b\s*(?:[(<\[]|::<|[?!]\.?\()" % re.escape(name.encode())).finditer(text, offset):
            before = text[: match.start()]
            site = Site(start.file, start.line + before.count(b"\n"), len(before) - before.rfind(b"\n"))
            if site not in self.edges:
                return site
        return None

    def place_of_name(self, start: Place, last_line: int, name: str) -> Place:
        """A node may start at an annotation above the line of its name."""
        places = (Place(start.file, line) for line in range(start.line, last_line + 1))
        return next((place for place in places if place in self.truth.namesakes[name]), start)

    def callers(self, method: Method) -> dict[Site, bool]:
        return {site: True for site, target in self.edges.items() if target in method.places}

    def definition(self, site: Site) -> Place | None:
        return self.edges.get(site)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def score(tool: Grove | CodeGraph, truth: Truth) -> list[str]:
    counts: Counter[str] = Counter()
    for method in truth.sample_methods():
        true_calls = {site for site, target in truth.targets.items() if target in method.places}
        right = true_calls | {site for site, target in truth.targets.items() if target in method.overrides}
        rows = tool.callers(method)
        listed = rows.keys() & truth.targets.keys()
        counts["true"] += len(true_calls)
        for kind, sites in (("listed", listed), ("resolved", {site for site in listed if rows[site]})):
            counts.update({kind: len(sites), f"{kind} and right": len(sites & right), f"{kind} and true": len(sites & true_calls)})
    asked = truth.sample_sites()
    return [
        share(counts["listed and true"], counts["true"]),
        share(counts["listed and right"], counts["listed"]),
        share(counts["resolved and right"], counts["resolved"]),
        share(counts["resolved and true"], counts["true"]),
        share(sum(truth.accepts(site, tool.definition(site)) for site in asked), len(asked)),
    ]


def compare(folders: list[str], sources: list[str]) -> Iterator[list[str]]:
    for folder, source in zip(folders, sources):
        truth = Truth(Path(folder).resolve(), source)
        with tempfile.TemporaryDirectory() as scratch:
            yield [truth.folder.name, "grove", *score(Grove(truth.folder, Path(scratch, "cache")), truth)]
            if CODEGRAPH:
                yield [truth.folder.name, "CodeGraph", *score(CodeGraph(CODEGRAPH, truth, Path(scratch)), truth)]


def main() -> None:
    folders, sources = sys.argv[1::2], sys.argv[2::2]
    if not folders or len(folders) != len(sources):
        sys.exit(__doc__)
    measures = ["True calls listed", "Listed rows right", "`resolved` rows right", "True calls `resolved`", "`definition --at` right"]
    table(f"Against compilers, for up to {METHODS} methods and {SITES} sites of each corpus", ["Corpus", "Tool", *measures], compare(folders, sources))


if __name__ == "__main__":
    main()
