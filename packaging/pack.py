#!/usr/bin/env python3
"""Packs a built `grove` and `grove-explore` as a wheel and as an npm package.

Both packages hold the binaries and no script, so installing one runs and downloads nothing, and
no interpreter starts before grove does.
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import io
import json
import re
import sys
import tarfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY: Path = Path(__file__).resolve().parents[1]
CRATE: dict[str, Any] = tomllib.loads((REPOSITORY / "Cargo.toml").read_text(encoding="utf-8"))["package"]
# Under the plain name, an upgrade could fetch an unrelated package of that name in grove's place.
PACKAGE: str = "grove-agents"
PROGRAMS: tuple[str, ...] = ("grove", "grove-explore")


@dataclass(frozen=True)
class System:
    """A Rust target, as pip and npm name it."""

    wheel_platform: str
    npm_os: str
    npm_cpu: str


SYSTEMS: dict[str, System] = {
    "x86_64-unknown-linux-gnu": System("manylinux_2_{glibc}_x86_64", "linux", "x64"),
    "aarch64-unknown-linux-gnu": System("manylinux_2_{glibc}_aarch64", "linux", "arm64"),
    "aarch64-apple-darwin": System("macosx_11_0_arm64", "darwin", "arm64"),
    "x86_64-pc-windows-msvc": System("win_amd64", "win32", "x64"),
}


@dataclass(frozen=True)
class File:
    content: bytes
    mode: int = 0o644


def read_programs(folder: Path, system: System) -> dict[str, File]:
    programs: dict[str, File] = {}
    for program in PROGRAMS:
        path = folder / (f"{program}.exe" if system.npm_os == "win32" else program)
        if not path.is_file():
            sys.exit(f"error: {path} is missing\nhint: name the folder in which cargo built both programs")
        programs[path.name] = File(path.read_bytes(), 0o755)
    return programs


def glibc_needed(programs: dict[str, File]) -> int:
    """The newest minor version of glibc that a program names, so that pip refuses older systems."""
    oldest_that_rust_supports = 17
    named = (re.findall(rb"GLIBC_2\.(\d+)", program.content) for program in programs.values())
    return max([oldest_that_rust_supports, *(int(minor) for minors in named for minor in minors)])


def write_wheel(programs: dict[str, File], system: System, out: Path) -> Path:
    version = CRATE["version"].replace("-", "")
    stem = f"{PACKAGE.replace('-', '_')}-{version}"
    tag = "py3-none-" + system.wheel_platform.format(glibc=glibc_needed(programs))
    metadata = (
        f"Metadata-Version: 2.4\nName: {PACKAGE}\nVersion: {version}\nSummary: {CRATE['description']}\n"
        f"License-Expression: {CRATE['license']}\nLicense-File: LICENSE\n"
        "Description-Content-Type: text/markdown\n\n"
    )
    wheel = f"Wheel-Version: 1.0\nGenerator: grove\nRoot-Is-Purelib: false\nTag: {tag}\n"

    files = {f"{stem}.data/scripts/{name}": program for name, program in programs.items()}
    files[f"{stem}.dist-info/licenses/LICENSE"] = File((REPOSITORY / "LICENSE").read_bytes())
    files[f"{stem}.dist-info/METADATA"] = File(metadata.encode() + (REPOSITORY / "README.md").read_bytes())
    files[f"{stem}.dist-info/WHEEL"] = File(wheel.encode())
    record = ""
    for name, file in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.content).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(file.content)}\n"
    files[f"{stem}.dist-info/RECORD"] = File(f"{record}{stem}.dist-info/RECORD,,\n".encode())

    path = out / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in files.items():
            entry = zipfile.ZipInfo(name)
            # An installer honours the mode only of a regular file.
            entry.external_attr = (0o100000 | file.mode) << 16
            archive.writestr(entry, file.content, zipfile.ZIP_DEFLATED)
    return path


def write_npm_package(programs: dict[str, File], system: System, out: Path) -> Path:
    manifest: dict[str, Any] = {
        "name": f"{PACKAGE}-{system.npm_os}-{system.npm_cpu}",
        **{key: CRATE[key] for key in ("version", "description", "license", "keywords")},
        "bin": {name.removesuffix(".exe"): f"bin/{name}" for name in programs},
        "os": [system.npm_os],
        "cpu": [system.npm_cpu],
        # Yarn would otherwise keep the package zipped, and a zipped program cannot start.
        "preferUnplugged": True,
    }
    if system.npm_os == "linux":
        manifest["libc"] = ["glibc"]

    files = {"package.json": File(json.dumps(manifest, indent=2).encode())}
    files |= {name: File((REPOSITORY / name).read_bytes()) for name in ("README.md", "LICENSE")}
    files |= {f"bin/{name}": program for name, program in programs.items()}

    path = out / f"{manifest['name']}-{manifest['version']}.tgz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, file in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(file.content), file.mode
            archive.addfile(entry, io.BytesIO(file.content))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=SYSTEMS, help="what the programs were built for")
    parser.add_argument("programs", type=Path, help="the folder that holds both programs")
    parser.add_argument("out", type=Path, help="the folder to write the packages into")
    arguments = parser.parse_args()
    system = SYSTEMS[arguments.target]
    programs = read_programs(arguments.programs, system)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for write in (write_wheel, write_npm_package):
        print(write(programs, system, arguments.out))


if __name__ == "__main__":
    try:
        main()
    except OSError as cause:
        sys.exit(f"error: {cause}\nhint: check the folders' names, their permissions and the free space")
