"""Plants one mechanical change at a time in a copy of the tree, and lists those that no test
catches. The exit status is 0 if none survives, 1 if one does, and 2 if the trial cannot be made."""

import argparse
import fcntl
import hashlib
import os
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from builds import Trouble, cpu_seconds_of_children
from changes import Change, changes_of
from trial import SURVIVED, Trials

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build-mutants"
PARTS = ["validator/fxt", "validator/format", "golden/writer"]
NEAR_TESTS = (
    r"^(validator/(fxt|format|input)|golden/(writer|text)|tools/damage)/tests/|^corpus-"
    r"|^fuzz-(lint|recover|long|writer|damage)\b|^fxtlint-expectations$|^targets-"
    r"|^fxttool-(recover|cut|cut_model|stats|durations)$"
)
SANITIZED_TESTS = r"^fuzz-(lint|recover)(-corpus)?$|^writer-property$"


def files_under(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        if folder == str(root):
            folders[:] = [
                each for each in folders if not re.match(r"build\b|fuzz-data|\.git$", each)
            ]
        yield from (
            os.path.relpath(os.path.join(folder, name), root) for name in names if name != ".git"
        )


def update_copy() -> str:
    """Writes only what differs, so that ninja builds no more than that. Returns a digest."""
    digest = hashlib.sha256()
    files = sorted(files_under(ROOT))
    for path in set(files_under(COPY)).difference(files):
        (COPY / path).unlink()
    for path in files:
        content = (ROOT / path).read_bytes()
        if not path.endswith((".md", ".py")):
            digest.update(path.encode() + content)
        if not (COPY / path).exists() or (COPY / path).read_bytes() != content:
            (COPY / path).parent.mkdir(parents=True, exist_ok=True)
            (COPY / path).write_bytes(content)
            (COPY / path).chmod((ROOT / path).stat().st_mode)
    return digest.hexdigest()


def is_under(path: str, folders: list[str]) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in folders)


def choose(options: argparse.Namespace, files: list[str]) -> list[Change]:
    changes = {
        change.name: change
        for path in files
        if is_under(path, options.paths or PARTS)
        for change in changes_of(path, (COPY / path).read_text(encoding="utf-8"))
    }
    if not changes:
        raise Trouble(f"no source lies there; give paths within {', '.join(PARTS)}")
    for name in options.only or ():
        if name not in changes:
            raise Trouble(f"there is no mutant {name}; its line may have moved")
    if options.only:
        return [changes[name] for name in options.only]
    print(f"seed {options.seed}: {options.count} of {len(changes)} possible changes", flush=True)
    return random.Random(options.seed).sample(list(changes.values()), len(changes))


def difference(change: Change) -> str:
    text = (COPY / change.path).read_text(encoding="utf-8")
    lines = slice(change.line - 1, text.count("\n", 0, change.end) + 1)
    old, new = (
        " ".join(" ".join(each.split("\n")[lines]).split())
        for each in (text, change.applied_to(text))
    )
    return f"    - {old}\n    + {new}"


def run(options: argparse.Namespace) -> int:
    digest = update_copy()
    files = [
        path
        for path in sorted(files_under(COPY))
        if is_under(path, PARTS) and path.endswith((".c", ".h", ".def")) and "/tests/" not in path
    ]
    changes = choose(options, files)
    trials = Trials(COPY, digest, files, options.tests, options.sanitized_tests)
    start = cpu_seconds_of_children()
    tried = survivors = 0
    for change in changes:
        verdict = trials.verdict(change, options.budget)
        tried += verdict is not None
        survivors += verdict == SURVIVED
        if verdict == SURVIVED:
            print(f"{change.name} survived\n{difference(change)}", flush=True)
        elif options.verbose or options.only:
            outcome = f"caught by {verdict}" if verdict else "does not build, or alters no code"
            print(change.name, outcome, flush=True)
        if tried == options.count and not options.only:
            break
    seconds = (cpu_seconds_of_children() - start) / max(tried, 1)
    print(f"{tried - survivors} of {tried} caught, in {seconds:.1f} CPU-seconds each")
    return 1 if survivors else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev mutants", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help=f"files or folders within {', '.join(PARTS)}")
    add("--seed", type=int, default=random.randrange(10**9), help="default: a fresh one")
    add("--count", type=int, default=100, help="how many mutants; default: 100")
    add("--only", nargs="+", metavar="NAME", help="try these again: FILE:LINE:COLUMN:KIND")
    add(
        "--tests",
        metavar="REGEX",
        default=NEAR_TESTS,
        help="the tests, by name or by their program's path; default: %(default)s",
    )
    add(
        "--sanitized-tests",
        metavar="REGEX",
        default=SANITIZED_TESTS,
        help="those of them that a survivor then meets under the sanitizers; default: %(default)s",
    )
    add(
        "--budget",
        type=float,
        default=3,
        metavar="SECONDS",
        help="CPU time for each mutant in tests that do not lie beside its file; default: 3",
    )
    add("--verbose", action="store_true", help="list the other mutants too")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    COPY.mkdir(exist_ok=True)
    # Runs that start together take turns.
    fcntl.flock(os.open(COPY, os.O_RDONLY), fcntl.LOCK_EX)
    try:
        return run(options)
    except Trouble as trouble:
        print(f"tools/dev mutants: {trouble}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
