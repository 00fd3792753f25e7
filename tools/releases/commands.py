"""Runs the commands of a release on the files that it stored. commands.txt gives the format."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from installation import Failed, Installation, lost

MOST_DIFFERENCES = 10
KEY_LIST = ".keys"


@dataclass(frozen=True)
class Command:
    status: int
    comparison: str
    output: str
    text: str


def read_commands(stored: Path) -> Iterator[Command]:
    for line in (stored / "commands.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            status, comparison, output, text = line.split(maxsplit=3)
            yield Command(int(status), comparison, output, text)


def leaves(value: Any, path: str, with_values: bool) -> Iterator[str]:
    """Each place in a JSON value, with its type, or with its position and value."""
    if isinstance(value, dict):
        yield f"{path} is an object"
        for key, member in value.items():
            yield from leaves(member, f"{path}.{key}", with_values)
    elif isinstance(value, list):
        yield f"{path} is an array" + (f" of {len(value)}" if with_values else "")
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}[{index if with_values else ''}]", with_values)
    elif with_values:
        yield f"{path} is {json.dumps(value)}"
    else:
        kinds = {str: "a string", bool: "a boolean", type(None): "null"}
        yield f"{path} is {kinds.get(type(value), 'a number')}"


def facts_of(comparison: str, output: bytes) -> list[str]:
    if comparison == "keys":
        return sorted(set(leaves(json.loads(output), "", False)))
    if comparison == "values":
        return list(leaves(json.loads(output), "", True))
    if comparison == "records":
        return list(leaves([json.loads(line) for line in output.splitlines()], "records", True))
    raise Failed(f"unknown comparison '{comparison}'")


def differences(command: Command, released: bytes, present: bytes) -> list[str]:
    if command.comparison == "bytes":
        return [] if released == present else [f"the output differs from {command.output}"]
    try:
        facts = facts_of(command.comparison, present)
    except ValueError as error:
        return [f"the output is not JSON: {error}"]
    if command.output.endswith(KEY_LIST):
        return lost(released.decode().splitlines(), facts)[:MOST_DIFFERENCES]
    return lost(facts_of(command.comparison, released), facts)[:MOST_DIFFERENCES]


def to_store(command: Command, output: bytes) -> bytes:
    if command.output.endswith(KEY_LIST):
        return "".join(f"{fact}\n" for fact in facts_of("keys", output)).encode()
    return output


def run_all(baseline: Path, installation: Installation, records: bool) -> Iterator[str]:
    stored = baseline / "stored"
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(shutil.copytree(stored, Path(temporary, "stored")))
        shutil.copytree(baseline / "include", work / "released-include")
        for command in read_commands(stored):
            result = installation.shell(command.text, work)
            problems = []
            if result.returncode != command.status:
                said = (result.stdout[-500:] + result.stderr[-1000:]).decode(errors="replace")
                problems = [f"status {result.returncode}, not {command.status}\n{said}"]
            elif command.comparison != "-":
                if records and not (stored / command.output).exists():
                    (stored / command.output).write_bytes(to_store(command, result.stdout))
                    shutil.copy(stored / command.output, work)
                released = (stored / command.output).read_bytes()
                problems = differences(command, released, result.stdout)
            yield from (f"{command.text}: {problem}" for problem in problems)


def record(baseline: Path, installation: Installation, source: Path) -> None:
    here = Path(__file__).resolve().parent
    stored = Path(shutil.copytree(here / "uses", baseline / "stored"))
    result = installation.shell(f"sh '{here}/make_stored.sh' '{source}'", stored)
    if result.returncode != 0:
        raise Failed(f"make_stored.sh failed:\n{result.stderr.decode(errors='replace')}")
    if problems := list(run_all(baseline, installation, records=True)):
        raise Failed("\n".join(problems))


def check(baseline: Path, installation: Installation) -> list[str]:
    return list(run_all(baseline, installation, records=False))
