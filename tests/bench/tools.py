"""Times the seven tools, through the CLI and through MCP, beside the peers.

    tools.py CORPUS…

Peers: GROVE_05 with GROVE_05_HOME (a home folder that has its grammars), CODEGRAPH, AST_GREP, RG, CTAGS.
The names and the file that are asked about are picked by rule, so that nothing can be tuned to them.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import GROVE, Command, Server, against, ms, peer, race, table

OLD, CODEGRAPH = peer("GROVE_05"), peer("CODEGRAPH", "codegraph")
AST_GREP, RG, CTAGS = peer("AST_GREP", "ast-grep"), peer("RG", "rg"), peer("CTAGS", "ctags")
CHANGED_FILES: int = 20


@dataclass
class Corpus:
    folder: Path
    cache: Path

    def grove(self, *words: str, cold: bool = False) -> Command:
        return Command([GROVE, *words], self.folder, {"XDG_CACHE_HOME": str(self.cache)}, self.forget if cold else lambda: None)

    def old(self, *words: str) -> Command | None:
        return Command([OLD, *words], self.folder, {"HOME": os.environ["GROVE_05_HOME"]}) if OLD else None

    def other(self, program: str | None, *words: str) -> Command | None:
        return Command([program, *words], self.folder) if program else None

    def forget(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def subjects(self) -> tuple[str, str, str, str]:
        """A typical name, the commonest method name, a file of about 300 lines, and a definition in it.

        Of the functions that are defined in the corpus and called from five files or more, the
        typical one is called from the median number of files. The commonest method name is the public
        one whose definitions, times the files that call it, are the most."""
        files = json.loads(self.grove("map", ".", "--json").output())
        defined = {entry["name"] for file in files for entry in file["entries"] if entry["kind"] in ("function", "method")}
        spread = Counter(name for file in files for name in {r for entry in file["entries"] for r in entry.get("references", [])})
        ranked = sorted((count, name) for name, count in spread.items() if name in defined and count >= 5)
        methods = Counter(entry["name"] for file in files for entry in file["entries"] if entry["kind"] == "method")
        _, commonest = max((methods[name] * count, name) for count, name in ranked if not name.startswith("_"))
        language = Counter(Path(file["file"]).suffix for file in files).most_common(1)[0][0]
        candidates = [file for file in files if file["file"].endswith(language) and any(e["kind"] == "function" for e in file["entries"])]
        sample = min(candidates, key=lambda file: abs((self.folder / file["file"]).read_bytes().count(b"\n") - 300))
        function = next(entry["name"] for entry in sample["entries"] if entry["kind"] == "function")
        return ranked[len(ranked) // 2][1], commonest, sample["file"], function


def compare(corpus: Corpus, name: str, file: str, function: str) -> Iterator[list[str]]:
    site = json.loads(corpus.grove("callers", name, "--json").output())[0]
    at = f"{site['file']}:{site['line']}:{site['col']}"
    search = ("`rg -nw`", corpus.other(RG, "-nw", name, "."))
    jobs: list[tuple[list[str], dict[str, Any], tuple[str, Command | None]]] = [
        (["symbols", "."], {"dir": "."}, ("`ctags -R`", corpus.other(CTAGS, "-R", "-f", "-"))),
        (["map", "."], {"dir": "."}, ("`ast-grep outline`", corpus.other(AST_GREP, "outline", "."))),
        (["callers", name], {"name": name}, search),
        (["definition", name], {"name": name}, search),
        (["definition", "--at", at], {"at": at}, search),
        (["outline", file], {"file": file}, ("`ast-grep outline`", corpus.other(AST_GREP, "outline", file))),
        (["source", file, function], {"file": file, "name": function}, ("", None)),
        (["check", file], {"file": file}, ("", None)),
    ]
    with Server(corpus.grove("serve")) as server:
        for words, arguments, (label, rival) in jobs:
            cold = race({"ours": corpus.grove(*words, cold=True), "old": corpus.old(*words)})
            corpus.grove("map", ".")()
            warm = race({"cli": corpus.grove(*words), "mcp": server.timer(words[0], arguments), "rival": rival})
            old = cold.get("old")
            cells = [ms(ours) + (f" ({old / ours:,.{1 if old < ours * 20 else 0}f}x)" if old else "") for ours in (cold["ours"], warm["cli"], warm["mcp"])]
            job = "`definition --at`" if "--at" in words else f"`{words[0]}`"
            yield [job, ms(old), *cells, f"{label} {ms(warm['rival'])}" if rival else "-"]


def change_functions(corpus: Corpus) -> None:
    """Commits the corpus, and then gives a new first parameter to a function in each of some evenly spaced files."""
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--allow-empty", "-m", "start"]):
        subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.test", *words], cwd=corpus.folder, check=True)
    rows = json.loads(corpus.grove("symbols", ".", "--kind", "function", "--json").output())
    last_in_file = list({row["file"]: row for row in rows if f"{row['name']}(" in row["signature"]}.values())
    for row in last_in_file[:: max(1, len(last_in_file) // CHANGED_FILES)][:CHANGED_FILES]:
        path = corpus.folder / row["file"]
        lines = path.read_bytes().split(b"\n")
        start = f"{row['name']}(".encode()
        lines[row["line"] - 1] = lines[row["line"] - 1].replace(start, start + (b"extra: u8, " if path.suffix == ".rs" else b"extra, "), 1)
        path.write_bytes(b"\n".join(lines))


def codegraph(corpus: Corpus, name: str, commonest: str, scratch: Path) -> None:
    if not CODEGRAPH:
        return
    # It writes its index into the project, so it gets a copy.
    copy = Corpus(shutil.copytree(corpus.folder, scratch / "copy"), corpus.cache)
    index = Command([CODEGRAPH, "init"], copy.folder, before=lambda: shutil.rmtree(copy.folder / ".codegraph", ignore_errors=True))
    impact = copy.other(CODEGRAPH, "impact", name, "--depth", "3")
    change_functions(copy)
    time.sleep(2.5)  # Grove does not cache a file that has only just changed.
    pairs: list[tuple[str, Callable[[], float], Callable[[], float] | None]] = [
        ("first full scan", copy.grove("symbols", ".", "--name-contains", name, cold=True), index),
        ("warm `callers`", copy.grove("callers", name), copy.other(CODEGRAPH, "callers", name)),
        (f"warm `callers {commonest}`", copy.grove("callers", commonest), copy.other(CODEGRAPH, "callers", commonest)),
        ("warm `callers --depth 3`", copy.grove("callers", name, "--depth", "3"), impact),
        (f"warm `callers --since`, {CHANGED_FILES} files", copy.grove("callers", "--since", "HEAD"), impact),
    ]
    results = [(job, race({"ours": ours, "theirs": theirs})) for job, ours, theirs in pairs]
    table("Beside CodeGraph, in ms", ["Job", "grove", "CodeGraph"], [[job, ms(t["ours"]), against(t["theirs"], t["ours"])] for job, t in results])
    # With no index, CodeGraph has to build one before it can answer.
    peak = max(index.peak_mb(), Command([CODEGRAPH, "callers", commonest], copy.folder).peak_mb())
    print(f"\nCodeGraph's peak memory, to index and answer `callers {commonest}`: {peak:.0f} MB.")


def memory(corpus: Corpus, name: str, commonest: str, file: str) -> None:
    peak = max(corpus.grove(*words, cold=True).peak_mb() for words in (["map", ".", "--json"], ["symbols", ".", "--refs"]))
    with Server(corpus.grove("serve")) as server:
        calls = [server.timer("callers", {"name": name}), server.timer("outline", {"file": file}), server.timer("definition", {"name": name})]
        calls = calls * 3 + [server.timer("map", {"dir": "."})]
        sizes = []
        for done in range(1, 1001):
            calls[done % len(calls)]()
            if done in (100, 500, 1000):
                sizes.append(f"{server.resident_mb():.0f}")
    print(f"\nPeak memory of a full scan: {peak:.0f} MB. A server after 100, 500 and 1,000 calls: {', '.join(sizes)} MB.")
    print(f"Peak memory of `callers {commonest}` with an empty cache: {corpus.grove('callers', commonest, cold=True).peak_mb():.0f} MB.")


def main() -> None:
    for folder in [Path(argument).resolve() for argument in sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Corpus(folder, Path(scratch, "cache"))
            name, commonest, file, function = corpus.subjects()
            floor = race({"find": corpus.other("find", ".", "-size", "+1G")})["find"]
            title = f"{folder.name}: `{name}`, and `{file}`; a `stat` walk takes {ms(floor)} ms"
            table(title, ["Job", "grove 0.5", "Empty cache", "Warm CLI", "Warm MCP", "Another peer"], compare(corpus, name, file, function))
            codegraph(corpus, name, commonest, Path(scratch))
            memory(corpus, name, commonest, file)


if __name__ == "__main__":
    main()
