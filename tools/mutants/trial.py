"""Tries one change at a time against the tests that reach it, the likeliest first."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import reach
from builds import Build, Substitutes, Test, Trouble
from changes import Change, surroundings

# The options of the stages gcc and clang of `tools/dev test`.
OPTIONS = ["-Dwerror=true", "-Dtests=enabled"] + [
    f"-D{library}=enabled" for library in ("zlib", "zstd", "snappy", "brotli")
]
SANITIZER_OPTIONS = [
    "-Doptimization=1",
    "-Ddebug=false",
    "-Db_sanitize=address,undefined",
    "-Db_lundef=false",
    "-Dc_args=-gline-tables-only -fno-sanitize-recover=all",
]
# Its link forbids the functions that gcov needs.
UNCOUNTABLE = "writer-firmware"
LINK_SECONDS = 0.05
SURVIVED = "survived"


def chosen_tests(build: Build, pattern: str) -> list[Test]:
    return [
        test
        for test in build.tests.values()
        if test.name != UNCOUNTABLE
        and any(re.search(pattern, name) for name in [test.name, *test.targets])
    ]


class Trials:
    def __init__(self, tree: Path, digest: str, files: list[str], tests: str, sanitized: str):
        self.tree = tree
        self.plain = Build(tree / "build-plain", "gcc", OPTIONS)
        self.tests = chosen_tests(self.plain, tests)
        if not self.tests:
            raise Trouble(f"no test matches {tests}")
        self.plain.make(self.tests)
        self.files_read = self.objects_to_change(files)
        self.reach = reach.measure(self.plain, list(self.files_read), self.tests, digest)
        self.tests = [test for test in self.tests if test.name in self.reach.lines]
        self.sanitized = Build(tree / "build-sanitized", "clang", OPTIONS + SANITIZER_OPTIONS)
        self.sanitized_tests = [
            test
            for test in chosen_tests(self.sanitized, sanitized)
            if test.name in self.reach.lines
        ]
        self.sanitized_seconds: dict[str, float] = {}
        self.unchanged: dict[str, bytes] = {}
        self.history_file = self.plain.folder / "history.json"
        self.history: Counter[str] = Counter()
        if self.history_file.exists():
            self.history.update(json.loads(self.history_file.read_bytes()))

    def objects_to_change(self, files: list[str]) -> dict[str, set[str]]:
        """Those of the files, and those that have code from an installed header among them."""
        targets = {target for test in self.tests for target in test.targets}
        linked = {each for target in targets for each in self.plain.objects_of(target)}
        installed = {path for path in files if "/include/" in path}
        return {
            each: read
            for each, read in sorted(self.plain.files_read(linked).items())
            if self.plain.sources[each] in files or read & installed
        }

    def affected(self, change: Change, text: str) -> tuple[list[str], list[Test]]:
        """The objects that hold the change, and the tests that may run it."""
        code = self.reach.objects.get(change.path, {})
        statement, function = (
            [n for n in span if n in code] for span in surroundings(change, text)
        )
        lines = statement or function
        objects = {each for line in lines for each in code[line]} or {
            each for each, read in self.files_read.items() if change.path in read
        }
        tests = [
            test
            for test in self.tests
            if not lines or self.reach.lines[test.name].get(change.path, set()) & set(lines)
        ]
        return sorted(objects), sorted(tests, key=lambda test: -self.promise(test, change.path))

    def promise(self, test: Test, path: str) -> float:
        """Its chance of failing, by the second. At first that is guessed from the lines it runs."""
        run = len(self.reach.lines[test.name].get(path, ()))
        guess = (run / len(self.reach.objects[path])) ** 3 if path in self.reach.objects else 1
        key = f"{Path(path).parent} {test.name}"
        chance = (self.history["failed " + key] + guess + 0.01) / (self.history["ran " + key] + 3)
        return chance / (self.reach.seconds[test.name] + LINK_SECONDS)

    def within(self, budget: float, tests: list[Test], path: str) -> list[Test]:
        """Those that lie beside the file, and the likeliest others that take `budget` seconds."""
        folder = Path(path).parent / "tests"
        kept = []
        for test in tests:
            parts = [part for target in test.targets for part in self.plain.parts_of(target)]
            cost = self.reach.seconds[test.name] + LINK_SECONDS
            if any(Path(self.plain.sources.get(part, "")).parent == folder for part in parts):
                kept.append(test)
            elif cost <= budget:
                kept.append(test)
                budget -= cost
        return kept

    def compile(self, build: Build, objects: list[str], change: Change) -> Substitutes:
        source = self.tree / change.path
        text = source.read_text(encoding="utf-8")
        times = source.stat()
        try:
            source.write_text(change.applied_to(text), encoding="utf-8")
            return build.compile(objects, "mutant", "-Werror=return-type")
        finally:
            source.write_text(text, encoding="utf-8")
            os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))

    def alters_code(self, objects: list[str], mutant: Substitutes) -> bool:
        new = [each for each in objects if each not in self.unchanged]
        plain = self.plain.compile(new, "unchanged")
        self.unchanged.update(
            {each: (self.plain.folder / plain[each]).read_bytes() for each in new}
        )
        return any(
            (self.plain.folder / mutant[each]).read_bytes() != self.unchanged[each]
            for each in objects
        )

    def first_to_fail(self, tests: list[Test], mutant: Substitutes, path: str) -> str | None:
        linked: list[list[str]] = []
        for test in tests:
            if test.targets not in linked:
                self.plain.link(test, mutant)
                linked.append(test.targets)
            passed = self.plain.run(test, 1 + 3 * self.reach.seconds[test.name]).passed
            key = f"{Path(path).parent} {test.name}"
            self.history.update({"ran " + key: 1, "failed " + key: not passed})
            if not passed:
                return test.name
        return None

    def first_to_fail_sanitized(
        self, tests: list[Test], objects: list[str], change: Change
    ) -> str | None:
        build = self.sanitized
        tests = [
            build.tests[t.name] for t in tests if build.tests.get(t.name) in self.sanitized_tests
        ]
        if not tests:
            return None
        if not self.sanitized_seconds:
            build.make(self.sanitized_tests)
            for test in self.sanitized_tests:
                build.link(test, {})
                self.sanitized_seconds[test.name] = build.require_pass(test)
        built = [each for each in objects if (build.folder / each).exists()]
        mutant = self.compile(build, built, change)
        linked: list[list[str]] = []
        for test in tests:
            if test.targets not in linked:
                build.link(test, mutant)
                linked.append(test.targets)
            if not build.run(test, 1 + 3 * self.sanitized_seconds[test.name]).passed:
                return test.name + " under the sanitizers"
        return None

    def verdict(self, change: Change, budget: float) -> str | None:
        """The test that catches it, or SURVIVED. None if it does not build, or alters no code."""
        objects, tests = self.affected(
            change, (self.tree / change.path).read_text(encoding="utf-8")
        )
        try:
            mutant = self.compile(self.plain, objects, change)
        except Trouble:
            return None
        if not self.alters_code(objects, mutant):
            return None
        catcher = self.first_to_fail(self.within(budget, tests, change.path), mutant, change.path)
        self.history_file.write_text(json.dumps(self.history), encoding="utf-8")
        return catcher or self.first_to_fail_sanitized(tests, objects, change) or SURVIVED
