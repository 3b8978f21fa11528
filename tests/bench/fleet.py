"""Times the update of one module in fifty projects and in a thousand."""

from __future__ import annotations

import itertools
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import GROVE, Command, against, ms, race, table
from team import TEXT, write

FEW, MANY, TARGET = 50, 1000, 25


def publish(folder: Path) -> None:
    """Five rules, two skills and a server. Each tag has another text in one rule, and another argument."""
    for n in range(5):
        write(folder / f"rules/r{n}.md", TEXT)
    for n in range(2):
        write(folder / f"skills/k{n}/SKILL.md", f"---\nname: k{n}\ndescription: Use it for job {n}.\n---\n\n{TEXT}")
    git = ["git", "-C", str(folder), "-c", "user.name=Bench", "-c", "user.email=bench@example.test"]
    for tag in ("v1", "v2"):
        write(folder / "rules/r0.md", f"{TEXT}- This is {tag}.\n")
        write(folder / "module.json", f'{{"servers": {{"db": {{"command": "db-mcp", "args": ["{tag}"]}}}}}}')
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", tag], ["tag", tag]):
            subprocess.run([*git, *words], check=True)


def timers(root: Path, source: Path, size: int) -> dict[str, Callable[[], float]]:
    names = [f"p{n}" for n in range(size)]
    for name in names:
        write(root / name / ".grove/config.json", '{"mode": "team", "harnesses": ["claude-code", "codex", "cursor"]}')
    Command([GROVE, "module", "add", "platform", source.as_uri(), *names, "--ref", "v1"], root)()
    update = [GROVE, "module", "update", "platform", *names, "--ref"]
    plan, tags = Command([*update, "v2", "--dry-run"], root), itertools.cycle(["v2", "v1"])
    print(f"The plan for {size} projects has {len(plan.output().splitlines())} lines.")
    return {"Plan": plan, "Apply": lambda: Command([*update, next(tags)], root)()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["XDG_STATE_HOME"] = f"{folder}/state"
        publish(scratch / "module")
        fleets = {str(size): timers(scratch / str(size), scratch / "module", size) for size in (FEW, MANY)}
        times = {job: race({size: jobs[job] for size, jobs in fleets.items()}) for job in ("Plan", "Apply")}
        os.chdir(scratch.parent)

    rows = [[job, ms(t[str(FEW)]), against(t[str(MANY)], t[str(FEW)])] for job, t in times.items()]
    table("Updating a module, in ms", ["Job", f"{FEW} projects", f"{MANY} projects"], rows)
    print()
    for job, t in times.items():
        print(f"{job}: the target of at most {TARGET}x is {'met' if t[str(MANY)] <= t[str(FEW)] * TARGET else 'MISSED'}.")


if __name__ == "__main__":
    main()
