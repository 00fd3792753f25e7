"""Holds converted traces against what `apitrace dump -v` prints: calls, threads and values."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Values = dict[str, Any]
Calls = dict[int, tuple[str, str, Values]]

CALL = re.compile(r"(\d+) @([0-9a-f]+) ([^ (]+)\((.*)")
TOKEN = re.compile(r'L?"(?:[^"\\]|\\.)*"|blob\(\d+\)|\w+ = |[&{}),]|[^\s{}),]+(?: \| \w+)*')
UNPRINTED = re.compile(r"^backtrace\.|\.machine\b")
NAMED_TRUTHS = {"true": True, "false": False, "NULL": None}


def leaves(tokens: list[str], path: str) -> Iterator[tuple[str, str]]:
    """Takes one value from the end of the list."""
    token = tokens.pop()
    if token == "&":
        yield from leaves(tokens, path + ".0")
    elif token == "{" and tokens[-1] == "}":
        yield path, "{" + tokens.pop()
    elif token == "{":
        yield from members(tokens, path + ".", "}")
    elif token != "?":
        yield path, token


def members(tokens: list[str], prefix: str, closing: str) -> Iterator[tuple[str, str]]:
    index = 0
    while tokens[-1] != closing:
        name = tokens.pop()[:-3] if tokens[-1].endswith(" = ") else str(index)
        yield from leaves(tokens, prefix + name)
        index += 1
        if tokens[-1] == ",":
            tokens.pop()
    tokens.pop()


def dumped_calls(path: str) -> Calls:
    command = ["apitrace", "dump", "-v", "--thread-ids", "--multiline=no", path]
    output = subprocess.run(command, capture_output=True, check=False).stdout.decode("latin-1")
    calls: Calls = {}
    for call in filter(None, map(CALL.fullmatch, output.split("\n"))):
        tokens = TOKEN.findall(call[4])[::-1]
        values = dict(members(tokens, "", ")"))
        if tokens[-1:] == ["="]:
            values.update(leaves(tokens[:-1], "return"))
        values.update({mark: "true" for mark in ("fake", "incomplete") if mark in tokens})
        name = call[3].encode("latin-1").decode(errors="backslashreplace")
        calls[int(call[1])] = (f"thread {int(call[2], 16)}", name, values)
    return calls


def converted_calls(fxttool: str, path: str) -> Calls:
    trace = subprocess.run([fxttool, "convert", path], capture_output=True, check=False).stdout
    dump = subprocess.run([fxttool, "dump"], input=trace, capture_output=True, check=True).stdout
    threads = {}
    calls: Calls = {}
    for record in map(json.loads, dump.splitlines()):
        if record["type"] == "kernel_object":
            threads[record["koid"]] = record["name"]
        elif record.get("category") == "call":
            values = {argument["name"]: argument.get("value") for argument in record["args"]}
            values.update(json.loads(values.pop("(more)", "{}")))
            values = {key: value for key, value in values.items() if not UNPRINTED.search(key)}
            calls[values.pop("call")] = (threads[record["tid"]], record["name"], values)
    return calls


def plain_text(text: str) -> str:
    """apitrace prints no carriage return, and bytes past ASCII in a form that loses bits."""
    return re.sub(r"[^\t\n -~]|\\x[0-9a-f]{2}", "", text)


def unescape(escape: re.Match[str]) -> str:
    return "" if escape[1][0].isdigit() else {"n": "\n", "t": "\t"}.get(escape[1], escape[1])


def agrees(printed: str, value: Any) -> bool:
    if printed.endswith('"'):
        text = re.sub(r"\\([0-7]{3}|.)", unescape, printed[printed.index('"') + 1 : -1])
        ours = plain_text(str(value))
        return text.startswith(ours) if str(value).endswith("\u2026") else text == ours
    if printed in NAMED_TRUTHS:
        return value is NAMED_TRUTHS[printed]
    if isinstance(value, float):
        # apitrace prints 7 digits of a float.
        return math.isclose(float(printed), value, rel_tol=1e-6)
    forms = [printed, printed.removeprefix("blob(").removesuffix(")"), printed.replace("{}", "[]")]
    if re.fullmatch("0x[0-9a-f]+", printed):
        forms.append(str(int(printed, 16)))
    return str(value) in forms


def differences(theirs: Calls, ours: Calls) -> Iterator[str]:
    for number in sorted(theirs.keys() ^ ours.keys()):
        yield f"call {number} is only in {'the dump' if number in theirs else 'the conversion'}"
    for number in sorted(theirs.keys() & ours.keys()):
        (*place, printed), (*our_place, values) = theirs[number], ours[number]
        assert isinstance(printed, dict) and isinstance(values, dict)
        omitted = values.pop("(omitted)", 0)
        if place != our_place or len(printed) != len(values) + omitted:
            yield f"call {number}: {theirs[number]!r:.300} became {ours[number]!r:.300}"
        for name, value in values.items():
            if name not in printed or not agrees(printed[name], value):
                yield f"call {number}, {name}: {printed.get(name)!r:.200} became {value!r:.200}"


def main() -> int:
    fxttool, *paths = sys.argv[1:]
    status = 0
    for path in paths:
        theirs, ours = dumped_calls(path), converted_calls(fxttool, path)
        found = list(differences(theirs, ours))
        values = sum(len(call[2]) for call in ours.values())
        summary = f"{path}: {len(theirs)} calls, {values} values, {len(found)} differences"
        print(*found[:10], summary, sep="\n")
        status |= bool(found)
    return status


if __name__ == "__main__":
    sys.exit(main())
