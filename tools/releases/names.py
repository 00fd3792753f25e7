"""The names that scripts use: commands, flags, rule ids and conformance cases."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from installation import Installation, lost, output_of


def flags_of(program: Path, *command: str) -> Iterator[str]:
    """The help is made from the table that parses the options."""
    text = output_of(program, *command, "--help")
    name = " ".join((program.name, *command))
    yield name
    for letter, flag, value in re.findall(
        r"^ +(?:(-\w), )?(--[\w-]+)( \S+)?(?:  |$)", text, re.MULTILINE
    ):
        yield f"{name} {flag}{' VALUE' if value else ''}"
        if letter:
            yield f"{name} {letter} for {flag}"
    if not command:
        for word in re.findall(r"^  ([a-z][a-z-]*)  ", text, re.MULTILINE):
            yield from flags_of(program, word)


def names_of(installation: Installation) -> dict[str, list[str]]:
    programs = installation.prefix / "bin"
    rules = json.loads(output_of(programs / "fxtlint", "--list-rules", "--format", "json"))
    names = {
        "flags": [flag for program in sorted(programs.iterdir()) for flag in flags_of(program)],
        "rules": sorted(rule["rule"] for rule in rules["rules"]),
    }
    for mode in ("reader", "writer", "provider"):
        names[f"{mode}-cases"] = output_of(programs / "fxtconform", mode, "--list").splitlines()
    return names


def record(baseline: Path, installation: Installation) -> None:
    for kind, names in names_of(installation).items():
        (baseline / f"{kind}.txt").write_text("\n".join(names) + "\n", encoding="utf-8")


def check(baseline: Path, installation: Installation) -> list[str]:
    return [
        f"{kind}: {problem}"
        for kind, names in names_of(installation).items()
        for problem in lost((baseline / f"{kind}.txt").read_text("utf-8").splitlines(), names)
    ]
