"""A build of the copy, in which some objects can be compiled again and single tests be run."""

import json
import math
import os
import shlex
import signal
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MOST_WAITING_SECONDS = 600

# What stands in for each object or archive.
Substitutes = dict[str, str]


class Trouble(Exception):
    """The trial cannot be made."""


@dataclass(frozen=True)
class Test:
    name: str
    command: list[str]
    environment: dict[str, str]
    folder: str | None
    targets: list[str]


@dataclass(frozen=True)
class Result:
    passed: bool
    seconds: float


def cpu_seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


class Build:
    def __init__(self, folder: Path, compiler: str, options: Sequence[str]) -> None:
        self.folder = folder
        self.tree = folder.parent
        if not (folder / "build.ninja").exists():
            compilers = ["CC=gcc"] if compiler == "gcc" else ["CC=clang", "CXX=clang++"]
            self.output(
                "env", *compilers, "meson", "setup", *options, str(folder), folder=self.tree
            )
        self.output("ninja", "build.ninja")
        self.commands: dict[str, list[str]] = {}
        self.sources: dict[str, str] = {}
        database = self.output("ninja", "-t", "compdb", "c_COMPILER", "c_LINKER", "STATIC_LINKER")
        for entry in json.loads(database):
            self.commands[entry["output"]] = shlex.split(entry["command"])
            if entry["output"].endswith(".o"):
                self.sources[entry["output"]] = self.in_tree(entry["file"])
        self.tests = self.read_tests()
        self.archives: set[str] = set()

    def output(self, *command: str, folder: Path | None = None) -> str:
        done = subprocess.run(
            command, cwd=folder or self.folder, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise Trouble(f"{shlex.join(command):.200} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def in_tree(self, path: str) -> str:
        return os.path.relpath(self.folder / path, self.tree)

    def read_tests(self) -> dict[str, Test]:
        targets, tests = (
            json.loads((self.folder / f"meson-info/intro-{name}.json").read_bytes())
            for name in ("targets", "tests")
        )
        files = {each["id"]: os.path.relpath(each["filename"][0], self.folder) for each in targets}
        return {
            each["name"]: Test(
                each["name"],
                each["cmd"],
                each["env"],
                each["workdir"],
                [files[target] for target in each["depends"]],
            )
            for each in tests
        }

    def make(self, tests: Iterable[Test]) -> None:
        targets = {target for test in tests for target in test.targets}
        self.output("ninja", *targets)
        self.archives = {
            part for target in targets for part in self.parts_of(target) if part.endswith(".a")
        }

    def parts_of(self, target: str) -> list[str]:
        """The objects and archives that go straight into a program or an archive."""
        words = self.commands.get(target, [])
        return [word for word in words if word != target and word in self.commands]

    def objects_of(self, target: str) -> set[str]:
        if target in self.sources:
            return {target}
        return {each for part in self.parts_of(target) for each in self.objects_of(part)}

    def files_read(self, objects: Iterable[str]) -> dict[str, set[str]]:
        """The source and the headers of each object."""
        listing = self.output("ninja", "-t", "deps", *objects)
        blocks = [block.splitlines() for block in listing.strip().split("\n\n")]
        return {
            lines[0].split(":")[0]: {
                self.in_tree(line.strip()) for line in lines[1:] if "../" in line
            }
            for lines in blocks
        }

    def compile(self, objects: Iterable[str], variant: str, *flags: str) -> Substitutes:
        """Makes a variant of each object, and of each archive that holds one."""
        made = {}
        for each in objects:
            made[each] = f"{variant}/{each}"
            (self.folder / made[each]).parent.mkdir(parents=True, exist_ok=True)
            words = self.commands[each][: self.commands[each].index("-MD")]
            source = self.commands[each][-1]
            self.output(*words, "-g0", "-Wno-error", *flags, "-o", made[each], "-c", source)
        for archive in self.archives:
            parts = self.parts_of(archive)
            if not made.keys().isdisjoint(parts):
                made[archive] = f"{variant}/{archive}"
                (self.folder / made[archive]).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / made[archive]).unlink(missing_ok=True)
                self.output("ar", "csrDT", made[archive], *(made.get(part, part) for part in parts))
        return made

    def link(self, test: Test, substitutes: Substitutes, *flags: str) -> None:
        """Replaces the test's programs. No test is run without this, so none is ever restored."""
        for target in test.targets:
            if target in self.commands and not target.endswith(".a"):
                words = (substitutes.get(word, word) for word in self.commands[target])
                self.output(*words, "-Wl,--strip-debug", *flags)

    def run(self, test: Test, most_cpu_seconds: float = MOST_WAITING_SECONDS) -> Result:
        # The result must not depend on what is outside the checkout.
        environment = {key: value for key, value in os.environ.items() if key != "FXTLINT_SAMPLES"}
        environment.update(
            MALLOC_PERTURB_="165",
            CMOCKA_TEST_ABORT="1",
            ASAN_OPTIONS="symbolize=0",
            GCOV_ERROR_FILE=os.devnull,
        )
        before = cpu_seconds_of_children()
        with subprocess.Popen(
            ["prlimit", "--core=0", f"--cpu={math.ceil(most_cpu_seconds)}", *test.command],
            cwd=test.folder or self.folder,
            env=environment | test.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            try:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(MOST_WAITING_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        skipped = 77
        return Result(process.returncode in (0, skipped), cpu_seconds_of_children() - before)

    def require_pass(self, test: Test) -> float:
        result = self.run(test)
        if not result.passed:
            raise Trouble(f"the test {test.name} fails without a change, in {self.folder}")
        return result.seconds
