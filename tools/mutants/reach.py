"""Finds which lines each test runs, and what the test costs."""

import json
import pickle
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from builds import Build, Test

# Lines are counted before any function is inlined.
COUNTING = ("--coverage", "-O1", "-fno-early-inlining", "-Dalways_inline=unused")


@dataclass
class Reach:
    # By file: the lines that hold code, and the objects that have each.
    objects: dict[str, dict[int, set[str]]] = field(default_factory=dict)
    # By test, then by file.
    lines: dict[str, dict[str, set[int]]] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)


def counts(build: Build, objects: Iterable[str]) -> Iterable[tuple[str, str, int, int]]:
    """The object, file, line and count of each line with code."""
    for document in build.output("gcov", "--json-format", "--stdout", *objects).splitlines():
        report = json.loads(document)
        for file in report["files"]:
            path = build.in_tree(file["file"])
            for line in file["lines"]:
                yield report["data_file"], path, line["line_number"], line["count"]


def forget_counts(build: Build) -> None:
    for path in (build.folder / "counting").rglob("*.gcda"):
        path.unlink()


def lines_run(build: Build, objects: list[str]) -> dict[str, set[int]]:
    counted = [each for each in objects if (build.folder / each).with_suffix(".gcda").exists()]
    lines = defaultdict(set)
    for _, path, line, count in counts(build, counted) if counted else ():
        if count:
            lines[path].add(line)
    return dict(lines)


def measure(build: Build, objects: list[str], tests: Iterable[Test], digest: str) -> Reach:
    """Leaves out a test that fails without a change. `digest` is that of the tree."""
    saved = build.folder / "reach.pickle"
    saved_digest, reach = pickle.loads(saved.read_bytes()) if saved.exists() else ("", Reach())
    reach = reach if saved_digest == digest else Reach()
    missing = [test for test in tests if test.name not in reach.lines]
    if not missing:
        return reach
    counting = build.compile(objects, "counting", *COUNTING)
    originals = {counting[each]: each for each in objects}
    forget_counts(build)
    for each, path, line, _ in counts(build, originals):
        reach.objects.setdefault(path, {}).setdefault(line, set()).add(originals[each])
    for test in missing:
        build.link(test, counting, "--coverage")
        forget_counts(build)
        result = build.run(test)
        if not result.passed:
            print(f"{test.name} fails without a change, and is left out", flush=True)
            continue
        reach.seconds[test.name] = result.seconds
        reach.lines[test.name] = lines_run(build, list(originals))
        saved.write_bytes(pickle.dumps((digest, reach)))
    return reach
