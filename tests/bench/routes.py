"""Routes against ripgrep: python tests/bench/routes.py APPLICATION...

For each application, ripgrep lists the lines that register a route, by the patterns below. A line is found if a
route has its path there. A route on no such line is printed, to be judged by hand. Then
`grove-explore` is asked for the handler of each POST route, and must put that route first.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from harness import EXPLORE, GROVE, Command

VERBS: str = "get|post|put|patch|delete|all"
PATTERNS: dict[str, str] = {
    "*.{js,ts}": rf"""(?:\b(?:app|router|route)|\)|^\s*)\.(?:{VERBS})\(\s*['"`][/*]|^\s*method: '[A-Z]+',\s+path: ['`]/""",
    "*.go": r'\.Handle(?:Func)?\("',
    "*.cs": r"^[^/\n]*(?:\.Map(?:Get|Post|Put|Patch|Delete|Methods|HealthChecks|Forwarder)\(|\[Http(?:Get|Post|Put|Patch|Delete))",
    "routes.rb": rf"^ *(?:{VERBS}|match|root|mount|resources?) ",
    "*.py": rf"^ *@\w+\.(?:{VERBS}|route)\(['\"]/",
}

Place = tuple[str, int]


def counted(folder: Path) -> set[Place]:
    """The last line of each of ripgrep's matches."""
    matches: set[Place] = set()
    for glob, pattern in PATTERNS.items():
        for line in Command(["rg", "--json", "-U", "-g", glob, pattern, "."], folder).output().splitlines():
            event = json.loads(line)
            if event["type"] == "match":
                data = event["data"]
                text, path = data["lines"]["text"].encode(), data["path"]["text"].removeprefix("./")
                for found in data["submatches"]:
                    matches.add((path, data["line_number"] + text[: found["end"]].count(b"\n")))
    return matches


def is_first(folder: Path, route: dict[str, Any], namesakes: set[str]) -> bool:
    question = f"which handler serves {route['name']}"
    answer = Command([EXPLORE, "ask", "--no-model", "--json", question], folder).output()
    return any(location["id"] in namesakes for location in json.loads(answer)["locations"][:1])


def main() -> None:
    for folder in map(Path, sys.argv[1:]):
        routes = json.loads(Command([GROVE, "symbols", ".", "--kind", "route", "--json"], folder).output())
        places = {(route["file"], route["line"]) for route in routes}
        lines = counted(folder)
        posts = [route for route in routes if route["name"].startswith("POST ")]
        late = [
            post["id"]
            for post in posts
            if not is_first(folder, post, {other["id"] for other in posts if other["name"] == post["name"]})
        ]
        print(f"{folder.name}: {len(lines & places)} of {len(lines)} lines, {len(routes)} routes,", end=" ")
        print(f"first for {len(posts) - len(late)} of {len(posts)} questions")
        for label, items in [("missed", lines - places), ("not counted", places - lines), ("not first", late)]:
            for item in sorted(items):
                print(f"  {label}: {item}")


if __name__ == "__main__":
    main()
