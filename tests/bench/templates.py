"""How many templates, components and notebooks grove reads without an error.

    templates.py FOLDER...

The files are taken to be valid. Each that `check` refuses, or of which `outline` says that a part
was not read, goes to stderr.
"""

from __future__ import annotations

import subprocess
import sys
from collections import Counter
from pathlib import Path

from harness import GROVE, table

SUFFIXES: tuple[str, ...] = (".astro", ".cshtml", ".erb", ".html", ".ipynb", ".razor", ".svelte", ".vue")


def fault(folder: Path, file: Path) -> str | None:
    for tool in ("check", "outline"):
        done = subprocess.run([GROVE, tool, file, "--json"], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode != 0 or done.stderr:
            return " ".join((done.stderr or done.stdout).split())[:200]
    return None


def main() -> None:
    files: Counter[tuple[str, str]] = Counter()
    clean: Counter[tuple[str, str]] = Counter()
    for folder in (Path(argument).resolve() for argument in sys.argv[1:]):
        for file in sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES):
            key = (folder.name, file.suffix)
            files[key] += 1
            if found := fault(folder, file):
                print(f"{file}: {found}", file=sys.stderr)
            else:
                clean[key] += 1
    rows = ([*key, str(count), str(clean[key])] for key, count in files.items())
    table("Templates", ["folder", "kind", "files", "read without an error"], rows)


if __name__ == "__main__":
    main()
