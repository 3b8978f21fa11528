#!/usr/bin/env python3
"""Installs the wheel and the npm package as a user would, offline, and uses each with no Rust on PATH."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pack import CRATE, PROGRAMS, REPOSITORY

IS_WINDOWS: bool = os.name == "nt"


def expect(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"error: {fault}")


@dataclass(frozen=True)
class Shell:
    folder: Path
    variables: Mapping[str, str]

    def find(self, program: str) -> str | None:
        return shutil.which(program, path=self.variables["PATH"])

    def run(self, *words: str, says: str = "", code: int = 0) -> str:
        program = self.find(words[0])
        if program is None:
            sys.exit(f"error: {words[0]} is not on PATH, which is {self.variables['PATH']}")
        run = subprocess.run(
            [program, *words[1:]],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )
        outcome = f"`{' '.join(words)}` exited with {run.returncode}:\n{run.stdout}{run.stderr}"
        expect(run.returncode == code, f"expected exit code {code}, but {outcome}")
        expect(says in run.stdout, f"expected {says!r}, but {outcome}")
        return run.stdout


def install_wheel(package: Path, scratch: Path) -> Path:
    """Returns the folder that the user puts on PATH."""
    shell = Shell(scratch, os.environ)
    shell.run(sys.executable, "-m", "venv", "venv")
    programs = scratch / "venv" / ("Scripts" if IS_WINDOWS else "bin")
    python = programs / ("python.exe" if IS_WINDOWS else "python")
    shell.run(str(python), "-m", "pip", "install", "--no-index", "--disable-pip-version-check", str(package))
    return programs


def install_npm_package(package: Path, scratch: Path) -> Path:
    """Returns the folder that the user puts on PATH."""
    prefix = scratch / "npm"
    offline = ["--offline", "--no-audit", "--no-fund", "--no-update-notifier", "--cache", "npm-cache"]
    Shell(scratch, os.environ).run("npm", "install", "--global", "--prefix", str(prefix), *offline, str(package))
    # On Windows npm makes batch files, which an agent cannot start without a shell.
    return next(prefix.glob("node_modules/*/bin")) if IS_WINDOWS else prefix / "bin"


def new_user(programs: Path, scratch: Path) -> Shell:
    """A shell in a new project, with an empty home folder and nothing but `programs` on PATH."""
    home, project = scratch / "home", scratch / "project"
    home.mkdir()
    (project / ".git").mkdir(parents=True)
    variables = {name: os.environ[name] for name in ("SYSTEMROOT", "PATHEXT", "TEMP") if name in os.environ}
    variables |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
    return Shell(project, {**variables, "PATH": str(programs), "DB_TOKEN": "hunter2"})


def manage_a_server(user: Shell) -> None:
    user.run("grove", "audit")
    user.run("grove", "init", "--as", "team", "--agents", "claude-code,codex,cursor")
    server = {"command": "grove", "args": ["languages"], "env": {"DB_TOKEN": "${DB_TOKEN}"}}
    user.run("grove", "config", "set", "servers.db", json.dumps(server))
    user.run("grove", "plan", "--detailed-exitcode", code=2)
    user.run("grove", "apply", says="create server db")
    for path in (".mcp.json", ".codex/config.toml", ".cursor/mcp.json"):
        text = (user.folder / path).read_text(encoding="utf-8")
        expect("DB_TOKEN" in text and "hunter2" not in text, f"{path} should name the variable:\n{text}")
    user.run("grove", "doctor")


def use_the_tools(user: Shell) -> None:
    shutil.copy(REPOSITORY / "fixtures/lived-in/shop.py", user.folder)
    user.run("grove", "init", "--as", "mcp")
    user.run("grove", "doctor", says="`grove serve` offers")
    user.run("grove", "callers", "with_tax", says="[Basket::total]")
    user.run("grove-explore", "ask", "--no-model", "where is sales tax added?", says="shop.py#with_tax")


def serve_the_locator(user: Shell) -> None:
    # A port of our own that refuses connections keeps the doctor from any real model server.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        user.run("grove", "config", "set", "explore.base_url", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        user.run("grove", "init", "--as", "mcp-llm")
        report = user.run("grove", "doctor", "--json", says="`grove-explore serve` offers", code=1)
    broken = [finding["check"] for finding in json.loads(report)["findings"] if finding["status"] == "broken"]
    expect(broken == ["provider"], f"only the model server should be missing:\n{report}")


def verify(package: Path, most_megabytes: float) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        install = install_wheel if package.suffix == ".whl" else install_npm_package
        user = new_user(install(package, scratch), scratch)
        for program in PROGRAMS:
            user.run(program, "--version", says=f"{program} {CRATE['version']}")
        megabytes = sum(os.path.getsize(user.find(program) or program) for program in PROGRAMS) / 1e6
        expect(megabytes <= most_megabytes, f"the programs take {megabytes:.1f} MB, over {most_megabytes}")
        manage_a_server(user)
        use_the_tools(user)
        serve_the_locator(user)
        user.run("grove", "destroy", "--yes")
        left = sorted(path.name for path in user.folder.iterdir() if path.name != ".grove")
        expect(left == [".git", "shop.py"], f"`grove destroy` left {left}")
    print(f"{package.name} works: {package.stat().st_size / 1e6:.1f} MB packed, {megabytes:.1f} MB installed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where pack.py wrote the packages for this system")
    parser.add_argument("--most-megabytes", type=float, default=70, help="the limit for both programs together")
    arguments = parser.parse_args()
    for pattern in ("*.whl", "*.tgz"):
        packages: Sequence[Path] = list(arguments.folder.resolve().glob(pattern))
        found = f"{arguments.folder} holds {len(packages)} files like {pattern}"
        expect(len(packages) == 1, f"{found}\nhint: run pack.py into an empty folder")
        verify(packages[0], arguments.most_megabytes)


if __name__ == "__main__":
    main()
