"""Times the reconciler's commands: beside the peers, on many projects, and on large files.

Peers: GROVE_05 with GROVE_05_HOME (a home folder that has its grammars), and RULER.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import GROVE, Command, against, ms, peer, race, table

EMPTY: str = "an empty process"
NO_OP_TARGET: int = 4
NOTES: str = "## Testing\n\nRun `make test` before a commit, and *never* edit [generated](gen/) code.\n\n```sh\nmake test\n```\n\n"


def project(folder: Path, scale: int = 1) -> Path:
    """At scale 1, a CLAUDE.md of 4 KB and a .mcp.json with five servers."""
    (folder / ".git").mkdir(parents=True)
    (folder / "main.py").write_text("x = 1\n")
    (folder / "CLAUDE.md").write_text(NOTES * 40 * scale)
    servers = {f"s{n}": {"command": "npx", "args": ["-y", f"server-{n}"]} for n in range(5 * scale)}
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": servers}, indent=2))
    return folder


def nothing_to_change(scratch: Path) -> None:
    init = ["init", "--as", "mcp", "--agents", "claude-code"]
    commands = {"grove": Command([GROVE, *init], project(scratch / "ours"))}
    if old := peer("GROVE_05"):
        commands["grove 0.5"] = Command([old, *init], project(scratch / "old"), {"HOME": os.environ["GROVE_05_HOME"]})
    if ruler := peer("RULER", "ruler"):
        folder = project(scratch / "ruler")
        (folder / ".ruler").mkdir()
        (folder / ".ruler/AGENTS.md").write_text(NOTES * 40)
        (folder / ".ruler/ruler.toml").write_text('[mcp_servers.grove]\ncommand = "grove"\nargs = ["serve"]\n')
        commands["ruler"] = Command([ruler, "apply", "--agents", "claude"], folder)
    commands[EMPTY] = Command(["true"], scratch)
    for name, command in commands.items():
        command()
        assert name == EMPTY or "grove" in (command.folder / ".mcp.json").read_text(), name
    times = race(commands, seconds=3)
    rows = [[name, against(times[name], times[EMPTY]), f"{command.peak_mb():.1f}"] for name, command in commands.items()]
    table("A run with nothing to change", ["Program", "ms", "Peak MB"], rows)
    ratio = times["grove"] / times[EMPTY]
    verdict = "met" if ratio <= NO_OP_TARGET else "MISSED"
    print(f"grove takes {ratio:.1f}x as long as {EMPTY}; the target of at most {NO_OP_TARGET}x is {verdict}.\n")


def every_command(scratch: Path) -> None:
    scales = [1, 10, 100, 1000]
    folders = [project(scratch / f"scale-{scale}", scale) for scale in scales]

    def rows() -> Iterator[list[str]]:
        for words, before in [
            ("init", "destroy --yes"),
            ("init --agents all", "destroy --yes"),
            ("apply --as mcp-llm", "init --as mcp --agents claude-code"),
            ("destroy --yes", "init"),
            ("plan --as skill", "init"),
            ("plan", "init"),
            ("doctor", "init"),
            ("config show", "init"),
            ("config set explore.tap on", "config unset explore.tap"),
        ]:
            path = {"PATH": f"{Path(GROVE).parent}{os.pathsep}{os.environ['PATH']}"}
            timers = {str(f): Command([GROVE, *words.split()], f, path, Command([GROVE, *before.split()], f)) for f in folders}
            yield [f"`{words}`", *map(ms, race(timers, seconds=0.3).values())]

    table("Each command, in ms, by the size of the host files", ["Command", *(f"{scale:,}x" for scale in scales)], rows())


def many_projects(scratch: Path) -> None:
    model = project(scratch / "model")
    Command([GROVE, "init"], model)()
    fleet, names = scratch / "fleet", [f"p{n}" for n in range(10_000)]
    for name in names:
        shutil.copytree(model, fleet / name)
    loop = ["sh", "-c", 'for p; do "$0" plan --detailed-exitcode "$p" || exit; done', GROVE, *names[:1000]]
    timers: dict[str, Callable[[], float]] = {
        f"{count:,} in one call": Command([GROVE, "plan", "--detailed-exitcode", *names[:count]], fleet) for count in (1000, 10_000)
    }
    times = race({**timers, "1,000 in a shell loop": Command(loop, fleet)})
    table("Planning many projects", ["Projects", "ms"], [[name, against(t, times["1,000 in one call"])] for name, t in times.items()])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = f"{folder}/state"
        for benchmark in (nothing_to_change, every_command, many_projects):
            benchmark(Path(folder))


if __name__ == "__main__":
    main()
