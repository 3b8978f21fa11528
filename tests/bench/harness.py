"""What the benchmarks share: finding the programs, timing them in turn, and printing tables."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

REPOSITORY: Path = Path(__file__).resolve().parents[2]
GROVE: str = os.environ.get("GROVE", str(REPOSITORY / "target/release/grove"))
EXPLORE: str = str(Path(GROVE).with_name("grove-explore"))


def peer(variable: str, name: str | None = None) -> str | None:
    """The program that `variable` names, else `name` on PATH. A missing one is reported."""
    found = os.environ.get(variable) or (name and shutil.which(name))
    if not found:
        print(f"skipped: {name or variable} (set {variable})", file=sys.stderr)
    return found or None


@dataclass
class Command:
    """A process to time. `before` runs ahead of each run, off the clock."""

    words: Sequence[str]
    folder: Path
    env: Mapping[str, str] = field(default_factory=dict)
    before: Callable[[], object] = lambda: None
    codes: Sequence[int] = (0,)
    input: Path = Path(os.devnull)

    def __call__(self) -> float:
        self.before()
        os.chdir(self.folder)
        env = {**os.environ, **self.env}
        # A pipe, since some programs notice /dev/null and skip their work.
        reader, writer = os.pipe()
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, str(self.input), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writer, 1),
            (os.POSIX_SPAWN_DUP2, writer, 2),
        ]
        program = shutil.which(self.words[0]) or self.words[0]
        start = time.perf_counter()
        pid = os.posix_spawn(program, self.words, env, file_actions=streams)
        os.close(writer)
        tail = b""
        while chunk := os.read(reader, 1 << 20):
            tail = chunk
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        elapsed = time.perf_counter() - start
        os.close(reader)
        if code not in self.codes:
            sys.exit(f"{' '.join(self.words[:8])} exited with {code}: {tail[-500:]!r}")
        return elapsed

    def output(self) -> str:
        self.before()
        env = {**os.environ, **self.env}
        run = subprocess.run(self.words, cwd=self.folder, env=env, input=self.input.read_bytes(), capture_output=True)
        return run.stdout.decode(errors="replace")

    def peak_mb(self) -> float:
        """By GNU time: a child of Python would start with Python's own high-water mark."""
        self.before()
        words = ["/usr/bin/time", "-f", "\n%M", *self.words]
        env, nothing = {**os.environ, **self.env}, subprocess.DEVNULL
        run = subprocess.run(words, cwd=self.folder, env=env, stdin=nothing, stdout=nothing, stderr=subprocess.PIPE)
        return int(run.stderr.split()[-1]) / 1024


class Server:
    """An MCP server on stdio, past its handshake."""

    def __init__(self, command: Command) -> None:
        pipe, env = subprocess.PIPE, {**os.environ, **command.env}
        self.process = subprocess.Popen(command.words, cwd=command.folder, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.sent = 0
        client = {"name": "bench", "version": "0"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: dict[str, Any]) -> bytes:
        assert self.process.stdout
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params})
        return self.process.stdout.readline()

    def timer(self, tool: str, arguments: dict[str, Any]) -> Callable[[], float]:
        def call() -> float:
            start = time.perf_counter()
            reply = self.request("tools/call", {"name": tool, "arguments": arguments})
            elapsed = time.perf_counter() - start
            if json.loads(reply).get("result", {"isError": True}).get("isError"):
                sys.exit(f"{tool} {arguments} failed: {reply[:500]!r}")
            return elapsed

        return call

    def resident_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()


def race(timers: Mapping[str, Callable[[], float] | None], seconds: float = 1.0, least: int = 3) -> dict[str, float]:
    """The median time of each. They take turns, so that a busy moment hits all alike, until each has
    run `least` times and for `seconds`. A first run only warms up, unless it is itself that long."""
    times: dict[str, list[float]] = {name: [] for name, timer in timers.items() if timer}
    is_first = True
    while due := [name for name, runs in times.items() if len(runs) < least or (sum(runs) < seconds and len(runs) < 300)]:
        for name in due:
            timer = timers[name]
            assert timer
            elapsed = timer()
            if not is_first or elapsed > seconds:
                times[name].append(elapsed)
        is_first = False
    return {name: statistics.median(runs) for name, runs in times.items()}


def ms(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f}"


def against(theirs: float | None, ours: float) -> str:
    """A peer's time, and how many times ours that is."""
    return "-" if theirs is None else f"{ms(theirs)} ({theirs / ours:,.{1 if theirs < ours * 20 else 0}f}x)"


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(head)} |\n|{' --- |' * len(head)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
