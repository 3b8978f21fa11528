"""Times the resolver on generated cycles and very long chains, and shows how certain it is there.

    chains.py [LENGTH]

Each case has one call of `work`, in its main file. Every run starts with an empty cache.
"""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import GROVE, Command, ms, race, table

LENGTH: int = int(sys.argv[1]) if sys.argv[1:] else 10_000
PATIENCE_SECONDS: int = 60
# `timeout` exits with this code when the time is up.
TIMED_OUT: int = 124


@dataclass
class Language:
    """How a language writes each step of a case, as templates for `str.format`."""

    name: str
    suffix: str
    function: str
    imports: str
    exports: str
    renames: str
    base_class: str
    subclass: str
    variable: str
    instance: str


LANGUAGES: list[Language] = [
    Language(
        name="Python",
        suffix=".py",
        function="def work(): pass",
        imports="from {module} import {name}",
        exports="from {module} import {name}",
        renames="from {module} import {name} as {alias}",
        base_class="class {name}:\n    def work(self): pass",
        subclass="class {name}({base}): pass",
        variable="{name} = {value}",
        instance="{name}()",
    ),
    Language(
        name="TypeScript",
        suffix=".ts",
        function="export function work() {}",
        imports='import {{ {name} }} from "./{module}";',
        exports='export {{ {name} }} from "./{module}";',
        renames='export {{ {name} as {alias} }} from "./{module}";',
        base_class="class {name} {{ work() {{}} }}",
        subclass="class {name} extends {base} {{}}",
        variable="const {name} = {value};",
        instance="new {name}()",
    ),
]

# This holds the lines of each module. The last line of `main` has the call.
Modules = dict[str, list[str]]


def cases(language: Language) -> Iterator[tuple[str, Modules]]:
    steps = range(1, LENGTH + 1)
    base_class = language.base_class.format(name="C0")

    def export(module: str) -> list[str]:
        return [language.exports.format(module=module, name="work")]

    def call_through(module: str) -> Modules:
        return {"m0": [language.function], "main": [language.imports.format(module=module, name="work"), "work()"]}

    def call_on(name: str) -> list[str]:
        return [language.variable.format(name="receiver", value=language.instance.format(name=name)), "receiver.work()"]

    yield "cyclic imports", {"a": export("b"), "b": export("a"), **call_through("a")}

    cycle = [language.subclass.format(name="A", base="B"), language.subclass.format(name="B", base="A")]
    yield "cyclic inheritance", {"main": [base_class, *cycle, *call_on("A")]}

    yield "a chain of re-exports", {**{f"m{step}": export(f"m{step - 1}") for step in steps}, **call_through(f"m{LENGTH}")}

    # The last rename restores the name, so that the call is found even if the chain is not followed.
    names = ["work", *(f"alias{step}" for step in steps[:-1]), "work"]
    renames = {f"m{step}": [language.renames.format(module=f"m{step - 1}", name=names[step - 1], alias=names[step])] for step in steps}
    yield "a chain of renames", {**renames, **call_through(f"m{LENGTH}")}

    subclasses = [language.subclass.format(name=f"C{step}", base=f"C{step - 1}") for step in steps]
    yield "a chain of subclasses", {"main": [base_class, *subclasses, *call_on(f"C{LENGTH}")]}

    first = language.variable.format(name="v0", value=language.instance.format(name="C0"))
    variables = [language.variable.format(name=f"v{step}", value=f"v{step - 1}") for step in steps]
    yield "a chain of variables", {"main": [base_class, first, *variables, f"v{LENGTH}.work()"]}


def ask(folder: Path, cache: Path, *question: str) -> list[str]:
    """The time of a question, and the certainty of its first row."""
    words = ["timeout", str(PATIENCE_SECONDS), GROVE, *question, "--json"]
    command = Command(words, folder, {"XDG_CACHE_HOME": str(cache)}, lambda: shutil.rmtree(cache, ignore_errors=True), codes=(0, 1, TIMED_OUT))
    seconds = race({"ours": command}, least=1)["ours"]
    if seconds >= PATIENCE_SECONDS:
        return [f"over {ms(PATIENCE_SECONDS)}", "-"]
    rows = json.loads(command.output() or "[]")
    return [ms(seconds), rows[0].get("certainty", "-") if rows else "no row"]


def measure(language: Language) -> Iterator[list[str]]:
    for case, modules in cases(language):
        with tempfile.TemporaryDirectory() as scratch:
            folder, cache = Path(scratch, "project"), Path(scratch, "cache")
            folder.mkdir()
            texts = {module + language.suffix: "\n".join(lines) + "\n" for module, lines in modules.items()}
            for file, text in texts.items():
                (folder / file).write_text(text)
            main_file = f"main{language.suffix}"
            lines = texts[main_file].splitlines()
            at = f"{main_file}:{len(lines)}:{lines[-1].index('work') + 1}"
            yield [case, *ask(folder, cache, "callers", "work"), *ask(folder, cache, "definition", "--at", at)]


def main() -> None:
    for language in LANGUAGES:
        head = ["Case", "`callers`, ms", "Certainty", "`definition --at`, ms", "Certainty"]
        table(f"{language.name}: cycles, and chains {LENGTH:,} long", head, measure(language))


if __name__ == "__main__":
    main()
