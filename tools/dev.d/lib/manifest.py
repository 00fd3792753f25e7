"""What the folders of the corpus have in common (see docs/corpus.md)."""

import json
from pathlib import Path

from source_meaning import Json

WORD_BYTES = 8
# The content of each generated file, or None for one that no source makes any more.
Files = dict[Path, bytes | None]


def stated_findings(line: Json, start: int) -> list[Json]:
    """The findings that a line expects, if its record is at this offset."""
    findings = []
    for finding in line.get("#expect", []):
        finding.setdefault("record", start)
        if "word" in finding:
            finding["offset"] = finding["record"] + finding.pop("word") * WORD_BYTES
        findings.append({key: value for key, value in finding.items() if value is not None})
    return findings


def verdict_of(findings: list[Json]) -> str:
    severities = {finding["severity"] for finding in findings}
    return next((name for name in ("error", "warning", "note") if name in severities), "clean")


def add_manifest(folder: Path, cases: list[Json], files: Files) -> None:
    manifest = json.dumps({"version": 1, "cases": cases}, indent=2) + "\n"
    files[folder / "manifest.json"] = manifest.encode()
