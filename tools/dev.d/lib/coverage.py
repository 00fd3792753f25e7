"""Usage: coverage.py BUILD [--missed]

Prints the share of branches that were taken in each part, by gcov. Exits 1 if one is too low.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
LEAST_PERCENT = 95
Branch = tuple[str | None, Path, int, int]
# A file belongs to the first part that matches it.
PARTS = {
    "recovery": r"validator/fxt/recovery/[^/]*",
    "parser": r"validator/(fxt/((?!tests/)\w+/)?|format/|core/|include/fxtlint/)[^/]*",
    "writer": r"golden/writer/(include/fxtwriter/)?[^/]*",
}


def part_of(path: Path) -> str | None:
    name = path.relative_to(ROOT).as_posix() if ROOT in path.parents else ""
    return next((part for part, pattern in PARTS.items() if re.fullmatch(pattern, name)), None)


def count_branches(build: Path) -> Counter[Branch]:
    """Maps (part, file, line, branch) to the times taken, over every object that has the line."""
    notes = [
        path
        for folder in ("validator", "golden", "fuzz")
        for path in sorted((build / folder).rglob("*.gcno"))
    ]
    output = subprocess.run(
        ["gcov", "--json-format", "--stdout", "--branch-probabilities", *notes],
        cwd=build,
        check=True,
        capture_output=True,
    ).stdout
    taken: Counter[Branch] = Counter()
    for document in output.splitlines():
        for file in json.loads(document)["files"]:
            path = (build / file["file"]).resolve()
            part = part_of(path)
            for line in file["lines"] if part else ():
                for number, branch in enumerate(line["branches"]):
                    taken[part, path, line["line_number"], number] += branch["count"]
    return taken


def print_missed(taken: Counter[Branch]) -> None:
    missed = Counter((path, line) for (_, path, line, _), count in taken.items() if count == 0)
    for (path, line), count in sorted(missed.items()):
        source = path.read_text(encoding="utf-8").splitlines()[line - 1].strip()
        print(f"{path.relative_to(ROOT)}:{line}: {count} missed: {source}")


def main() -> int | str:
    taken = count_branches(Path(sys.argv[1]).resolve())
    if "--missed" in sys.argv:
        print_missed(taken)
    enough = True
    for part in sorted(PARTS):
        counts = [count for key, count in taken.items() if key[0] == part]
        reached = sum(count > 0 for count in counts)
        percent = 1000 * reached // max(len(counts), 1) / 10
        enough &= percent >= LEAST_PERCENT
        print(f"{part:<9}{percent:5.1f}%  {reached} of {len(counts)} branches")
    return 0 if enough else f"each part must reach {LEAST_PERCENT}%; --missed lists the lines"


if __name__ == "__main__":
    sys.exit(main())
