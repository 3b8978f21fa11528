"""Times a very large tree, such as the Linux kernel. It takes about ten minutes.

    scale.py CORPUS NAME

Peer: RG.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import EXPLORE, GROVE, Command, Server, against, ms, peer, race, table

INTERRUPT_AFTER: int = 20


def source_mb(scan: Command) -> float:
    """The size of the files that a scan parses, by its log. The cache must be empty."""
    env = {**scan.env, "GROVE_LOG": "debug"}
    log = subprocess.run(scan.words, cwd=scan.folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr
    return sum(int(size) for size in re.findall(rb"parsed .* bytes=(\d+)", log)) / 2**20


def main() -> None:
    folder, name = Path(sys.argv[1]).resolve(), sys.argv[2]
    rg = peer("RG", "rg")
    with tempfile.TemporaryDirectory() as cache:

        def grove(*words: str) -> Command:
            return Command([GROVE, *words], folder, {"XDG_CACHE_HOME": cache})

        def cached_mb() -> float:
            return sum(file.stat().st_size for file in Path(cache).rglob("*.segment")) / 2**20

        def empty_cache() -> None:
            shutil.rmtree(Path(cache, "grove"))

        walk, search = Command(["find", ".", "-size", "+1G"], folder), Command([rg, "-nw", name, "."], folder) if rg else None
        race({"warm the page cache": search}, least=1)
        first = grove("callers", name)()
        empty_cache()

        scan = grove("symbols", ".", "--name-contains", name)
        running = subprocess.Popen(scan.words, cwd=folder, env=dict(scan.env), stdout=subprocess.DEVNULL)
        time.sleep(INTERRUPT_AFTER)
        running.terminate()
        running.wait()
        kept, start = cached_mb(), time.perf_counter()
        peak = scan.peak_mb()
        rest = time.perf_counter() - start
        print(f"A first `callers`, with an empty cache: {ms(first)} ms.")
        print(f"A full scan, interrupted after {INTERRUPT_AFTER} s, kept {kept:.0f} MB of its cache, and the rest took {rest:.0f} s.")
        print(f"Its peak memory was {peak:.0f} MB.")

        ask = Command([EXPLORE, "ask", "--no-model", name], folder, scan.env)
        empty_cache()
        source = source_mb(scan)
        empty_cache()
        alone, ask_after = scan(), ask()
        empty_cache()
        ask_first = ask() + scan()
        grove("callers", name)()
        print(f"A first `symbols` takes {alone:.1f} s. With a first `ask` after it that is {1 + ask_after / alone:.2f} times as much,", end=" ")
        print(f"and with one before it {ask_first / alone:.2f} times.")
        print(f"The whole cache is {cached_mb():.1f} MB, which is {cached_mb() / source:.1%} of the {source:.1f} MB of source.")

        with Server(grove("serve")) as server:
            timers = {f"`{tool}`, CLI": grove(tool, name) for tool in ("callers", "definition")}
            served = {f"`{tool}`, MCP": server.timer(tool, {"name": name}) for tool in ("callers", "definition")}
            times = race({**timers, **served, "`rg -nw`": search, "a `stat` walk": walk}, least=7)
        table("With a warm cache", ["Job", "ms (times the walk)"], [[job, against(t, times["a `stat` walk"])] for job, t in times.items()])


if __name__ == "__main__":
    main()
