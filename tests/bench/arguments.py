"""Times every argument of the seven tools with a warm cache, through the CLI and through MCP.

    arguments.py CORPUS…

It works on a copy of each corpus. The subjects are picked by rule, as in tools.py.
"""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from harness import Server, ms, race, table
from tools import Corpus, change_functions

Job = tuple[str, list[str], dict[str, Any]]


def jobs(corpus: Corpus) -> list[Job]:
    """Each has its label, its command line, and the same as a tool's arguments."""
    name, commonest, file, function = corpus.subjects()
    site = json.loads(corpus.grove("callers", name, "--json").output())[0]
    at = f"{site['file']}:{site['line']}:{site['col']}"
    tree = json.loads(corpus.grove("callers", name, "--depth", "3", "--json").output())
    start = max((row for row in tree if "caller" in row), key=lambda row: row["depth"], default={"caller": function})["caller"]
    methods = json.loads(corpus.grove("symbols", ".", "--kind", "method", "--json").output())
    largest_type = Counter(row["parent"] for row in methods if row.get("parent")).most_common(1)[0][0]
    return [
        ("outline", ["outline", file], {"file": file}),
        ("check", ["check", file], {"file": file}),
        ("source FILE NAME", ["source", file, function], {"file": file, "name": function}),
        ("source", ["source", name], {"name": name}),
        ("source --related", ["source", name, "--related"], {"name": name, "related": True}),
        ("symbols", ["symbols", "."], {}),
        ("symbols --name", ["symbols", "--name", name], {"name": name}),
        ("symbols --name-contains", ["symbols", "--name-contains", name[:4]], {"name": name[:4], "nameContains": True}),
        ("symbols --name --refs", ["symbols", "--name", name, "--refs"], {"name": name, "refs": True}),
        ("map", ["map", "."], {}),
        ("definition", ["definition", name], {"name": name}),
        ("definition --at", ["definition", "--at", at], {"at": at}),
        ("definition --calls", ["definition", name, "--calls"], {"name": name, "calls": True}),
        ("definition --depth 3", ["definition", start, "--depth", "3"], {"name": start, "depth": 3}),
        ("definition --implementations", ["definition", largest_type, "--implementations"], {"name": largest_type, "implementations": True}),
        ("definition REQUEST", ["definition", "GET /health"], {"name": "GET /health"}),
        ("callers", ["callers", name], {"name": name}),
        ("callers COMMONEST", ["callers", commonest], {"name": commonest}),
        ("callers --all", ["callers", name, "--all"], {"name": name, "all": True}),
        ("callers --rename", ["callers", name, "--rename"], {"name": name, "rename": True}),
        ("callers COMMONEST --rename", ["callers", commonest, "--rename"], {"name": commonest, "rename": True}),
        ("callers --depth 3", ["callers", name, "--depth", "3"], {"name": name, "depth": 3}),
        ("callers --from", ["callers", name, "--from", start], {"name": name, "from": start}),
        ("callers --tests", ["callers", name, "--tests"], {"name": name, "tests": True}),
        ("callers --since", ["callers", "--since", "HEAD"], {"since": "HEAD"}),
        ("callers --since --tests", ["callers", "--since", "HEAD", "--tests"], {"since": "HEAD", "tests": True}),
    ]


def measure(corpus: Corpus) -> dict[str, str]:
    change_functions(corpus)
    time.sleep(2.5)  # Grove does not cache a file that has only just changed.
    cells = {"a `stat` walk": ms(race({"find": corpus.other("find", ".", "-name", ".git", "-prune", "-o", "-size", "+1G")})["find"])}
    with Server(corpus.grove("serve")) as server:
        for label, words, arguments in jobs(corpus):
            command = corpus.grove(*words)
            # `check` exits with 1 if the file has errors, as one that was just changed may.
            command.codes = (0, 1) if label == "check" else (0,)
            times = race({"cli": command, "mcp": server.timer(words[0], arguments)}, seconds=0.2)
            cells[f"`{label}`"] = f"{ms(times['cli'])}; {ms(times['mcp'])}"
            print(corpus.folder.name, words, cells[f"`{label}`"], file=sys.stderr)
    return cells


def main() -> None:
    columns: dict[str, dict[str, str]] = {}
    for folder in [Path(argument).resolve() for argument in sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(folder, Path(scratch, folder.name), symlinks=True, ignore=shutil.ignore_patterns(".git"))
            columns[folder.name] = measure(Corpus(copy, Path(scratch, "cache")))
    labels = next(iter(columns.values()))
    table("In ms: the CLI, then MCP", ["Job", *columns], [[label, *(cells[label] for cells in columns.values())] for label in labels])


if __name__ == "__main__":
    main()
