"""Usage: coverage.py BUILD [--missed] [--by-folder]

Prints the share of branches that were taken in each part, by gcov. Exits 1 if one is too low.
With --by-folder, each folder of the libraries that was reached is a part, and none is too low.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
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


def folder_of(path: Path) -> str | None:
    parts = path.parent.relative_to(ROOT).parts if ROOT in path.parents else ()
    is_library = parts[:1] in (("validator",), ("golden",)) and not {"tests", "include"} & {*parts}
    return "/".join(parts) if is_library else None


def count_branches(build: Path, name_part: Callable[[Path], str | None]) -> Counter[Branch]:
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
            part = name_part(path)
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
    by_folder = "--by-folder" in sys.argv
    taken = count_branches(Path(sys.argv[1]).resolve(), folder_of if by_folder else part_of)
    parts = {key[0] for key, count in taken.items() if key[0] and count} if by_folder else {*PARTS}
    if "--missed" in sys.argv:
        print_missed(Counter({key: count for key, count in taken.items() if key[0] in parts}))
    enough = True
    width = max(map(len, parts), default=0)
    for part in sorted(parts):
        counts = [count for key, count in taken.items() if key[0] == part]
        reached = sum(count > 0 for count in counts)
        percent = 1000 * reached // max(len(counts), 1) / 10
        enough &= by_folder or percent >= LEAST_PERCENT
        print(f"{part:<{width}} {percent:5.1f}%  {reached} of {len(counts)} branches")
    return 0 if enough else f"each part must reach {LEAST_PERCENT}%; --missed lists the lines"


if __name__ == "__main__":
    sys.exit(main())
