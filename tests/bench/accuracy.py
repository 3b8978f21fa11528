"""Compares grove's answers with those of independent parsers.

    DJANGO=dir TOKIO=dir LANGUAGES=dir python3 tests/bench/accuracy.py [ast] [syn] [ctags] [sizes] [-v]

LANGUAGES holds one code base in each of its folders. `sizes` needs GROVE_05, and in
GROVE_05_HOME a home folder with its grammars. `-v` prints the differences.
"""

from __future__ import annotations

import ast
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import GROVE, REPOSITORY, Command, Server, peer, table

# File, line and name.
Site = tuple[str, int, str]
VERBOSE: bool = "-v" in sys.argv
JEDI_SAMPLE: int = int(os.environ.get("JEDI_SAMPLE", 300))
SEED: int = int(os.environ.get("SEED", 3))
METHOD_MARKERS: set[str] = {"property", "staticmethod", "classmethod"}

# What Universal Ctags lists that is no definition by grove's rules.
CTAGS_OTHER_KINDS: set[str] = {"package", "packageName", "local", "alias", "heredoc", "unknown", "implementation", "library", "test"}
CTAGS_LANGUAGES: str = "C,C++,C#,Elixir,Go,Java,JavaScript,Julia,Kotlin,Lua,PHP,Ruby,Sh,TypeScript"


def grove(folder: Path, *words: str) -> list[dict[str, Any]]:
    return json.loads(Command([GROVE, *words, "--json"], folder).output() or "[]")


def files(folder: Path, suffix: str) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob(f"*{suffix}"))


def grove_sites(folder: Path, suffix: str) -> tuple[Counter[Site], Counter[Site]]:
    """The definitions, and the calls."""
    rows = [row for row in grove(folder, "symbols", ".", "--refs") if row["file"].endswith(suffix)]
    sites = [Counter((row["file"], row["line"], row["name"]) for row in rows if row["is_definition"] == wanted) for wanted in (True, False)]
    return sites[0], sites[1]


def score(what: str, truth: Counter[Site], ours: Counter[Site]) -> list[str]:
    if VERBOSE:
        print(what, "missed", sorted(truth - ours)[:40], "\nextra", sorted(ours - truth)[:40], file=sys.stderr)
    both = (truth & ours).total()
    return [what, f"{truth.total():,}", f"{both / truth.total():.2%}", f"{both / ours.total():.2%}"]


def flagged(folder: Path, paths: list[str]) -> list[str]:
    with Server(Command([GROVE, "serve"], folder)) as server:
        replies = {path: server.request("tools/call", {"name": "check", "arguments": {"file": path}}) for path in paths}
    faulty = {path: reply for path, reply in replies.items() if b"no syntax errors" not in reply and b'"isError":true' not in reply}
    if VERBOSE:
        for reply in list(faulty.values())[:8]:
            print(json.loads(reply)["result"]["content"][0]["text"][:200], file=sys.stderr)
    return list(faulty)


def python_definitions(node: ast.AST, is_local: bool = False) -> Iterator[tuple[int, str]]:
    for child in ast.iter_child_nodes(node):
        is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
        if is_function or isinstance(child, ast.ClassDef):
            yield child.lineno, child.name  # type: ignore[attr-defined]
            yield from python_definitions(child, is_function)
            continue
        if isinstance(child, ast.Assign | ast.AnnAssign) and not is_local:
            targets = child.targets if isinstance(child, ast.Assign) else [child.target]
            names = (name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name))
            yield from ((name.lineno, name.id) for name in names if isinstance(name.ctx, ast.Store))
        yield from python_definitions(child, is_local)


def python_callees(node: ast.AST) -> list[ast.expr]:
    """What a node calls. A bare decorator is called too, unless it only marks a kind of method."""
    if isinstance(node, ast.Call):
        return [node.func]
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return [decorator for decorator in decorators if not (isinstance(decorator, ast.Name) and decorator.id in METHOD_MARKERS)]


def python_calls(tree: ast.AST) -> Iterator[tuple[int, int, str]]:
    """The line, the byte column from 0, and the name."""
    for node in ast.walk(tree):
        for callee in python_callees(node):
            if isinstance(callee, ast.Name | ast.Attribute):
                name = callee.id if isinstance(callee, ast.Name) else callee.attr
                yield callee.end_lineno or 0, (callee.end_col_offset or 0) - len(name.encode()), name


def against_ast(folder: Path) -> None:
    trees = {path: ast.parse((folder / path).read_bytes()) for path in files(folder, ".py")}
    definitions = Counter((path, *found) for path, tree in trees.items() for found in python_definitions(tree))
    calls = Counter((path, line, name) for path, tree in trees.items() for line, _, name in python_calls(tree))
    ours = grove_sites(folder, ".py")
    title = f"Python's ast on {folder.name}; check flags {len(flagged(folder, list(trees)))} of {len(trees)} files"
    table(title, ["", "count", "found", "right"], [score("definitions", definitions, ours[0]), score("calls", calls, ours[1])])


