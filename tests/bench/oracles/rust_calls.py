"""Prints the calls of a Rust package as rust-analyzer resolves them, in the format of ../calls.py.

    python3 rust_calls.py CORPUS > TRUTH

It needs cargo, and rust-analyzer on PATH or in RUST_ANALYZER. The standard library's sources come
from rustup's `rust-src`, or from RUST_SRC_PATH. The package is read with its default features and
its tests, but without its dependencies, so nothing is downloaded or built.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# These numbers are from scip.proto.
INDEX_DOCUMENTS: int = 2
DOCUMENT_PATH, DOCUMENT_OCCURRENCES = 1, 2
OCCURRENCE_RANGE, OCCURRENCE_SYMBOL, OCCURRENCE_ROLES = 1, 2, 3
DEFINITION_ROLE: int = 1
# This is protobuf's wire type for a number. The other fields of an index start with their length.
VARINT: int = 0

# A method's symbol ends in `impl#[Type]name().`, `impl#[Type][Trait]name().` or `Trait#name().`.
IMPL_METHOD: re.Pattern[str] = re.compile(r"impl#\[(`[^`]*`|\w+)\](?:\[(`[^`]*`|\w+)\])?\w+\(\)\.$")
TRAIT_METHOD: re.Pattern[str] = re.compile(r"(\w+)#\w+\(\)\.$")


@dataclass
class Occurrence:
    file: str
    line: int
    col: int
    name: str
    symbol: str
    is_definition: bool
    is_call: bool

    def place(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line}


def read_varint(data: bytes, offset: int) -> tuple[int, int]:
    """The number, and the offset after it."""
    value, shift = 0, 0
    while True:
        byte = data[offset]
        value |= (byte & 0x7F) << shift
        offset, shift = offset + 1, shift + 7
        if byte < 0x80:
            return value, offset


def read_packed(data: bytes) -> Iterator[int]:
    offset = 0
    while offset < len(data):
        value, offset = read_varint(data, offset)
        yield value


def read_message(data: bytes) -> dict[int, list[Any]]:
    """The values of a protobuf message, by field number."""
    fields: dict[int, list[Any]] = defaultdict(list)
    offset = 0
    while offset < len(data):
        tag, offset = read_varint(data, offset)
        value, offset = read_varint(data, offset)
        if tag & 7 == VARINT:
            fields[tag >> 3].append(value)
        else:
            fields[tag >> 3].append(data[offset : offset + value])
            offset += value
    return fields


def output(folder: Path, *words: str) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def default_features(features: dict[str, list[str]]) -> list[str]:
    enabled = ["default"]
    for feature in enabled:
        enabled.extend(implied for implied in features.get(feature, []) if implied in features and implied not in enabled)
    return enabled


def describe_project(folder: Path) -> dict[str, Any]:
    """The rust-project.json of the package's libraries and programs."""
    crates = []
    for package in json.loads(output(folder, "cargo", "metadata", "--format-version=1", "--no-deps", "--offline"))["packages"]:
        cfg = ["test", "debug_assertions", *(f'feature="{name}"' for name in default_features(package["features"]))]
        for target in package["targets"]:
            if {"lib", "rlib", "bin"}.intersection(target["kind"]):
                names = {"display_name": target["name"], "version": package["version"], "root_module": target["src_path"]}
                crates.append({**names, "edition": target["edition"], "cfg": cfg, "deps": []})
    sysroot = output(folder, "rustc", "--print", "sysroot")
    library = os.environ.get("RUST_SRC_PATH", f"{sysroot}/lib/rustlib/src/rust/library")
    if not Path(library).is_dir():
        sys.exit("The standard library's sources are missing: install rust-src, or set RUST_SRC_PATH.")
    return {"sysroot": sysroot, "sysroot_src": library, "crates": crates}


def make_index(corpus: Path) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(corpus, Path(scratch, "copy"))
        (copy / "rust-project.json").write_text(json.dumps(describe_project(copy)))
        output(copy, os.environ.get("RUST_ANALYZER", "rust-analyzer"), "scip", ".")
        return (copy / "index.scip").read_bytes()


def function_occurrences(corpus: Path, document: dict[int, list[Any]]) -> Iterator[Occurrence]:
    file = document[DOCUMENT_PATH][0].decode()
    lines = (corpus / file).read_bytes().split(b"\n")
    for fields in map(read_message, document[DOCUMENT_OCCURRENCES]):
        symbol = fields[OCCURRENCE_SYMBOL][0].decode()
        row, start, *_, end = read_packed(fields[OCCURRENCE_RANGE][0])
        name = lines[row][start:end].decode(errors="replace")
        # An operator also refers to a function, but not by its name.
        if symbol.endswith("().") and name.isidentifier():
            is_definition = any(roles & DEFINITION_ROLE for roles in fields[OCCURRENCE_ROLES])
            is_call = not is_definition and lines[row][end:].startswith((b"(", b"::<"))
            yield Occurrence(file, row + 1, start + 1, name, symbol, is_definition, is_call)


def type_name(written: str) -> str | None:
    """The name of a type without its reference and arguments. A tuple or a slice has none."""
    match = re.match(r"`?&?(?:'\w+ )?(?:mut |dyn )?(?:\w+::)*(\w+)", written)
    return match[1] if match else None


def definition_row(definition: Occurrence, definitions: list[Occurrence]) -> dict[str, Any]:
    row: dict[str, Any] = {"def": definition.place(), "name": definition.name}
    if match := TRAIT_METHOD.search(definition.symbol):
        row.update(parent=match[1], overrides=[])
    elif match := IMPL_METHOD.search(definition.symbol):
        row.update(parent=type_name(match[1]), overrides=[])
        if match[2]:
            declared = f"{type_name(match[2])}#{definition.name}()."
            row["overrides"] = [other.place() for other in definitions if other.symbol.endswith((f"/{declared}", f" {declared}"))] or [declared]
    return row


def external_name(symbol: str) -> str:
    """A trait's method is named without its module, which the symbol of an `impl` does not tell."""
    match = TRAIT_METHOD.search(symbol)
    return match[0] if match else symbol.split(" ", 4)[-1]


def main() -> None:
    corpus = Path(sys.argv[1]).resolve()
    documents = map(read_message, read_message(make_index(corpus))[INDEX_DOCUMENTS])
    occurrences = [occurrence for document in documents for occurrence in function_occurrences(corpus, document)]
    definitions = [occurrence for occurrence in occurrences if occurrence.is_definition]
    by_symbol: dict[str, list[Occurrence]] = defaultdict(list)
    for definition in definitions:
        by_symbol[definition.symbol].append(definition)
        print(json.dumps(definition_row(definition, definitions)))
    for call in occurrences:
        targets = by_symbol[call.symbol]
        # Nested functions of one name share a symbol, so their calls have no known target.
        if call.is_call and len(targets) <= 1:
            target: dict[str, Any] = {"target": targets[0].place()} if targets else {"target": "external", "symbol": external_name(call.symbol)}
            print(json.dumps({**call.place(), "col": call.col, "name": call.name, **target}))


if __name__ == "__main__":
    main()
