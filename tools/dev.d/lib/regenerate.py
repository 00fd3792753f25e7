"""Rebuilds what is generated in golden/archives, corpus and golden/text (see docs/corpus.md)."""

import argparse
import functools
import hashlib
import json
import subprocess
import sys
from pathlib import Path

import apitrace_source
from ctf_corpus import build_ctf_corpus
from manifest import Files, add_manifest, stated_findings, verdict_of
from provider_cases import encode_case
from source_meaning import Json, meaning_of

ROOT = Path(__file__).resolve().parents[3]
ARCHIVES = ROOT / "golden" / "archives"
CORPUS = ROOT / "corpus"
PROVIDER_FORMATS = ("buffer", "fifo")
CASE_KEYS = (
    "triggers",
    "near_miss_of",
    "writer_fault",
    "compression",
    "timeline_memory",
    "target",
    "target_memory",
    "perfetto",
    "records",
)


class Mistake(Exception):
    """A source is wrong, or the tool disagrees with it."""


def run(*command: str | Path, given: bytes = b"") -> bytes:
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    if done.returncode != 0:
        raise Mistake(done.stderr.decode(errors="replace").strip())
    return done.stdout


@functools.cache
def encode(fxttool: str, lines: bytes) -> bytes:
    return run(fxttool, "encode", "-", given=lines)


def expected_findings(fxttool: str, lines: list[bytes]) -> list[Json]:
    """What the source states, with each line's offset: the size of the lines before it."""
    findings = []
    for number, line in enumerate(map(json.loads, lines)):
        if "#expect" in line:
            findings += stated_findings(line, len(encode(fxttool, b"\n".join(lines[:number]))))
    return findings


def checked_dump(fxttool: str, trace: bytes, lines: list[bytes]) -> bytes:
    """The resolved dump, which must say what the source means."""
    dump = run(fxttool, "dump", "-", given=trace)
    printed = [json.dumps(json.loads(line), sort_keys=True) for line in dump.splitlines()]
    meant = [json.dumps(line, sort_keys=True) for line in meaning_of(map(json.loads, lines))]
    for got, wanted in zip(printed + ["nothing"], meant + ["nothing"], strict=False):
        if got != wanted:
            raise Mistake(f"the dump has {got:.300}, but the source means {wanted:.300}")
    return dump


def build_case(fxttool: str, source: Path, home: Path, files: Files) -> Json:
    """Adds the case's generated files, and returns its entry in the manifest in `home`."""
    lines = [line for line in source.read_bytes().splitlines() if line.strip()]
    head = json.loads(lines[0]) if lines else {}
    if "#" not in head:
        raise Mistake('the first line must describe the trace: {"#": "..."}')
    if source.parent.name in PROVIDER_FORMATS:
        suffix = "." + source.parent.name
        trace, findings = encode_case(lines, functools.partial(encode, fxttool))
    else:
        suffix = ".fxt"
        trace, findings = run(fxttool, "encode", source), expected_findings(fxttool, lines)
    entry = {"name": source.stem, "description": head["#"], "verdict": verdict_of(findings)}
    entry.update({key: head["#" + key] for key in CASE_KEYS if "#" + key in head})
    listed = source.relative_to(home)
    entry.update(source=listed.as_posix(), trace=listed.with_suffix(suffix).as_posix())
    files[source.with_suffix(suffix)] = trace
    if source.parent == ARCHIVES:
        entry["dump"] = source.stem + ".dump"
        files[source.with_suffix(".dump")] = checked_dump(fxttool, trace, lines)
    elif not source.name.startswith(entry["verdict"] + "-"):
        raise Mistake(f"the name must start with the verdict, {entry['verdict']}")
    entry.update(size=len(trace), sha256=hashlib.sha256(trace).hexdigest(), findings=findings)
    return entry


def build_folder(fxttool: str, folder: Path, files: Files) -> None:
    # The path of the FXT manifest is a released interface, so it stays one folder above its cases.
    home = CORPUS if folder == CORPUS / "fxt" else folder
    cases = []
    for source in sorted(folder.glob("*.jsonl")):
        try:
            cases.append(build_case(fxttool, source, home, files))
        except Mistake as mistake:
            sys.exit(f"{source.relative_to(ROOT)}: {mistake}")
    add_manifest(home, cases, files)
    for path in [*folder.glob("*.fxt"), *folder.glob("*.dump"), *folder.glob("*." + folder.name)]:
        files.setdefault(path, None)  # it has no source, so it goes


def build_apitrace_folder(folder: Path, files: Files) -> None:
    cases = []
    for source in sorted(folder.glob("*.txt")):
        try:
            cases.append(apitrace_source.build_case(source, ROOT / "fuzz" / "seeds", files))
        except (KeyError, ValueError) as mistake:
            sys.exit(f"{source.relative_to(ROOT)}: {mistake!r}")
    add_manifest(folder, cases, files)
    for path in folder.glob("*.trace"):
        files.setdefault(path, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file would change")
    parser.add_argument("fxttool")
    parser.add_argument("make_schema")
    parser.add_argument("make_dictionary")
    options = parser.parse_args()

    files: Files = {ROOT / "golden" / "text" / "schema.json": run(options.make_schema)}
    files[ROOT / "fuzz" / "fxt.dict"] = run(options.make_dictionary)
    build_folder(options.fxttool, ARCHIVES, files)
    for name in ("fxt", "targets", *PROVIDER_FORMATS):
        build_folder(options.fxttool, CORPUS / name, files)
    build_apitrace_folder(CORPUS / "apitrace", files)
    files.update(build_ctf_corpus(CORPUS / "ctf", ROOT / "fuzz" / "seeds"))
    stale = [
        path for path in files if files[path] != (path.read_bytes() if path.exists() else None)
    ]
    for path in stale:
        print("out of date:" if options.check else "updated:", path.relative_to(ROOT))
        if options.check:
            continue
        content = files[path]
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
    if options.check and stale:
        sys.exit("If the change is intended, run: tools/dev regenerate")


if __name__ == "__main__":
    main()