def against_syn(folder: Path) -> None:
    paths = files(folder, ".rs")
    build = ["cargo", "build", "-q", "--example", "syn_items", "--features", "syn-oracle", "--target-dir", "target"]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    oracle = REPOSITORY / "target/debug/examples/syn_items"
    truth: dict[str, Counter[Site]] = defaultdict(Counter)
    for line in subprocess.run([oracle, *paths], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        what, path, number, name = line.split("\t")
        truth[what][path, int(number), name] += 1
    items, calls = grove_sites(folder, ".rs")
    calls = Counter({site: times for site, times in calls.items() if (*site[:2], "") not in truth["template"]})
    title = f"syn on {folder.name}; check flags {len(flagged(folder, paths))} of {len(paths)} files"
    table(title, ["", "count", "found", "right"], [score("items", truth["item"], items), score("calls", truth["call"], calls)])
    for name in ("TcpStream", "JoinHandle", "tokio::spawn"):
        print(f"definition {name}:", [row["id"] for row in grove(folder, "definition", name)[:1]])


def plain(name: str) -> str:
    """Without what the two spell differently: qualifiers, type parameters, sigils and spaces."""
    return re.split(r"[.:\\]", name.split("{")[0].replace(" ", ""))[-1].strip("@$=")


def is_definition(tag: dict[str, Any]) -> bool:
    """By grove's rules, which leave out local variables, lambdas and the keys of object literals."""
    kind, line = tag.get("kind"), str(tag.get("pattern"))
    is_local = kind in ("variable", "constant") and tag.get("scopeKind") in ("function", "method")
    is_script = tag["path"].endswith((".js", ".ts"))
    is_key = is_script and (kind in ("property", "field") or (kind == "class" and "class " not in line))
    return not (kind in CTAGS_OTHER_KINDS or is_local or is_key or tag["name"] == "<lambda>" or "require(" in line)


def against_ctags(parent: Path) -> None:
    if not (ctags := peer("CTAGS", "ctags")):
        return
    rows = []
    for folder in sorted(parent.iterdir()):
        ours = grove(folder, "symbols", ".")
        language = Counter(row["id"].split(":")[0] for row in ours).most_common(1)[0][0]
        ours = [row for row in ours if row["id"].startswith(f"{language}:")]
        paths = sorted({row["file"] for row in ours})
        options = ["--output-format=json", "--fields=+n", "--extras=-{anonymous}", f"--languages={CTAGS_LANGUAGES}", "-f", "-"]
        tags = [json.loads(line) for line in Command([ctags, *options, *paths], folder).output().splitlines() if line.startswith("{")]
        # The two may choose different lines of a header.
        known = {(row["file"], row["line"] + shift, plain(row["name"])) for row in ours for shift in range(-3, 4)}
        tags = [tag for tag in tags if is_definition(tag)]
        missed = [tag for tag in tags if (tag["path"], tag["line"], plain(tag["name"])) not in known]
        if VERBOSE:
            print("==", folder.name, Counter(tag["kind"] for tag in missed), file=sys.stderr)
            for tag in random.Random(SEED).sample(missed, min(10, len(missed))):
                print(f"  {tag['path']}:{tag['line']} {tag['kind']} {tag['name']} {str(tag.get('pattern'))[:80]}", file=sys.stderr)
        share = f"{1 - len(missed) / len(tags):.1%}" if tags else "-"
        rows.append([language, folder.name, f"{len(ours):,}", f"{len(tags):,}", share, f"{len(flagged(folder, paths))} of {len(paths)}"])
    table("Universal Ctags", ["language", "code base", "grove's", "ctags'", "of those, found", "files that check flags"], sorted(rows))


def against_grove_05(folder: Path) -> None:
    """The bytes of the same MCP answers, on questions that both answer in full."""
    if not (old := peer("GROVE_05")):
        return
    urls = "django/urls"
    questions: list[tuple[str, dict[str, Any]]] = [
        ("outline", {"file": f"{urls}/resolvers.py"}),
        ("symbols", {"dir": urls}),
        ("symbols", {"dir": "django/db", "name": "get_queryset"}),
        ("callers", {"dir": urls, "name": "get_resolver"}),
        ("callers", {"dir": "django/db", "name": "_fetch_all"}),
        ("map", {"dir": urls}),
        ("definition", {"dir": "django/db", "name": "get_queryset"}),
        ("check", {"file": f"{urls}/base.py"}),
        ("source", {"file": f"{urls}/base.py", "name": "reverse"}),
    ]
    home = {"HOME": os.environ.get("GROVE_05_HOME", os.environ["HOME"])}
    old_server = Command(["unshare", "-rn", "env", "-u", "XDG_CACHE_HOME", old, "serve"], folder, home)
    with Server(Command([GROVE, "serve"], folder)) as ours, Server(old_server) as theirs:
        rows = []
        for tool, arguments in questions:
            replies = [json.loads(server.request("tools/call", {"name": tool, "arguments": arguments})) for server in (ours, theirs)]
            new, former = (len(reply["result"]["content"][0]["text"].encode()) for reply in replies)
            rows.append([f"{tool} {' '.join(arguments.values())}", f"{new:,}", f"{former:,}", f"{new / former:.0%}"])
    table("Bytes of a result", ["question", "grove", "grove 0.5", "share"], rows)


def main() -> None:
    jobs = {
        "ast": ("DJANGO", against_ast),
        "syn": ("TOKIO", against_syn),
        "ctags": ("LANGUAGES", against_ctags),
        "sizes": ("DJANGO", against_grove_05),
    }
    for variable, compare in [jobs[name] for name in sys.argv[1:] if name in jobs] or jobs.values():
        if folder := peer(variable):
            compare(Path(folder).resolve())


if __name__ == "__main__":
    main()
