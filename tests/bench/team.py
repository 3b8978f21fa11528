"""Times a team's servers, rules and skills for all agents: beside the peers, and at ten times the size.

Peers: RULER and RULESYNC. Each gets the same resources, for those of grove's agents that it knows.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import GROVE, Command, against, ms, peer, race, table

SERVERS, RULES, SKILLS = 20, 30, 30
AGENTS: str = "claude-code codex gemini opencode copilot qwen vscode zed cursor windsurf amp kiro junie roo"
RULER_AGENTS: str = "claude,codex,gemini-cli,opencode,copilot,qwen,zed,cursor,windsurf,amp,kiro,junie,roo"
RULESYNC_AGENTS: str = "claudecode,codexcli,opencode,copilot,copilotcli,qwencode,zed,cursor,devin,amp,kiro,junie,roo"
TEXT: str = "- Run `make test` before a commit, and *never* edit [generated](gen/) code.\n" * 8
TARGETS: dict[str, int] = {"Nothing to change": 20, "First apply": 2}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def servers(scale: int) -> dict[str, dict[str, object]]:
    """Every other one is remote. None has a variable, which not all agents could be given."""
    return {
        f"s{n}": {"url": f"https://s{n}.example/mcp"} if n % 2 else {"command": "npx", "args": ["-y", f"s{n}"], "env": {"LOG": "warn"}}
        for n in range(SERVERS * scale)
    }


def sources(folder: Path, scale: int, front_matter: Callable[[int, str | None], str]) -> None:
    """Every other rule is scoped, and each skill has three files."""
    for n in range(RULES * scale):
        write(folder / f"rules/r{n}.md", f"{front_matter(n, f'src/m{n}/**' if n % 2 else None)}# Rule {n}\n\n{TEXT}")
    for n in range(SKILLS * scale):
        write(folder / f"skills/k{n}/SKILL.md", f"---\nname: k{n}\ndescription: Use it for job {n}.\n---\n\n{TEXT * 3}")
        write(folder / f"skills/k{n}/reference.md", TEXT * 3)
        write(folder / f"skills/k{n}/scripts/run.sh", f"#!/bin/sh\necho {n}\n")


def for_grove(root: Path, scale: int) -> None:
    sources(root / ".grove", scale, lambda _, glob: f'---\npaths: ["{glob}"]\n---\n' if glob else "")
    config = {"mode": "team", "harnesses": AGENTS.split(), "servers": servers(scale), "rules": [".grove/rules"], "skills": [".grove/skills"]}
    write(root / ".grove/config.json", json.dumps(config, indent=2))


def for_ruler(root: Path, scale: int) -> None:
    sources(root / ".ruler", scale, lambda *_: "")

    def field(value: object) -> str:
        return '{ LOG = "warn" }' if isinstance(value, dict) else json.dumps(value)

    tables = [f"[mcp_servers.{name}]\n" + "".join(f"{k} = {field(v)}\n" for k, v in s.items()) for name, s in servers(scale).items()]
    write(root / ".ruler/ruler.toml", "\n".join(tables))


def for_rulesync(root: Path, scale: int) -> None:
    sources(root / ".rulesync", scale, lambda n, glob: f'---\nroot: {json.dumps(n == 0)}\nglobs: ["{glob or "**/*"}"]\n---\n')
    write(root / ".rulesync/mcp.json", json.dumps({"mcpServers": servers(scale)}))


def timers(root: Path, words: list[str], fill: Callable[[Path, int], None], scale: int) -> dict[str, Command]:
    def start(folder: Path) -> None:
        os.chdir(root.parent)
        shutil.rmtree(folder, ignore_errors=True)
        (folder / ".git").mkdir(parents=True)
        fill(folder, scale)
        # Otherwise the first flush of the run would wait for these files too.
        os.sync()

    settled, fresh = root.with_suffix(".settled"), root.with_suffix(".fresh")
    start(settled)
    Command(words, settled)()
    assert "s1.example" in (settled / ".mcp.json").read_text() and (settled / ".claude/skills/k0/SKILL.md").exists(), words
    return {"Nothing to change": Command(words, settled), "First apply": Command(words, fresh, before=lambda: start(fresh))}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["XDG_STATE_HOME"] = f"{folder}/state"
        programs = {
            "grove": timers(scratch / "grove", [GROVE, "apply"], for_grove, 1),
            "grove, ten times as much": timers(scratch / "tenfold", [GROVE, "apply"], for_grove, 10),
        }
        if ruler := peer("RULER", "ruler"):
            programs["ruler"] = timers(scratch / "ruler", [ruler, "apply", "--agents", RULER_AGENTS], for_ruler, 1)
        if rulesync := peer("RULESYNC", "rulesync"):
            words = [rulesync, "generate", "--targets", RULESYNC_AGENTS, "--features", "rules,mcp,skills"]
            programs["rulesync"] = timers(scratch / "rulesync", words, for_rulesync, 1)
        times = {job: race({name: jobs[job] for name, jobs in programs.items()}) for job in TARGETS}

    rows = [[job, ms(t["grove"]), *(against(t[name], t["grove"]) for name in list(programs)[1:])] for job, t in times.items()]
    table(f"{SERVERS} servers, {RULES} rules and {SKILLS} skills for all agents, in ms", ["Job", *programs], rows)
    print()
    for job, t in times.items():
        peers = [t[name] / t["grove"] for name in ("ruler", "rulesync") if name in t]
        if peers:
            print(f"{job}: the target of {TARGETS[job]}x the faster peer is {'met' if min(peers) >= TARGETS[job] else 'MISSED'}.")
        print(f"{job}: the target of at most 10x for ten times as much is {'met' if t['grove, ten times as much'] <= t['grove'] * 10 else 'MISSED'}.")


if __name__ == "__main__":
    main()
