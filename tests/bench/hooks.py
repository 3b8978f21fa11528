"""Times the token ceiling's hook beside `grove --version`, on a short transcript and on one of 100 MB."""

from __future__ import annotations

import itertools
import json
import os
import shlex
import tempfile
from pathlib import Path

from harness import GROVE, Command, against, ms, race, table
from team import for_grove

TARGET: int = 2
NUMBERS = itertools.count()


def answer() -> str:
    """One answer of Claude Code's, and a tool's result of 4 KB."""
    usage = {"input_tokens": 3, "cache_creation_input_tokens": 900, "cache_read_input_tokens": 90_000, "output_tokens": 80}
    lines = [{"type": "assistant", "message": {"id": f"m{next(NUMBERS)}", "usage": usage}}, {"type": "user", "message": {"content": "text " * 800}}]
    return "".join(json.dumps(line) + "\n" for line in lines)


def hook(root: Path, megabytes: float) -> Command:
    """Each call finds one more answer, as in a session."""
    transcript, call = root / f"../{megabytes}.jsonl", root / f"../{megabytes}.json"

    def grow(size: float = 0) -> None:
        with transcript.open("a") as file:
            file.write(answer())
            while file.tell() < size:
                file.write(answer())

    grow(megabytes * 1e6)
    call.write_text(json.dumps({"cwd": str(root), "transcript_path": str(transcript), "tool_input": {"command": "ls"}}))
    return Command([GROVE, "hook", "ceiling", "claude-code"], root, before=grow, input=call)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        os.environ |= {"XDG_CACHE_HOME": f"{folder}/cache", "XDG_STATE_HOME": f"{folder}/state"}
        os.environ.pop("CLAUDE_PROJECT_DIR", None)
        # A team's project, whose config has a long record.
        for_grove(root, 1)
        for words in ("config set limits.safety.tokenCeilingPerAgent 900M", "apply"):
            Command([GROVE, *shlex.split(words)], root)()
        long = hook(root, 100)
        first = long()
        times = race({"--version": Command([GROVE, "--version"], root), "10 KB": hook(root, 0.01), "100 MB": long}, seconds=2)
        Command([GROVE, "config", "set", "limits.safety.tokenCeilingPerAgent", "1M"], root)()
        assert "token_limit_exceeded" in long.output(), "the hook has counted nothing"
        os.chdir(Path(folder).parent)

    bare = times.pop("--version")
    rows = [["`grove --version`", ms(bare)], *([f"The hook, on {size}", against(time, bare)] for size, time in times.items())]
    table("The ceiling's hook, in ms", ["Job", "ms"], [*rows, ["Its first call on 100 MB", ms(first)]])
    print(f"\nThe target of at most {TARGET}x is {'met' if max(times.values()) <= bare * TARGET else 'MISSED'}.")


if __name__ == "__main__":
    main()
