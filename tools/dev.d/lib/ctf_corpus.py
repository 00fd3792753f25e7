"""Builds the CTF traces of the corpus from their sources (see docs/corpus.md)."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from manifest import Files, add_manifest, verdict_of
from source_meaning import Json

Parts = dict[str, list[str]]
TOKEN = re.compile(r'"[^"]*"|#.*|\S+')


@dataclass
class Case:
    name: str
    options: dict[str, str]
    description: str
    files: dict[str, bytes] = field(default_factory=dict)
    findings: list[Json] = field(default_factory=list)


def build_text(case: Case, name: str, lines: list[str], parts: Parts) -> bytes:
    def expand(given: list[str]) -> list[str]:
        return [
            each
            for line in given
            for each in (expand(parts[line[1:]]) if line.startswith("<") else [line])
        ]

    kept: list[str] = []
    for line in expand(lines):
        if line.lstrip().startswith("^"):
            _, severity, rule = line.split()
            place = {"file": name, "line": len(kept), "column": line.index("^") + 1}
            case.findings.append({"rule": rule, "severity": severity, **place})
        else:
            kept.append(line.replace("~", "\x1e", 1) if line.startswith("~") else line)
    return "".join(line + "\n" for line in kept).encode()


def build_bytes(case: Case, name: str, lines: list[str], parts: Parts) -> bytes:
    content = b""
    record = 0
    for token in TOKEN.findall("\n".join(lines)):
        if token == "@":
            record = len(content)
        elif token[0] == "!":
            severity, rule = token[1:].split(":")
            place = {"file": name, "record": record, "offset": len(content)}
            case.findings.append({"rule": rule, "severity": severity, **place})
        elif token[0] == "<":
            content += build_bytes(case, name, parts[token[1:]], parts)
        elif token[0] == '"':
            content += token[1:-1].encode()
        elif token[0] == "u":
            bits, value = token[1:].split(":")
            content += int(value).to_bytes(int(bits) // 8, "little")
        elif token[0] != "#":
            digits, _, count = token.partition("*")
            content += bytes.fromhex(digits) * int(count or 1)
    return content


def sections(text: str, mark: str) -> list[tuple[list[str], list[str]]]:
    """The words after each mark, and the lines up to the next."""
    pieces = [piece.splitlines() for piece in re.split(f"^{mark} ", text, flags=re.MULTILINE)[1:]]
    return [(lines[0].split(), [line for line in lines[1:] if line]) for lines in pieces]


def read_cases(source: Path) -> list[Case]:
    text = re.sub("^#.*", "", source.read_text(encoding="utf-8"), flags=re.MULTILINE)
    parts: Parts = {}
    cases = []
    for words, lines in sections(text, "==="):
        if words[0] == "part":
            parts[words[1]] = lines
            continue
        case = Case(words[0], dict(word.partition(":")[::2] for word in words[1:]), lines[0])
        for (kind, name), content in sections("\n".join(lines), "---"):
            build = {"text": build_text, "bytes": build_bytes}[kind]
            case.files[name] = build(case, name, content, parts)
        cases.append(case)
    return cases


def entry_for(case: Case, source: Path) -> Json:
    verdict = verdict_of(case.findings)
    if not case.name.startswith(verdict + "-"):
        raise SystemExit(f"{source.name}: {case.name} must start with its verdict, {verdict}")
    rule = "ctf-" + case.name.removeprefix(verdict + "-").removeprefix("near-")
    entry = {"name": case.name, "description": case.description, "verdict": verdict}
    for option, key in (("triggers", "triggers"), ("near", "near_miss_of")):
        if option in case.options:
            entry[key] = case.options[option] or rule
    records = int(case.options.get("events", 0))
    where = {"source": source.name, "trace": case.name}
    return {**entry, **where, "records": records, "findings": case.findings}


def build_ctf_corpus(folder: Path, seeds: Path) -> Files:
    files: Files = dict.fromkeys([*folder.glob("*/*"), *seeds.glob("ctf*-*.bin")])
    entries = []
    for source in sorted(folder.glob("*.txt")):
        for case in read_cases(source):
            entries.append(entry_for(case, source))
            files.update({folder / case.name / name: data for name, data in case.files.items()})
            if "seed" in case.options:
                seed = case.files["metadata"] + b"\0" + case.files.get("stream", b"")
                target = "ctf2" if seed.startswith(b"\x1e") else "ctf"
                files[seeds / f"{target}-{case.name}.bin"] = seed
    add_manifest(folder, entries, files)
    return files
