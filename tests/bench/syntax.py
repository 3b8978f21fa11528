"""Compares `check` with CPython's parser and TypeScript's.

    TYPESCRIPT=node_modules/typescript syntax.py python|typescript|javascript FOLDER...

It draws 5,000 different files of up to 100 kB from the folders. Each is checked as it is, and with
one token deleted, doubled or replaced by another of the file. SEED changes the draw, and each
disagreement goes to stderr.
"""

from __future__ import annotations

import ast
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import GROVE, Command, Server, table

FILES: int = int(os.environ.get("FILES", 5000))
SEED: int = int(os.environ.get("SEED", 1))
MAX_BYTES: int = 100_000
SUFFIXES: dict[str, tuple[str, ...]] = {"python": (".py",), "typescript": (".ts", ".tsx"), "javascript": (".js", ".jsx", ".mjs", ".cjs")}


@dataclass
class Verdict:
    file: str
    line: int | None
    """Of the oracle's first error."""
    changed_line: int | None
    breaks_grammar: bool = False
    """TypeScript's parser accepts it, but its next pass reports a syntax error."""


def draw(folders: list[str], suffixes: tuple[str, ...], into: Path) -> list[Path]:
    """Copies, so that the server has them all in one project."""
    paths = sorted(Path(root, name) for folder in folders for root, _, names in os.walk(folder) for name in names if name.endswith(suffixes))
    random.Random(SEED).shuffle(paths)
    copies: dict[bytes, Path] = {}
    for path in paths:
        if len(copies) < FILES and path.is_file() and 0 < path.stat().st_size <= MAX_BYTES and (content := path.read_bytes()) not in copies:
            copies[content] = into / f"f{len(copies)}-{path.name}"
            copies[content].write_bytes(content)
    return list(copies.values())


def python_error(code: bytes) -> int | None:
    try:
        ast.parse(code)
    except SyntaxError as error:
        return error.lineno or 1
    except ValueError:
        return 1
    return None


def by_python(files: list[Path], folder: Path) -> Iterator[Verdict]:
    warnings.simplefilter("ignore")
    chance = random.Random(SEED)
    for file in files:
        line = python_error(file.read_bytes())
        yield Verdict(str(file), line, None)
        lines = io.StringIO(file.read_text("utf-8-sig", "replace")).readlines()
        found = [] if line else tokenize.generate_tokens(iter(lines).__next__)
        tokens = [token for token in found if token.string.strip() and token.type != tokenize.COMMENT]
        if tokens:
            own, other = chance.choice(tokens), chance.choice(tokens)
            start, end = (sum(map(len, lines[: row - 1])) + column for row, column in (own.start, own.end))
            text, copy = "".join(lines), folder / f"changed-{file.name}"
            copy.write_text(text[:start] + chance.choice(["", f"{own.string} {own.string}", other.string]) + text[end:])
            yield Verdict(str(copy), python_error(copy.read_bytes()), own.start[0])


def by_typescript(files: list[Path], folder: Path) -> Iterator[Verdict]:
    oracle = Path(__file__).with_name("oracles") / "typescript_syntax.js"
    words = ["node", str(oracle), os.path.abspath(os.environ["TYPESCRIPT"]), str(folder), str(SEED)]
    output = subprocess.run(words, input="\n".join(map(str, files)), text=True, stdout=subprocess.PIPE, check=True).stdout
    return (Verdict(**json.loads(line)) for line in output.splitlines())


def compare(server: Server, verdict: Verdict, counts: Counter[str]) -> None:
    result = json.loads(server.request("tools/call", {"name": "check", "arguments": {"file": verdict.file}}))["result"]
    answer = result["content"][0]["text"]
    if result.get("isError"):
        counts["refused"] += 1
        return
    first = "" if answer.startswith("no syntax errors") else answer.splitlines()[1].strip()
    sort = "changed" if verdict.changed_line else "real"
    counts[sort] += 1
    if bool(first) == bool(verdict.line):
        counts[f"{sort}, same verdict"] += 1
    elif verdict.breaks_grammar:
        counts[f"{sort}, rejected by grove and by the pass after the parser"] += 1
    else:
        print(f"{sort} {verdict.file}: oracle {verdict.line}, grove {first or None}", file=sys.stderr)
    if first and verdict.line and verdict.changed_line:
        line = int(first.split(":")[0])
        counts["both reject"] += 1
        is_left_open = "never closed" in first and line <= verdict.changed_line
        if line in (verdict.line, verdict.changed_line) or is_left_open:
            counts["both reject, placed"] += 1
        else:
            print(f"place {verdict.file}: oracle {verdict.line}, changed {verdict.changed_line}, grove {first}", file=sys.stderr)


def main() -> None:
    language, *folders = sys.argv[1:]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        files = draw(folders, SUFFIXES[language], folder)
        with Server(Command([GROVE, "serve"], folder)) as server:
            for verdict in (by_python if language == "python" else by_typescript)(files, folder):
                compare(server, verdict, counts)
    table(language, ["files", "count"], ([sort, f"{count:,}"] for sort, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
