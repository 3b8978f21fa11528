"""Scores `definition --implementations` and `callers --tests`.

    python3 tests/bench/impact.py implementations CORPUS TRUTH [CORPUS TRUTH…]
    python3 tests/bench/impact.py tests PACKAGE RUNS [PACKAGE RUNS…]

TRUTH is as for calls.py. Every method that another overrides is asked for as `Parent.name`. A row counts if the
truth has that definition, and is right if it overrides the method or one of its overloads, directly or not.

RUNS is a JSON file, which may be gzipped, that maps each function's id to the test files that execute it.
A function that some test executes is a hit if one of the first three files from `--tests` is among those.
"""

from __future__ import annotations

import gzip
import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from calls import Grove, Place, Truth, share
from harness import table


def overriders(truth: Truth) -> dict[Place, set[Place]]:
    found: dict[Place, set[Place]] = defaultdict(set)
    for place, definition in truth.definitions.items():
        bases = list(definition.overrides)
        while bases:
            base = bases.pop()
            if isinstance(base, Place) and base in truth.definitions and place not in found[base]:
                found[base].add(place)
                bases += truth.definitions[base].overrides
    return found


def score_implementations(grove: Grove, source: str) -> list[str]:
    truth = Truth(grove.folder, source)
    by_name: dict[str, set[Place]] = defaultdict(set)
    for base, places in overriders(truth).items():
        definition = truth.definitions[base]
        by_name[f"{definition.parent}.{definition.name}"] |= places
    counts: Counter[str] = Counter()
    for name, wanted in by_name.items():
        rows = grove.rows("definition", name, "--implementations")
        listed = {Place(row["file"], row["line"]) for row in rows} & truth.definitions.keys()
        counts.update(wanted=len(wanted), listed=len(listed), right=len(listed & wanted))
    return [str(counts["wanted"]), share(counts["right"], counts["wanted"]), share(counts["right"], counts["listed"])]


def score_tests(grove: Grove, source: str) -> list[str]:
    data = Path(source).read_bytes()
    runs: dict[str, list[str]] = json.loads(gzip.decompress(data) if source.endswith(".gz") else data)
    runs = {id: files for id, files in runs.items() if files}
    hits = sum(any(row["file"] in files for row in grove.rows("callers", id, "--tests")[:3]) for id, files in runs.items())
    return [str(len(runs)), share(hits, len(runs))]


def main() -> None:
    scorers = {
        "implementations": (score_implementations, ["Overrides", "Listed", "Rows right"]),
        "tests": (score_tests, ["Functions", "Run by one of the first three"]),
    }
    if len(sys.argv) < 4 or sys.argv[1] not in scorers:
        sys.exit(__doc__)
    score, measures = scorers[sys.argv[1]]
    with tempfile.TemporaryDirectory() as cache:
        pairs = zip(map(Path, sys.argv[2::2]), sys.argv[3::2])
        table(sys.argv[1], ["Corpus", *measures], ([folder.name, *score(Grove(folder.resolve(), Path(cache)), source)] for folder, source in pairs))


if __name__ == "__main__":
    main()
